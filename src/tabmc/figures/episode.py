"""One episode on the grid, with the step at which it leaves the target policy."""

import pandas as pd
from matplotlib.figure import Figure

from tabmc.figures import grids, style


def draw(table: pd.DataFrame) -> Figure:
    figure, [[axes]] = style.panels(1, 1, 1.55)
    grids.terrain(axes, table, fill_cliff=True)
    steps = table.dropna(subset="t")
    kinds = (
        ("The target could take this step", style.COLOURS["off-policy"], table.target > 0),
        ("It never would", style.GREY, table.target == 0),
    )
    for label, colour, is_kind in kinds:
        going = {f"step_{way}": is_kind & (table.action == way) for way in grids.WAYS}
        grids.route(axes, table.assign(**going), "step", colour)
        axes.plot([], [], color=colour, linewidth=2.5, label=label)
    for step in steps.itertuples():
        axes.text(step.column, step.row, f"{step.t:g}", ha="center", va="center_baseline")
    figure.legend(loc="outside right center")
    return figure
