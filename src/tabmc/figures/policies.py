"""The final greedy actions, over a map of the error in the learned values."""

import pandas as pd
from matplotlib.colors import LinearSegmentedColormap, SymLogNorm
from matplotlib.figure import Figure

from tabmc.figures import grids, style

_ERROR = LinearSegmentedColormap.from_list("error", ["#9970AB", "#FFFFFF", "#5AAE61"])
_LABEL = "Learned value minus the exact value that it aims at"


def draw(table: pd.DataFrame) -> Figure:
    learners, on_grid = style.groups(table, "label"), grids.is_grid(table)
    columns = min(len(learners), 2)
    rows = -(-len(learners) // columns)
    shape = grids.aspect(table) if on_grid else 0.5
    figure = style.canvas(rows * (3.1 * shape + 0.3) + 0.6)
    largest = max(table.error.abs().fillna(0).max(), 1e-3)
    scale = SymLogNorm(largest / 100, vmin=-largest, vmax=largest)
    for number, (label, cells) in enumerate(learners.items(), 1):
        axes = figure.add_subplot(rows, columns, number)
        axes.set_title(style.wrapped(label, columns))
        if on_grid:
            heat = grids.shade(axes, cells, cells.error, norm=scale, cmap=_ERROR)
            grids.terrain(axes, cells, fill_cliff=True)
            grids.policy(axes, cells[cells.cell.isin(["S", "."])], "policy")
        else:
            axes.plot(cells.state, cells.error, ".", color=style.colour_of(cells))
            axes.axhline(0, **style.EXACT)
            axes.set(xlabel="State", ylabel="Learned minus exact")
    if on_grid:
        bar = figure.colorbar(
            heat, ax=figure.axes, location="bottom", shrink=0.6, aspect=45, label=_LABEL
        )
        ticks = [float(f"{share * largest:.1g}") for share in (-0.6, -0.06, 0, 0.06, 0.6)]
        bar.set_ticks(ticks, labels=[f"{tick:g}".replace("-", "−") for tick in ticks])
        bar.minorticks_off()
    return figure
