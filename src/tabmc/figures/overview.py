"""The opening picture: the routes learned as stated and as repaired, and how soon."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from tabmc.figures import grids, style


def draw(table: pd.DataFrame) -> Figure:
    figure, (maps, curves) = style.panels(2, 2, 3.6, height_ratios=(1, 1.25))
    routes = table[table.measure == "route"]
    for axes, (repaired, pair) in zip(maps, style.groups(routes, "repaired").items(), strict=True):
        for shift, cells in zip((-0.17, 0.17), style.groups(pair, "label").values(), strict=True):
            grids.route(axes, cells, "route", style.colour_of(cells), shift)
        grids.terrain(axes, cells, fill_cliff=True)
        axes.set_title("Routes once repaired" if repaired else "Routes at the stated settings")
    worlds = style.groups(table[table.measure == "reaches_goal"], "world")
    for axes, (world, learners) in zip(curves, worlds.items(), strict=True):
        for number, (label, curve) in enumerate(style.groups(learners, "label").items()):
            curve = curve[curve.episodes > 0]
            # Two dotted lines may lie on each other, so their dots take turns.
            line = "solid" if curve.repaired.all() else (2 * number, (1.5, 2.5))
            style.band(
                axes, curve.episodes, curve, style.colour_of(curve), label=label, linestyle=line
            )
        axes.set(title=world, xlabel="Episodes", ylim=(-0.04, 1.04))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        style.log_scale(axes, "x")
    curves[0].set_ylabel("Seeds that reach the goal")
    style.legend_below(figure, 3)
    return figure
