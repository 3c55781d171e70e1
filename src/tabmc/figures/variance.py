"""The variance of ρ against the behaviour's ε: in samples, and exactly."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tabmc.figures import style


def draw(table: pd.DataFrame) -> Figure:
    figure, [row] = style.panels(1, 3, 2.6, sharey=True)
    for axes, (label, case) in zip(row, style.groups(table, "label").items(), strict=True):
        x, sampled = case.behaviour_epsilon, f"In a sample of {case.episodes.iloc[0]} episodes"
        style.band(axes, x, case, style.COLOURS["off-policy"], label=sampled, marker="o")
        axes.plot(x, case.exact_variance.replace(np.inf, np.nan), label="Exact", **style.EXACT)
        if (infinite := case.infinite_from.iloc[0]) < 1:
            axes.axvspan(
                infinite, 1, color=style.PALE, linewidth=0, zorder=0, label="Exact is infinite"
            )
        axes.set(title=style.wrapped(label, 3), xlabel="Behaviour's ε", xlim=(0.05, 0.85))
    style.log_scale_from_zero(row[0])
    row[0].set_ylabel("Variance of ρ")
    style.legend_below(figure, 3)
    return figure
