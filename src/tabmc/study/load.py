"""Lay the user's study files and command-line keys over the defaults."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import batched
from pathlib import Path
from typing import Any

from tabmc.arms import Arm
from tabmc.errors import InputError
from tabmc.files import project_root
from tabmc.study.document import Document, parse_document, read_document
from tabmc.study.entries import Entry, entries, environment, method
from tabmc.study.model import Conditions, Environment, Page, Study
from tabmc.study.schema import check, study_schema, suggest

MAX_RUNS = 1_000_000
_PER_PAGE = 4  # algorithms
_SECTIONS = ("environments", "algorithms")


def load_study(files: Sequence[Path] = (), overrides: Mapping[str, Any] | None = None) -> Study:
    """Later sources win. It is the article unless one brings its own environments or algorithms."""
    default = _read(project_root() / "workflow" / "config" / "default.yaml")
    given = [*map(_read, files), _command_line(overrides or {})]
    source = {key: document for document in [default, *given] for key in document.data}
    shared = {key: document.data[key] for key, document in source.items()}
    is_article = all(source[section] is default for section in _SECTIONS)

    algorithms = entries(source["algorithms"], "algorithms")
    plotted = list(algorithms)
    if is_article:
        plotted = plotted[:_PER_PAGE]
        variants = _read(project_root() / "workflow" / "config" / "variants.yaml")
        algorithms |= entries(variants, "algorithms")
    else:
        _refuse_article_keys(source, default, algorithms)
    environments = {
        name: environment(entry, shared["gamma"])
        for name, entry in entries(source["environments"], "environments").items()
    }
    known = entries(default, "algorithms") | algorithms
    methods = {name: method(entry, known, shared) for name, entry in algorithms.items()}
    runs_on = {name: _runs_on(entry, environments) for name, entry in algorithms.items()}
    arms = {
        (place.name, name): Arm(place.name, name, place.world, methods[name], shared["base_seed"])
        for place in environments.values()
        for name in algorithms
        if place.name in runs_on[name]
    }
    if len(arms) * shared["seeds"] > MAX_RUNS:
        raise InputError(
            f"{source['seeds'].place(('seeds',))}: with {len(arms)} pairs of an environment and "
            f"an algorithm, that is more runs than the limit of {MAX_RUNS:,}"
        )
    return Study(
        title=shared["title"] if source["title"] is not default or not is_article else "",
        is_article=is_article,
        seeds=shared["seeds"],
        results=Path(shared["results"]).expanduser(),
        reference=_reference(source.get("reference"), is_article),
        conditions=Conditions(*(shared[key] for key in ("base_seed", "repeats", "gamma", "clip"))),
        environments=environments,
        labels={name: entry.label for name, entry in algorithms.items()},
        arms=arms,
        pages=tuple(_pages(environments, plotted, arms)),
        files=tuple(map(str, files)),
        overrides={key: str(value) for key, value in (overrides or {}).items()},
    )


def _read(path: Path) -> Document:
    return check(read_document(path, study_schema()))


def _command_line(overrides: Mapping[str, Any]) -> Document:
    document = parse_document(json.dumps(dict(overrides)), "--config", study_schema())
    document.lines.clear()
    return check(document)


def _refuse_article_keys(
    source: Mapping[str, Document], default: Document, algorithms: Mapping[str, Entry]
) -> None:
    """A key that would change nothing is a mistake."""
    uses_cap = any(isinstance(entry.given.get("clip"), str) for entry in algorithms.values())
    if source["clip"] is not default and not uses_cap:
        place = source["clip"].place(("clip",))
        raise InputError(f"{place}: up here it is the article's cap; put it under an algorithm")
    if source["repeats"] is not default:
        raise InputError(f"{source['repeats'].place(('repeats',))}: applies only to the article")


def _runs_on(entry: Entry, environments: Mapping[str, Environment]) -> list[str]:
    names = entry.given.get("environments", list(environments))
    for name in names:
        if name not in environments:
            hint = suggest(name, environments)
            raise InputError(f"{entry.place('environments')}: no environment `{name}`; {hint}")
    return names


def _reference(document: Document | None, is_article: bool) -> Path:
    if document:
        return Path(document.data["reference"]).expanduser()
    in_checkout = (project_root() / "tests").is_dir()
    return project_root() / "tests/reference" if is_article and in_checkout else Path("reference")


def _pages(
    environments: Mapping[str, Environment],
    algorithms: Sequence[str],
    arms: Mapping[tuple[str, str], Arm],
) -> Iterator[Page]:
    groups = [
        (name, group)
        for name in environments
        for group in batched([a for a in algorithms if (name, a) in arms], _PER_PAGE)
    ]
    for number, (name, group) in enumerate(groups, 1):
        yield Page("" if number == 1 else f"-{number}", name, group)
