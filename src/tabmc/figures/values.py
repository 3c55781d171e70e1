"""What each learner believes the plotted states are worth, beside what it aims at."""

import pandas as pd
from matplotlib.figure import Figure

from tabmc.figures import style


def draw(table: pd.DataFrame) -> Figure:
    places, learners = style.groups(table, "place"), table.label.nunique()
    height = min(1.05 * len(places) + 1.1, 8)
    figure, grid = style.panels(len(places), learners, height, sharex="col", sharey="row")
    for row, (place, curves) in zip(grid, places.items(), strict=True):
        for axes, (label, curve) in zip(row, style.groups(curves, "label").items(), strict=True):
            style.band(axes, curve.episodes, curve, style.colour_of(curve))
            axes.plot(curve.episodes, curve.aim, label="Exact value that it aims at", **style.EXACT)
            if axes in grid[0]:
                axes.set_title(style.wrapped(label, learners))
        row[0].set_ylabel(style.wrapped(place.replace(", ", ",\u00a0"), 6))
        # The first episodes can be thousands off, which would flatten all the rest.
        later = curves[curves.episodes >= curves.groupby("label").episodes.transform("max") / 20]
        shown = later[["low", "high", "aim"]].stack()
        margin = 0.08 * (shown.max() - shown.min()) or 1
        row[0].set_ylim(shown.min() - margin, shown.max() + margin)
    for axes in grid[-1]:
        style.episodes_axis(axes)
    style.legend_below(figure, 1)
    return figure
