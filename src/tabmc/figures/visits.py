"""Where each learner went during training, and where it goes from the start afterwards."""

import pandas as pd
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from tabmc.figures import grids, style

# Pale enough throughout for the arrows of any method to show.
HEAT = LinearSegmentedColormap.from_list("visits", ["#FFFEF2", "#FBF3C4", "#CFE3CB", "#8FB5BD"])
_TITLES = {
    "visits": "Over all of training",
    "visits_from_start": "From the start, under the final behaviour policy (exact)",
}
_RAREST = 1e-3


def draw(table: pd.DataFrame) -> Figure:
    learners = style.groups(table, "label")
    on_grid = grids.is_grid(table)
    shape = grids.aspect(table) if on_grid else 0.4
    columns = min(len(learners), 2 if shape < 0.55 else 4)
    rows = -(-len(learners) // columns)
    block = rows * (min(5.6 / columns, 3.2) * shape + (0.3 if on_grid else 0.6)) + 0.3
    figure = style.canvas(2 * block + 0.6 * on_grid)
    scale = LogNorm(_RAREST, max(table[list(_TITLES)].max().max(), 1))
    parts = figure.subfigures(2, height_ratios=(block, block + 0.6 * on_grid))
    for part, (column, title) in zip(parts, _TITLES.items(), strict=True):
        part.suptitle(title, weight="bold", x=0.01, ha="left")
        for number, (label, cells) in enumerate(learners.items(), 1):
            axes = part.add_subplot(rows, columns, number)
            axes.set_title(style.wrapped(label, columns))
            seen = cells[column].where(cells[column] > 0)
            if on_grid:
                heat = grids.shade(axes, cells, seen, norm=scale, cmap=HEAT)
                grids.terrain(axes, cells)
                grids.route(axes, cells, "route", style.colour_of(cells))
            else:
                axes.plot(cells.state, seen, ".", color=style.colour_of(cells))
                axes.set(xlabel="State", ylabel="Visits an episode")
                style.log_scale(axes, "y")
    if on_grid:
        bar = part.colorbar(
            heat, ax=part.axes, location="bottom", shrink=0.6, aspect=45, extend="min"
        )
        bar.set_label("Visits an episode (white: none)")
        bar.ax.xaxis.set_major_formatter(FuncFormatter(style.power_of_ten))
        bar.minorticks_off()
    return figure
