"""How well one log serves each target, beside running the targets themselves."""

import pandas as pd
from matplotlib.figure import Figure

from tabmc.figures import style

_LOGS = {
    "half": ("One log, ε = 0.5", "off-policy", "solid", "o"),
    "uniform": ("One log, uniform", "off-policy", "dotted", "s"),
    "own": ("Each target run for itself", "on-policy", "solid", "o"),
}


def draw(table: pd.DataFrame) -> Figure:
    figure, [[error, size]] = style.panels(1, 2, 2.45)
    for log, targets in style.groups(table, "log").items():
        label, family, linestyle, marker = _LOGS[log]
        colour, x = style.COLOURS[family], targets.target_epsilon
        style.band(
            error, x, targets, colour, "rmse", label=label, linestyle=linestyle, marker=marker
        )
        size.plot(x, targets.ess, color=colour, linestyle=linestyle, marker=marker)
        if log != "own":
            size.plot(x, targets.exact_ess, label="Exact", **style.EXACT_POINT)
    error.set(title="Root mean squared error", xlabel="Target's ε")
    size.set(title="Effective sample size", xlabel="Target's ε")
    style.log_scale(error, "y")
    style.log_scale_from_zero(size)
    style.legend_below(figure, 4)
    return figure
