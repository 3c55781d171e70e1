"""Read the transition table of a Gymnasium environment. Its time limit is ignored."""

import inspect
import json
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import numpy as np

from tabmc.core.arrays import Floats
from tabmc.core.mdp import MDP, Outcome
from tabmc.core.settings import as_typed, readers
from tabmc.errors import InputError, blamed_on
from tabmc.worlds.kinds import KINDS, Kind, is_file
from tabmc.worlds.maps import MAX_CELLS
from tabmc.worlds.world import DIRECTIONS, World, WorldSettings, with_goals

_ID = re.compile(r"[\w.]+:[\w/.-]+|([\w-]+/)?[\w-]+-v\d+")
_START_NAMES = ("initial_state_distrib", "isd", "initial_state_distribution")
_RESETS = 100
# Wrappers that leave states, actions and rewards as they are.
_HARMLESS = """TimeLimit OrderEnforcing PassiveEnvChecker RecordEpisodeStatistics RecordVideo
    RenderCollection HumanRendering Monitor""".split()  # noqa: SIM905


def _as_json(options: Any) -> str:
    if not isinstance(options, Mapping):
        raise ValueError("must be a set of `key: value` pairs")
    if "max_episode_steps" in options:
        raise ValueError("max_episode_steps: time limits are ignored; give a learner `max_steps`")
    try:
        return json.dumps(as_typed(options), sort_keys=True)
    except TypeError:
        raise ValueError("each must be a number, text, a flag or a list of those") from None


@dataclass(frozen=True)
class GymnasiumSettings(WorldSettings):
    id: Any
    options: Annotated[str, _as_json] = "{}"  # keyword arguments of `gymnasium.make`

    def build(self) -> World:
        env = self._make()
        arguments = inspect.signature(type(env.unwrapped)).parameters
        for key, value in json.loads(self.options).items():
            is_flag = key in arguments and isinstance(arguments[key].default, bool)
            if is_flag and value not in (False, True):  # any word would count as true
                raise InputError(f"{self.id}: {key} must be true or false (found {value!r:.60})")
        world = _read(env, self.id, self.gamma, self.start)
        if _table(env.unwrapped, self.id) != _table(self._make().unwrapped, self.id):
            raise InputError(  # such as FrozenLake without a map
                f"{self.id}: its table is drawn at random each time it is made, "
                "so no result could be repeated; fix it in the options, such as with desc"
            )
        return world

    def _make(self) -> Any:
        import gymnasium  # slow, and most studies never need it

        try:
            with warnings.catch_warnings(action="ignore"):
                return gymnasium.make(self.id, **json.loads(self.options))
        except Exception as error:  # an environment's constructor may raise anything
            raise InputError(f"{self.id}: Gymnasium cannot make it: {error}") from None


@dataclass(frozen=True)
class _Made(WorldSettings):
    """An environment that the caller made. Its table is read at once, since it may change."""

    world: World = field(repr=False)

    def build(self) -> World:
        return self.world


def _describe(source: Any, **keys: Any) -> WorldSettings:
    if isinstance(source, str):
        return GymnasiumSettings(source, **keys)
    if "options" in keys:
        raise InputError("options: this environment is already made; give them to gymnasium.make")
    name = type(getattr(source, "unwrapped", source)).__name__
    return _Made(_read(source, name, keys.get("gamma", 1.0), keys.get("start")), **keys)


def _read(wrapped: Any, name: str, gamma: float, start: str | None = None) -> World:
    env = getattr(wrapped, "unwrapped", wrapped)
    table, layer = _table(env, name), wrapped
    while layer is not env:
        if (wrapper := type(layer).__name__) not in _HARMLESS:
            raise InputError(
                f"{name}: {wrapper} may change the steps but not the table P; "
                "give env.unwrapped if the table is what you mean"
            )
        layer = getattr(layer, "env", env)
    with blamed_on(name):
        mdp = with_goals(MDP.from_outcomes(table, _start(env, len(table), start), gamma))
    world = World(mdp, range(mdp.n_states), range(mdp.n_actions))
    if limit := getattr(getattr(wrapped, "spec", None), "max_episode_steps", None):
        note = f"Its time limit of {limit:,} steps is ignored: values are for unlimited episodes."
        world = replace(world, notes=(note,))
    return _with_map(world, env)


def _table(env: Any, name: str) -> list[list[list[Outcome]]]:
    if not hasattr(env, "P"):
        hint = "; `blackjack` is built in" if type(env).__name__ == "BlackjackEnv" else ""
        raise InputError(f"{name} has no transition table (P), so it has no exact answer{hint}")
    if getattr(env, "fickle_passenger", False):
        raise InputError(
            f"{name}: fickle_passenger changes step() but not the table P, "
            "so the exact answers would be wrong"
        )
    if len(env.P) > MAX_CELLS:
        raise InputError(f"{name}: {len(env.P):,} states; the limit is {MAX_CELLS:,}")
    try:
        states = (env.P[state] for state in range(len(env.P)))
        by_action = [dict(row if isinstance(row, Mapping) else enumerate(row)) for row in states]
        actions = range(1 + max(max(row, default=0) for row in by_action))
        return [
            [[Outcome(*map(float, one[:4])) for one in row.get(a, ())] for a in actions]  # type: ignore[arg-type]
            for row in by_action
        ]
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"{name}: P[state][action] must list (probability, next state, reward, done), "
            "with states and actions numbered from 0"
        ) from None


def _start(env: Any, n_states: int, chosen: str | None) -> Floats:
    for name in _START_NAMES:
        if hasattr(env, name):
            return np.array(getattr(env, name), float)
    if chosen is not None:  # it will take the place of this
        return np.full(n_states, 1 / n_states)
    reset = getattr(env, "reset", None)
    is_seeded = reset and "seed" in inspect.signature(reset).parameters  # not before Gym 0.22
    first = [reset(seed=n) if is_seeded else reset() for n in range(_RESETS)] if reset else []
    starts = {int(state[0] if isinstance(state, tuple) else state) for state in first}
    if len(starts) != 1:
        raise InputError("no single start, and no `initial_state_distrib` or `isd` to say which")
    return (np.arange(n_states) == starts.pop()).astype(float)


def _with_map(world: World, env: Any) -> World:
    """For the environments that are grids. Their actions come in different orders."""
    mdp = world.mdp
    match type(env).__name__, type(env).__module__.partition(".")[0]:
        case "FrozenLakeEnv", "gymnasium":
            rows = (b"".join(row).decode() for row in env.desc)
            cells = tuple(row.replace("F", ".").replace("H", "C") for row in rows)
            # Where G cannot be reached, the best-paid ending is a hole.
            mdp = replace(mdp, goal=mdp.done & (env.desc.ravel()[mdp.next_state] == b"G"))
            return replace(world, mdp=mdp, cells=cells, directions=("left", "down", "right", "up"))
        case "CliffWalkingEnv", "gymnasium":
            kind = np.where(mdp.reachable, ".", "C")
            kind[mdp.start > 0] = "S"
            kind[mdp.next_state[mdp.goal]] = "G"
            cells = tuple("".join(row) for row in kind.reshape(env.shape))
            return replace(world, cells=cells, directions=tuple(DIRECTIONS))
    return world


def _recognises(source: Any) -> bool:
    if isinstance(source, str):
        return bool(_ID.fullmatch(source)) and not is_file(source)
    return hasattr(source, "unwrapped") or (hasattr(source, "P") and not hasattr(source, "columns"))


KINDS.add("gymnasium", Kind(_describe, readers(GymnasiumSettings), _recognises))
