"""Both cliff worlds, with the best route for a greedy and for an exploring agent."""

import pandas as pd
from matplotlib.figure import Figure

from tabmc.figures import grids, style


def draw(table: pd.DataFrame) -> Figure:
    figure, grid = style.panels(2, 2, 2.65)
    for row, (world, routes) in zip(grid, style.groups(table, "world").items(), strict=True):
        for axes, (epsilon, cells) in zip(
            row, style.groups(routes, "epsilon").items(), strict=True
        ):
            grids.terrain(axes, cells, fill_cliff=True)
            grids.route(axes, cells, "route", "black")
            best = f"best at ε = {epsilon:g}" if epsilon else "optimal"
            axes.set_title(f"{world}, {best}: value {cells.value.iloc[0]:z.3g}".replace(" -", " −"))
    return figure
