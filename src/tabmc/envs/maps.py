"""Maps as text: `S` start, `G` goal, `C` cliff, `#` wall, `.` floor."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from tabmc.errors import InputError
from tabmc.files import read_text

SYMBOLS = "SGC#."
MAX_CELLS = 250_000
MAX_BYTES = 2_000_000

Map = tuple[str, ...]  # the rows, top first

_SIZE_LINE = re.compile(r"(\d{1,9}) *[,;x×\s] *(\d{1,9})")
_SEPARATORS = " \t,;"


def read_map(path: Path, legend: str = "") -> Map:
    return parse_map(read_text(path, MAX_BYTES), str(path), legend)


def parse_map(text: str, source: str = "map", legend: str = "") -> Map:
    """Read a map as people type it. `source` names it in errors."""
    meaning = {s: s for s in SYMBOLS} | {s.lower(): s for s in SYMBOLS} | _parse_legend(legend)
    blanks = "".join(c for c in _SEPARATORS if c not in meaning)
    # Blanks at the ends of a line go unless the legend makes them cells.
    lines = {n: line.strip(blanks) for n, line in enumerate(text.split("\n"), 1)}
    lines = {n: line for n, line in lines.items() if line}
    size = _take_size_line(lines, meaning)
    rows = {n: _read_row(line, meaning, blanks, f"{source}, line {n}") for n, line in lines.items()}
    _check_shape(rows, size, source)
    if not any("S" in row for row in rows.values()):
        raise InputError(f"{source}: the map has no start; mark one with S")
    return tuple(rows.values())


def _parse_legend(legend: str) -> dict[str, str]:
    """'w=#,-=.' says that w is a wall and - is floor."""
    entry = r"(.)=([SGCsgc#.])"
    if legend and not re.fullmatch(rf"{entry}( *, *{entry})*,?", legend):
        raise InputError(
            f"legend {legend!r}: write entries such as 'w=#,F=G', "
            f"each giving one character one of the meanings {' '.join(SYMBOLS)}"
        )
    given: dict[str, str] = {}
    for symbol, means in re.findall(entry, legend):
        if given.setdefault(symbol, means.upper()) != means.upper():
            raise InputError(f"legend {legend!r}: {symbol!r} has two meanings")
    other_case = {s.swapcase(): m for s, m in given.items() if s.swapcase() not in SYMBOLS}
    return other_case | given


def _take_size_line(lines: dict[int, str], meaning: Mapping[str, str]) -> list[int]:
    """Remove a first line such as `4,6`, and return its numbers."""
    first = min(lines, default=0)
    size = _SIZE_LINE.fullmatch(lines.get(first, ""))
    if not size or all(digit in meaning for digit in "".join(size.groups())):
        return []
    del lines[first]
    return [int(number) for number in size.groups()]


def _read_row(line: str, meaning: Mapping[str, str], blanks: str, place: str) -> str:
    # Cells may stand apart, as in `S . . G`. Any other blank might be meant as a cell.
    if len(line) > 1 and set(line[1::2]) <= set(blanks):
        line = line[::2]
    for column, symbol in enumerate(line, 1):
        if symbol not in meaning:
            raise InputError(
                f"{place}, cell {column}: unknown symbol {symbol!r}. A map has {' '.join(SYMBOLS)}"
                f"; give others a meaning with a legend, such as {symbol + '=.'!r}"
            )
    return "".join(meaning[symbol] for symbol in line)


def _check_shape(rows: Mapping[int, str], size: list[int], source: str) -> None:
    if not rows:
        raise InputError(f"{source}: the map is empty")
    [(width, _)] = Counter(map(len, rows.values())).most_common(1)
    for number, row in rows.items():
        if len(row) != width:
            raise InputError(
                f"{source}, line {number}: {len(row)} cells, where other lines have {width}"
            )
    if size and sorted(size) != sorted([len(rows), width]):
        raise InputError(
            f"{source}: the size line says {size[0]} by {size[1]}, "
            f"but the map is {len(rows)} by {width}"
        )
    if len(rows) * width > MAX_CELLS:
        raise InputError(f"{source}: {len(rows) * width:,} cells; the limit is {MAX_CELLS:,}")
