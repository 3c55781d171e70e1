"""Where each learner went during training, and where it goes from the start afterwards."""

import pandas as pd
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from tabmc.figures import grids, style

_TITLES = {
    "visits": "Over all of training",
    "visits_from_start": "From the start, under the final behaviour policy (exact)",
}


def draw(table: pd.DataFrame) -> Figure:
    learners = style.groups(table, "label")
    on_grid = grids.is_grid(table)
    shape = grids.aspect(table) if on_grid else 0.4
    columns = min(len(learners), 2 if shape < 0.55 else 4)
    rows = -(-len(learners) // columns)
    block = rows * (min(5.6 / columns, 3.2) * shape + (0.3 if on_grid else 0.6)) + 0.3
    figure = style.canvas(2 * block + 0.6 * on_grid)
    scale = LogNorm(grids.RAREST, max(table[list(_TITLES)].max().max(), 1))
    parts = style.blocks(figure, block, block + 0.6 * on_grid)
    for part, (column, title) in zip(parts, _TITLES.items(), strict=True):
        part.suptitle(title, weight="bold", x=0.01, ha="left")
        for number, (label, cells) in enumerate(learners.items(), 1):
            axes = part.add_subplot(rows, columns, number)
            axes.set_title(style.wrapped(label, columns))
            if on_grid:
                heat = grids.visits(axes, cells, cells[column], scale, style.colour_of(cells))
            else:
                seen = cells[column].where(cells[column] > 0)
                axes.plot(cells.state, seen, ".", color=style.colour_of(cells))
                axes.set(xlabel="State", ylabel="Visits an episode")
                style.log_scale(axes, "y")
    if on_grid:
        grids.visits_bar(part, heat)
    return figure
