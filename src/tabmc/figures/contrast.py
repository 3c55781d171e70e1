"""Sarsa against Q-learning (Example 6.6), and softmax against ε-greedy."""

import pandas as pd
from matplotlib.figure import Figure

from tabmc.figures import grids, style


def draw(table: pd.DataFrame) -> Figure:
    figure, (maps, (earned, swings)) = style.panels(2, 2, 3.4, height_ratios=(1, 1.4))
    measures = style.groups(table, "measure")
    routes = style.groups(measures["route"], "label")
    for axes, (label, cells) in zip(maps, routes.items(), strict=True):
        grids.terrain(axes, cells, fill_cliff=True)
        grids.route(axes, cells, "route", style.colour_of(cells))
        axes.set_title(f"{label}: greedy routes")
    for label, curve in style.groups(measures["mean_return"], "label").items():
        style.band(earned, curve.episodes, curve, style.colour_of(curve), label=label)
    earned.set(title="Return while learning", xlabel="Episodes", ylim=(-120, 0))
    for label, seeds in style.groups(measures["swing"], "label").items():
        swings.ecdf(seeds.swing, complementary=True, color=style.colour_of(seeds), label=label)
    swings.set(title="Seeds that swing by more", xlabel="Mean swing in value", ylim=(0, 1.02))
    swings.yaxis.set_major_formatter("{x:.0%}")
    style.legend_below(figure, 4)
    return figure
