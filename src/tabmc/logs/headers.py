"""Find a table's header line, its separator, and the column that plays each role."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from tabmc.errors import InputError

SEPARATORS = ",;\t| "
MAX_LINES_ABOVE = 100
_MAX_HEADER_LENGTH = 100_000


@dataclass(frozen=True)
class Layout:
    """The columns of one kind of file."""

    names: Mapping[str, Sequence[str]]  # for each role, the usual headings besides its own name
    required: Sequence[str]
    remedy: str  # for a heading that is not recognised; may hold {role}


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    headings: list[str]
    positions: dict[str, int]  # by role


def find_header(
    path: Path, lines: Iterable[str], layout: Layout, chosen: Mapping[str, str]
) -> Header:
    """The line and separator that give the most roles a column.

    `chosen` gives roles a heading of the user's. An empty one leaves its role without a column.
    """
    top = [line[:_MAX_HEADER_LENGTH] for line in islice(lines, MAX_LINES_ABOVE + 1)]
    if not "".join(top).strip():
        raise InputError(f"{path}: the file is empty")
    roles = _roles_by_name(layout, chosen)
    readings = [
        (number, separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
        for separator in SEPARATORS
        for number, line in enumerate(top, 1)
    ]
    line, separator, headings = max(readings, key=lambda r: len(_candidates(r[2], roles)))
    candidates = _candidates(headings, roles)
    if not candidates:
        raise InputError(
            f"{path}: no header line with {', '.join(layout.required)}; "
            f"add one, or {layout.remedy.format(role=layout.required[0])}"
        )
    for role, name in chosen.items():
        if name and role not in candidates:
            raise InputError(f"{path}, line {line}: no column is named {name!r}")
    for role in layout.required:
        if role not in candidates:
            remedy = layout.remedy.format(role=role)
            raise InputError(
                f"{path}, line {line}: no {role} column; {remedy}, "
                "or add a header line if this is none"
            )
    positions = {}
    for role, found in candidates.items():
        best = [i for i in found if _plain(headings[i]) == _plain(role)] or found
        if len(best) > 1:
            raise InputError(
                f"{path}, line {line}: both {headings[best[0]]!r} and {headings[best[1]]!r} "
                f"could be the {role} column; {layout.remedy.format(role=role)}"
            )
        positions[role] = best[0]
    return Header(line, separator, [heading.strip() for heading in headings], positions)


def _roles_by_name(layout: Layout, chosen: Mapping[str, str]) -> dict[str, str]:
    usual = {
        _plain(name): role
        for role, names in layout.names.items()
        if role not in chosen
        for name in (role, *names)
    }
    return usual | {_folded(name): role for role, name in chosen.items() if name}


def _candidates(headings: Sequence[str], roles: Mapping[str, str]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for position, heading in enumerate(headings):
        if role := roles.get(_folded(heading)) or roles.get(_plain(heading)):
            found.setdefault(role, []).append(position)
    return found


def _folded(heading: str) -> str:
    """A heading as the user would name it. The brackets keep it apart from the usual names."""
    return f"<{heading.strip().casefold()}>"


def _plain(heading: str) -> str:
    """Without case, punctuation or a unit in brackets. s' and s_ both stand for the next state."""
    name = re.sub(r"\([^()]*\)$|\[[^\[\]]*\]$", "", heading.strip().casefold())
    name = re.sub(r"['′’_]$", "prime", name).replace("behavior", "behaviour")
    return re.sub(r"[\W_]", "", name)
