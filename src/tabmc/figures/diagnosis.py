"""Two causes of a flat curve, and the measurements that tell them apart."""

import pandas as pd
from matplotlib.figure import Figure

from tabmc.figures import style

_MEASURES = {
    "reaches_goal": "Seeds that\nreach the goal",
    "steps_updated": "Steps that\nget an update",
    "update_max": "Largest\nweight W",
}


def draw(table: pd.DataFrame) -> Figure:
    figure, grid = style.panels(3, 2, 3.9, sharex=True, sharey="row")
    for column, (cause, pair) in zip(grid.T, style.groups(table, "cause").items(), strict=True):
        for axes, measure in zip(column, _MEASURES, strict=True):
            curves = style.groups(pair[(pair.measure == measure) & (pair.episodes > 0)], "label")
            for number, (label, curve) in enumerate(curves.items()):
                line = "solid" if number else "dotted"
                style.band(
                    axes, curve.episodes, curve, style.colour_of(curve), label=label, ls=line
                )
        column[0].set_title(cause, weight="bold")
        column[-1].set_xlabel("Episodes")
    for axes, name in zip(grid[:, 0], _MEASURES.values(), strict=True):
        axes.set_ylabel(name)
    for axes in grid[:2, 0]:
        axes.yaxis.set_major_formatter("{x:.0%}")
    style.log_scale(grid[0, 0], "x")
    style.log_scale_from_zero(grid[-1, 0])
    style.legend_below(figure, 2)
    return figure
