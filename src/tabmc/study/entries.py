"""Turn one entry of `environments` or `algorithms` into settings."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from tabmc.envs.maps import read_map
from tabmc.envs.settings import BUILTIN, GridSettings, GymnasiumSettings, WorldSettings
from tabmc.errors import InputError
from tabmc.methods import METHODS, Method
from tabmc.study.document import Document, Keys
from tabmc.study.model import Environment, Place
from tabmc.study.schema import suggest

_GRID_KEYS = {"slip", "step_reward", "goal_reward", "cliff_reward", "fall_ends"}
_WORLD_KEYS = {"builtin": _GRID_KEYS, "map": {*_GRID_KEYS, "legend"}, "gymnasium": {"options"}}
_PITFALLS = {
    "on-policy": ("none", "improve-in-loop", "global-counter", "listing"),
    "off-policy": ("none", "weight-before-test", "weight-before-update", "listing"),
}
_SHARED_KEYS = ("episodes", "epsilon", "behaviour_epsilon")
# An algorithm with such a name is hardly meant to be the default, plain on-policy.
_SUGGESTIVE_NAME = re.compile(
    r"off|sarsa|q-?learn|softmax|boltzmann|weighted|ordinary|importance|clip|repair"
    r"|exploring-?start|every-?visit|\b(q|td|is|wis|es)\d*\b"
)


@dataclass(frozen=True, eq=False)
class Entry:
    document: Document
    section: str
    name: str

    @property
    def given(self) -> dict[str, Any]:
        return self.document.data[self.section][self.name]

    @property
    def label(self) -> str:
        return self.given.get("label", self.name)

    def place(self, *inner: str) -> str:
        keys: Keys = (self.section, self.name, *inner)
        return self.document.place(keys)


def entries(document: Document, section: str) -> dict[str, Entry]:
    found = {name: Entry(document, section, name) for name in document.data.get(section, {})}
    # Some file systems ignore case, and a figure must tell its panels apart.
    for what, key in (("folder", lambda e: e.name.casefold()), ("label", lambda e: e.label)):
        first: dict[str, Entry] = {}
        for entry in found.values():
            if (other := first.setdefault(key(entry), entry)) is not entry:
                raise InputError(f"{entry.place()}: would share a {what} with `{other.name}`")
    return found


def environment(entry: Entry, gamma: float) -> Environment:
    states = entry.given.get("states", {})
    places: list[Place] = [
        (state[0], state[1]) if isinstance(state, list) else state
        for state in (states.values() if isinstance(states, dict) else states)
    ]
    labels = list(states) if isinstance(states, dict) else [""] * len(states)
    world = replace(_world(entry), gamma=entry.given.get("gamma", gamma))
    plotted = tuple(dict.fromkeys(zip(labels, places, strict=True)))
    return Environment(entry.name, entry.label, world, plotted, entry.place())


def _world(entry: Entry) -> WorldSettings:
    given = entry.given
    if entry.name.lower() in BUILTIN and not given.keys() & _WORLD_KEYS:
        given = given | {"builtin": entry.name.lower()}
    kinds = [kind for kind in _WORLD_KEYS if kind in given]
    if len(kinds) != 1:
        raise InputError(f"{entry.place()}: give exactly one of builtin, map and gymnasium")
    [kind] = kinds
    for key in given:
        if key not in {kind, "label", "gamma", "states", *_WORLD_KEYS[kind]}:
            raise InputError(f"{entry.place(key)}: does not apply to a `{kind}` environment")
    if "max_episode_steps" in given.get("options", {}):
        place = entry.place("options", "max_episode_steps")
        raise InputError(f"{place}: time limits are ignored; give an algorithm `max_steps`")
    if kind == "gymnasium":
        return GymnasiumSettings(given[kind], json.dumps(given.get("options", {}), sort_keys=True))
    changes = {key: given[key] for key in given.keys() & _GRID_KEYS}
    if kind == "builtin":
        return replace(BUILTIN[given[kind]], **changes)
    source = entry.document.origin((entry.section, entry.name, kind)).source
    path = Path(source).parent / user_path(given[kind])
    try:
        return GridSettings(read_map(path, given.get("legend", "")), **changes)
    except InputError as error:
        raise InputError(f"{entry.place(kind)}: {error}") from None


def user_path(text: str) -> Path:
    """Unlike `Path.expanduser`, this leaves ~name as it is where there is no such user."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def method(
    entry: Entry, own: Mapping[str, Entry], builtin: Mapping[str, Entry], shared: Mapping[str, Any]
) -> Method:
    """It may be like one of the study's `own` or a `builtin`. `shared` are the top-level keys."""
    given = _inherited(entry, own, builtin, seen=())
    name = given.pop("method")
    allowed = {field.name for field in fields(METHODS[name])}
    for key in given:
        if key not in allowed:
            owners = [m for m in METHODS if key in {field.name for field in fields(METHODS[m])}]
            raise InputError(
                f"{entry.place(key)}: not a setting of method {name}, only of {', '.join(owners)}"
            )
    if "pitfall" in given and given["pitfall"] not in _PITFALLS[name]:
        raise InputError(f"{entry.place('pitfall')}: {name} has {', '.join(_PITFALLS[name])}")
    for key in ("episodes", "clip"):
        if isinstance(given.get(key), str):  # such as 4x
            given[key] = int(given[key][:-1]) * shared[key]
    settings = {key: shared[key] for key in _SHARED_KEYS if key in allowed} | given
    return METHODS[name](**settings)


def _inherited(
    entry: Entry, own: Mapping[str, Entry], builtin: Mapping[str, Entry], seen: tuple[Entry, ...]
) -> dict[str, Any]:
    keys = {k: v for k, v in entry.given.items() if k not in ("label", "like", "environments")}
    spelled = re.sub(r"[_ ]", "-", entry.name.lower())
    if "like" not in entry.given:
        if "method" in keys:
            return keys
        if spelled not in builtin:
            return {"method": _implied_method(entry, spelled)} | keys
        return _inherited(builtin[spelled], own, builtin, seen) | keys
    like = entry.given["like"]
    known = {**builtin, **{name: other for name, other in own.items() if other is not entry}}
    if like not in known:
        raise InputError(f"{entry.place('like')}: no algorithm `{like}`; {suggest(like, known)}")
    if entry in seen:
        raise InputError(f"{entry.place('like')}: leads round in a circle")
    return _inherited(known[like], own, builtin, (*seen, entry)) | keys


def _implied_method(entry: Entry, spelled: str) -> str:
    """The method that the name spells, or else on-policy, unless the name hints at another."""
    for name in (spelled, f"{spelled}-policy"):
        if name in METHODS:
            return name
    if _SUGGESTIVE_NAME.search(spelled):
        raise InputError(f"{entry.place()}: say which `method` it has, or what it is `like`")
    return "on-policy"
