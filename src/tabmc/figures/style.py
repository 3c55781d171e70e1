"""One visual language: a method has one colour everywhere, and exact values are black dashes."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from tabmc.files import atomic

WIDTH = 6.5  # inches: the width of the PDF's text, so that type prints at its stated size
PNG_DPI = 170

# Okabe and Ito's palette, with Paul Tol's wine and indigo. All differ for colour-blind readers.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
SKY, PINK, WINE, INDIGO = "#56B4E9", "#CC79A7", "#882255", "#332288"
GREY, PALE = "#777777", "#DDDDDD"

COLOURS = {
    # Learners
    "on-policy": BLUE,
    "off-policy": VERMILION,
    "exploring-starts": GREEN,
    "softmax": PINK,
    "sarsa": SKY,
    "q-learning": ORANGE,
    # Estimators. Each shares the colour of the learner that is built on it.
    "first-visit": BLUE,
    "every-visit": GREEN,
    "uncorrected": GREY,
    "ordinary": INDIGO,
    "clipped": ORANGE,
    "weighted": VERMILION,
    "truncated": PINK,
    "per-decision": SKY,
    "doubly-robust": WINE,
}

EXACT: dict[str, Any] = {"color": "black", "linestyle": (0, (4, 2)), "linewidth": 1, "zorder": 5}
EXACT_POINT: dict[str, Any] = {
    "color": "black",
    "marker": "D",
    "markersize": 5,
    "markerfacecolor": "none",
    "markeredgewidth": 0.8,
    "linestyle": "none",
    "zorder": 5,
}
BAND: dict[str, Any] = {"alpha": 0.18, "linewidth": 0}

_SETTINGS = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.titlelocation": "left",
    "figure.titlesize": 9,
    "figure.labelsize": 8,
    "xtick.labelsize": 7.5,
    "ytick.labelsize": 7.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "svg.hashsalt": "tabmc",
    "text.parse_math": False,  # a user's "$x$" is text
}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@contextmanager
def styled() -> Iterator[None]:
    """Draw and save inside this block. It ignores the user's own matplotlib settings."""
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(_SETTINGS)  # type: ignore[arg-type]
        yield


def panels(rows: int, columns: int, height: float, **options: Any) -> tuple[Figure, Any]:
    """A figure of the standard width, and its axes as a 2-d array."""
    figure = Figure(figsize=(WIDTH, height))
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def log_scale(axes: Axes, which: str, ticks: int = 6) -> None:
    """Make the "x" or the "y" axis logarithmic."""
    axes.set(**{f"{which}scale": "log"})
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_major_locator(LogLocator(numticks=ticks))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(power_of_ten))


def power_of_ten(value: float, _position: object = None) -> str:
    if not 0 < value < math.inf or 0.01 <= value <= 100:
        return f"{value:g}"
    return "10" + str(round(math.log10(value))).translate(_SUPERSCRIPTS)


def legend_below(figure: Figure, columns: int) -> None:
    """One legend for all panels, with each label once."""
    entries = {}
    for axes in figure.axes:
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True):
            entries[label] = handle
    figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=columns)


def save(figure: Figure, path: Path) -> None:
    """Write the format that the suffix names, with no date in it, so that bytes repeat."""
    dates = {".svg": "Date", ".pdf": "CreationDate"}
    metadata = {dates[path.suffix]: None} if path.suffix in dates else None
    with atomic(path) as partial:
        figure.savefig(partial, dpi=PNG_DPI, metadata=metadata)
