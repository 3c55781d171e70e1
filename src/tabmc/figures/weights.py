"""The importance weights of each off-policy learner: their histograms, and their course."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tabmc.figures import style

_HISTOGRAMS = {"rho": "Whole-episode weight ρ", "update": "Weight W used in an update"}
_CURVES = {"rho_mean": "Mean of ρ", "rho_variance": "Variance of ρ", "rho_max": "Largest ρ"}


def draw(table: pd.DataFrame) -> Figure:
    learners = style.groups(table, "label")
    if not learners:
        figure = style.canvas(0.6)
        figure.text(0.5, 0.5, "None of these learners uses importance weights.", ha="center")
        return figure
    figure = style.canvas(6.2)
    upper, lower = style.blocks(figure, 1, 1.1)
    histograms = upper.subplots(2, len(learners), sharex=True, sharey="row", squeeze=False)
    curves = lower.subplots(3, len(learners), sharex="col", sharey="row", squeeze=False)
    for column, (label, numbers) in enumerate(learners.items()):
        measures = {name: numbers[numbers.measure == name] for name in _CURVES}
        histograms[0, column].set_title(style.wrapped(label, len(learners)), weight="bold")
        for axes, (kind, name) in zip(histograms[:, column], _HISTOGRAMS.items(), strict=True):
            _histogram(axes, numbers, kind)
            axes.set(xlabel=style.wrapped(name, len(learners)), ylabel="" if column else "Count")
        for axes, (name, curve) in zip(curves[:, column], measures.items(), strict=True):
            style.band(axes, curve.episodes, curve, style.colour_of(numbers))
            axes.set_ylabel("" if column else _CURVES[name])
        curves[0, column].axhline(1, label="Exact mean, if the target ends", **style.EXACT)
        style.episodes_axis(curves[-1, column])
    for row in curves[1:]:
        style.log_scale_from_zero(row[0])
    style.legend_below(figure, 2)
    return figure


def _histogram(axes: Axes, numbers: pd.DataFrame, kind: str) -> None:
    bins = numbers[numbers.measure == f"{kind}_histogram"]
    overall = numbers.groupby("measure").centre.first()
    on_policy = style.COLOURS["on-policy"]
    axes.axvline(1, color=on_policy, linewidth=1, label="On-policy: every weight is 1")
    colour = style.colour_of(numbers)
    axes.bar(bins.above, bins["count"], bins.up_to - bins.above, align="edge", color=colour)
    most = max(numbers["count"].fillna(0).max(), 1)
    axes.set_ylim(0.5, max(axes.get_ylim()[1], most**1.5 * 2))
    style.log_scale(axes, "x")
    style.log_scale(axes, "y", 4)
    if f"{kind}_ess" in overall:
        zeros, ess = (style.percent(overall[f"{kind}_{name}"]) for name in ("zeros", "ess"))
        note = f"Zeros: {zeros}\nEffective sample: {ess}"
        axes.text(1, 1, note, transform=axes.transAxes, ha="right", va="top", size=7.5)
