"""A panel of one score of several estimators, against the number of episodes."""

import pandas as pd
from matplotlib.axes import Axes

from tabmc.figures import style

_NAMES = {"uncorrected": "No correction"}


def score_panel(axes: Axes, table: pd.DataFrame, score: str) -> None:
    for estimator, curve in style.groups(table, "estimator").items():
        label = _NAMES.get(estimator, estimator.capitalize())
        style.band(axes, curve.episodes, curve, style.COLOURS[estimator], score, label=label)
    for curve in style.groups(table, "estimator").values():
        axes.plot(curve.episodes, curve[f"exact_{score}"], label="Exact", **style.EXACT)
    style.log_scale(axes, "x")
