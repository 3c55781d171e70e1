"""Three moments of training, on-policy beside off-policy."""

import pandas as pd
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from tabmc.figures import grids, style


def draw(table: pd.DataFrame) -> Figure:
    moments = style.groups(table, "episodes")
    figure, grid = style.panels(len(moments), 2, 1.27 * len(moments) + 0.55)
    scale = LogNorm(grids.RAREST, max(table.visits.max(), 1))
    for row, (episodes, pair) in zip(grid, moments.items(), strict=True):
        for axes, (label, cells) in zip(row, style.groups(pair, "label").items(), strict=True):
            heat = grids.visits(axes, cells, cells.visits, scale, style.colour_of(cells))
            axes.set_title(f"{label}: {episodes:,} episodes")
    grids.visits_bar(figure, heat)
    return figure
