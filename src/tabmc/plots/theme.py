"""One look for every figure, in any language. Exact values are black dashes.

A figure is narrow, so that its text can be read on a phone, and holds one idea.
"""

import io
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib import figure, font_manager, style
from matplotlib.axes import Axes

from tabmc.plots import fonts

WIDTH = 4.8  # inches
PNG_DPI = 200
SIGNATURE = "Drawn by tabmc"  # in each file, so that we know which we may replace

# Okabe and Ito's palette, with Paul Tol's wine and indigo. All differ for colour-blind readers.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
SKY, PINK, WINE, INDIGO = "#56B4E9", "#CC79A7", "#882255", "#332288"
GREY, PALE = "#666666", "#DDDDDD"
_PALETTE = (GREEN, ORANGE, PINK, SKY, WINE, INDIGO, BLUE, VERMILION, GREY)
# Whatever has no colour here gets one that its figure has not used.
_USUAL = {
    **dict.fromkeys(["on-policy", "ordinary"], BLUE),
    **dict.fromkeys(["off-policy", "weighted"], VERMILION),
    **dict.fromkeys(["exploring-starts", "model"], GREEN),
    **dict.fromkeys(["q-learning", "clipped"], ORANGE),
    **dict.fromkeys(["softmax", "per_decision", "per-decision"], PINK),
    **dict.fromkeys(["sarsa", "truncated"], SKY),
    "doubly_robust": WINE,
    **dict.fromkeys(["faulty", "uncorrected"], GREY),
}

EXACT: dict[str, Any] = {"color": "black", "linestyle": (0, (4, 2)), "linewidth": 1.1, "zorder": 5}

_SETTINGS = {
    **sns.axes_style("ticks"),
    **dict.fromkeys(["font.size", "axes.titlesize", "axes.labelsize", "figure.labelsize"], 9.5),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], 9),
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
    "font.family": ["DejaVu Sans"],
    "figure.titlesize": 9.5,
    "figure.constrained_layout.h_pad": 0.06,
    "figure.constrained_layout.w_pad": 0.05,
    "axes.titlelocation": "left",
    "axes.linewidth": 0.7,
    "hatch.linewidth": 0.6,
    "lines.linewidth": 1.7,
    "lines.markersize": 4.5,
    "savefig.dpi": PNG_DPI,
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "tabmc",
    "text.parse_math": False,  # a user's "$x$" is text
}
_catalogue = ContextVar[Mapping[str, str] | None]("catalogue", default=None)


class Figure(figure.Figure):
    """Keeps its look after it has been drawn, and shows itself in a notebook without pyplot."""

    def __init__(self, height: float, width: float = WIDTH) -> None:
        super().__init__(figsize=(width, height), layout="constrained")
        self._fonts = mpl.rcParams["font.family"]

    def bands(self, *shapes: tuple[int, int, float]) -> list[list[Axes]]:
        """Grids of panels, one above another: each with its rows, its columns and its height."""
        outer = self.add_gridspec(len(shapes), height_ratios=[shape[2] for shape in shapes])
        return [
            list(outer[number].subgridspec(rows, columns).subplots(squeeze=False).flat)
            for number, (rows, columns, _) in enumerate(shapes)
        ]

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with _settings({"font.family": self._fonts}):
            super().savefig(*arguments, **options)

    def as_bytes(self, kind: str) -> bytes:
        """As "png", "svg" or "pdf", with no date in it, so that bytes repeat."""
        metadata: Any = {
            "png": {"Software": SIGNATURE},
            "svg": {"Creator": SIGNATURE, "Date": None},
            "pdf": {"Creator": SIGNATURE, "CreationDate": None},
        }[kind]
        quickly: Any = {"pil_kwargs": {"compress_level": 2}} if kind == "png" else {}
        self.savefig(content := io.BytesIO(), format=kind, metadata=metadata, **quickly)
        return content.getvalue()

    def settle(self) -> None:
        """Fix the layout, which would otherwise be worked out anew for each format."""
        if engine := self.get_layout_engine():
            engine.execute(self)
        self.set_layout_engine(None)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.as_bytes("png"), {"width": 600}


@contextmanager
def styled(font: Path | None = None, words: Mapping[str, str] | None = None) -> Iterator[None]:
    """Draw inside this block. `font` has any Chinese characters, and `words` are for `say`."""
    families = ["DejaVu Sans"]
    if font:
        font_manager.fontManager.addfont(font)
        families.append(font_manager.FontProperties(fname=font).get_name())
    token = _catalogue.set(words)
    try:
        with _settings({"font.family": [*families, "sans-serif"]}):
            yield
    finally:
        _catalogue.reset(token)


def styled_for(text: str) -> Any:
    """For a figure outside a build, which has the user's `text` in it."""
    return styled(fonts.font_with("".join(sorted(set(filter(fonts.needs_cjk, text))))))


@contextmanager
def _settings(more: dict[str, Any]) -> Iterator[None]:
    """It ignores the user's own matplotlib settings."""
    with style.context(["default", _SETTINGS | more]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # of a label that no font here can draw
        yield


def say(words: str, *values: object) -> str:
    """The words in the figure's language, with `values` in place of their {}."""
    if (catalogue := _catalogue.get()) is not None and re.search("[a-z]{2}", words):
        if words not in catalogue:
            raise LookupError(f"no translation of {words!r}")
        words = catalogue[words]
    return words.format(*values) if values else words


def exact(colour: str = "black", **changes: Any) -> dict[str, Any]:
    """The look of an exact value that belongs to one coloured line."""
    return EXACT | {"color": colour} | changes


def panels(rows: int, columns: int, height: float, **options: Any) -> tuple[Figure, Any]:
    """A figure of the standard width, and its axes as a 2-d array."""
    made = Figure(height)
    return made, made.subplots(rows, columns, squeeze=False, **options)


def colours(families: Iterable[str]) -> list[str]:
    """Each method's or estimator's usual colour, unless an earlier one has taken it."""
    usual = [_USUAL.get(family) for family in families]
    spare = [colour for colour in _PALETTE if colour not in usual] or list(_PALETTE)
    return [
        colour if colour and colour not in usual[:i] else spare[_repeats(usual[:i]) % len(spare)]
        for i, colour in enumerate(usual)
    ]


def _repeats(usual: list[str | None]) -> int:
    return len(usual) - len(set(usual) - {None})


def wrapped(text: str, columns: float = 1, lines: int = 3) -> str:
    """Fit a user's label into one of so many columns. A Chinese character is twice as wide."""
    padded = "".join(letter + "\0" * fonts.needs_cjk(letter) for letter in text)
    rows = textwrap.wrap(padded, width := int(54 / columns))
    if len(rows) > lines:  # labels often differ only at their ends
        rows[lines - 1 :] = ["…" + padded[1 - width :]]
    filled = "\n".join(rows)
    return filled.replace("\0", "")
