"""First-visit against every-visit: bias, variance, and where the ranking by error flips."""

import pandas as pd
from matplotlib.figure import Figure

from tabmc.figures import style
from tabmc.figures.scores import score_panel


def draw(table: pd.DataFrame) -> Figure:
    figure, grid = style.panels(2, 3, 3.7, sharex=True)
    for row, (label, case) in zip(grid, style.groups(table, "label").items(), strict=True):
        # Times n, a curve is flat if it falls as 1/n, and the two can be told apart.
        scaled = case.filter(regex="variance|mse").mul(case.episodes, axis=0)
        for axes, score in zip(row, ("bias", "variance", "mse"), strict=True):
            score_panel(axes, case.assign(**scaled), score)
        for axes, name in zip(row, ("Bias", "Variance × n", "Squared error × n"), strict=True):
            axes.set_ylabel(name)
        row[0].set_title(label, weight="bold").set_in_layout(False)
        exact = case.pivot(index="episodes", columns="estimator", values="exact_mse")
        flip = exact.index[exact["every-visit"] > exact["first-visit"]].min()
        row[2].axvline(flip, color=style.GREY, linewidth=0.6)
        row[2].set_title(f"First-visit wins from n = {flip}", size=8)
    for axes in grid[-1]:
        axes.set_xlabel("Episodes, n")
    style.legend_below(figure, 3)
    return figure
