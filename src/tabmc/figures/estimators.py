"""Six importance-sampling estimators in four cases: bias, variance and error."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from tabmc.figures import style
from tabmc.figures.scores import score_panel

_SCORES = {"bias": "Bias", "variance": "Variance", "rmse": "Root mean squared error"}


def draw(table: pd.DataFrame) -> Figure:
    figure, grid = style.panels(4, 3, 6.2, sharex=True)
    for row, (label, case) in zip(grid, style.groups(table, "label").items(), strict=True):
        for axes, score in zip(row, _SCORES, strict=True):
            score_panel(axes, case, score)
        bias, variance, error = row
        bias.set_ylabel(style.wrapped(label, 5), weight="bold")
        bias.set_yscale("symlog", linthresh=1)
        bias.set_yticks([-100, -10, 0, 10], labels=["−100", "−10", "0", "10"])
        bias.yaxis.set_minor_locator(NullLocator())
        bias.set_ylim(-300, 30)
        for axes, score in ((variance, "variance"), (error, "rmse")):
            style.log_scale(axes, "y", 5)
            # An estimator that is exact runs off the foot of the panel.
            others = case[case.estimator != "weighted"][score].clip(lower=1e-6)
            axes.set_ylim(others.min() / 3, max(case[score].max(), others.max()) * 2)
    for top, bottom, name in zip(grid[0], grid[-1], _SCORES.values(), strict=True):
        top.set_title(name)
        bottom.set_xlabel("Episodes")
    style.legend_below(figure, 4)
    return figure
