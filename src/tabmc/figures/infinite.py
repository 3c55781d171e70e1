"""Example 5.5: an unbiased estimate that never settles, while its sample variance looks calm."""

import pandas as pd
from matplotlib.figure import Figure

from tabmc.figures import style


def draw(table: pd.DataFrame) -> Figure:
    figure, [[estimate, variance]] = style.panels(1, 2, 2.45)
    for run in style.groups(table, "run").values():
        for name in ("ordinary", "weighted"):
            width, label = (0.7 if name == "ordinary" else 2), name.capitalize()
            estimate.plot(run.episodes, run[name], color=style.COLOURS[name], lw=width, label=label)
        variance.plot(run.episodes, run.variance, color=style.COLOURS["ordinary"], linewidth=0.7)
    estimate.axhline(table.truth.iloc[0], label="Exact", **style.EXACT)
    estimate.set(title="Estimate of the value", ylim=(0, 2.5))
    variance.set_title(
        f"Sample variance of ρ (exact: {table.exact_variance.iloc[0]:g})".replace("inf", "∞")
    )
    style.log_scale_from_zero(variance)
    for axes in (estimate, variance):
        style.log_scale(axes, "x")
        axes.set_xlabel("Episodes")
    style.legend_below(figure, 3)
    return figure
