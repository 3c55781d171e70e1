"""Lay the user's study files and command-line keys over the defaults."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import batched
from pathlib import Path
from typing import Any

from tabmc.arms import Arm
from tabmc.errors import InputError
from tabmc.files import project_root
from tabmc.study.document import Document, parse_document, plain_key, read_document
from tabmc.study.entries import Entry, entries, environment, method, user_path
from tabmc.study.model import Conditions, Environment, Page, Study
from tabmc.study.schema import check, study_schema, suggest

MAX_RUNS = 1_000_000
_PER_PAGE = 4  # algorithms
_SECTIONS = ("environments", "algorithms")
_ADVICE_IF_IDLE = {
    "episodes": "every algorithm has its own",
    "epsilon": "every algorithm has its own, or a method without one",
    "behaviour_epsilon": "every algorithm has its own, or a method without one",
    "gamma": "every environment has its own",
    "clip": "up here it is the article's cap, so put it under an algorithm",
    "repeats": "it applies only to the article",
}


def load_study(files: Sequence[Path] = (), overrides: Mapping[str, Any] | None = None) -> Study:
    """Later sources win. It is the article unless one brings its own environments or algorithms."""
    default = _read(project_root() / "workflow" / "config" / "default.yaml")
    source = _sources(default, [*map(_read, files)], _command_line(overrides or {}))
    shared = {key: document.data[key] for key, document in source.items()}
    is_article = all(source[section] is default for section in _SECTIONS)

    algorithms = entries(source["algorithms"], "algorithms")
    plotted = list(algorithms)
    if is_article:
        plotted = plotted[:_PER_PAGE]
        variants = _read(project_root() / "workflow" / "config" / "variants.yaml")
        algorithms |= entries(variants, "algorithms")
    places = entries(source["environments"], "environments")
    resolve = partial(_resolve, places, algorithms, entries(default, "algorithms"))
    environments, arms = resolve(shared)
    if not is_article:
        # A key that changes nothing is a mistake. Another value for it shows whether it does.
        for key, advice in _ADVICE_IF_IDLE.items():
            if source[key] is not default and resolve(shared | {key: shared[key] + 1})[1] == arms:
                raise InputError(f"{source[key].place((key,))}: would change nothing; {advice}")
    if len(arms) * shared["seeds"] > MAX_RUNS:
        raise InputError(
            f"{source['seeds'].place(('seeds',))}: with {len(arms)} pairs of an environment and "
            f"an algorithm, that is more runs than the limit of {MAX_RUNS:,}"
        )
    return Study(
        title=shared["title"] if source["title"] is not default or not is_article else "",
        is_article=is_article,
        seeds=shared["seeds"],
        results=user_path(shared["results"]),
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
    """A section may come as YAML text, or as Snakemake has parsed it."""
    lines = [
        f"{json.dumps(key)}: {value if is_yaml else json.dumps(value, ensure_ascii=False)}"
        for key, value in overrides.items()
        for is_yaml in [plain_key(key) in _SECTIONS and isinstance(value, str)]
    ]
    return check(parse_document("\n".join(lines), "--config", study_schema(), numbered=False))


def _sources(default: Document, files: list[Document], typed: Document) -> dict[str, Document]:
    """Where each top-level key comes from. The command line changes a file's sections in place."""
    source = {key: document for document in [default, *files] for key in document.data}
    for key in typed.data:
        is_change = key in _SECTIONS and source[key] is not default
        source[key] = check(source[key].changed_by(typed)) if is_change else typed
    return source


def _resolve(
    places: Mapping[str, Entry],
    algorithms: Mapping[str, Entry],
    builtin: Mapping[str, Entry],
    shared: Mapping[str, Any],
) -> tuple[dict[str, Environment], dict[tuple[str, str], Arm]]:
    environments = {name: environment(entry, shared["gamma"]) for name, entry in places.items()}
    methods = {name: method(one, algorithms, builtin, shared) for name, one in algorithms.items()}
    runs_on = {name: _runs_on(entry, environments) for name, entry in algorithms.items()}
    for name, entry in places.items():
        if not any(name in names for names in runs_on.values()):
            raise InputError(f"{entry.place()}: no algorithm lists it in its `environments`")
    return environments, {
        (place.name, name): Arm(place.name, name, place.world, methods[name], shared["base_seed"])
        for place in environments.values()
        for name in algorithms
        if place.name in runs_on[name]
    }


def _runs_on(entry: Entry, environments: Mapping[str, Environment]) -> list[str]:
    names = entry.given.get("environments", list(environments))
    for name in names:
        if name not in environments:
            hint = suggest(name, environments)
            raise InputError(f"{entry.place('environments')}: no environment `{name}`; {hint}")
    return names


def _reference(document: Document | None, is_article: bool) -> Path:
    if document:
        return user_path(document.data["reference"])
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
