"""One change at a time: the share of seeds that end up reaching the goal."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from tabmc.figures import style


def draw(table: pd.DataFrame) -> Figure:
    figure, grid = style.panels(2, 2, 4.1, sharex=True, height_ratios=(9, 7))
    for axes, (title, changes) in zip(grid.flat, style.groups(table, "panel").items(), strict=True):
        y, colours = range(len(changes)), [style.COLOURS[name] for name in changes.family]
        axes.hlines(y, changes.reaches_goal_low, changes.reaches_goal_high, colours, linewidth=1.2)
        axes.scatter(changes.reaches_goal, y, 18, colours, zorder=3)
        axes.scatter(changes.optimal, y, 45, "black", marker="|", linewidths=0.9, zorder=4)
        axes.set_yticks(y, changes.label)
        axes.set(
            title=title, ylim=(len(changes) - 0.5, -0.5), xlim=(-0.05, 1.05), xticks=[0, 0.5, 1]
        )
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y", color="#EEEEEE")
        axes.set_axisbelow(True)
        axes.tick_params(axis="y", length=0)
    axes.plot([], [], "o-", color=style.GREY, label="Seeds that reach the goal")
    axes.plot([], [], "k|", markersize=7, label="Seeds that take the shortest route")
    style.legend_below(figure, 2)
    return figure
