"""Read the transition table of a Gymnasium environment. Its time limit is ignored."""

import json
import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from tabmc.envs.maps import MAX_CELLS
from tabmc.envs.settings import GymnasiumSettings
from tabmc.envs.world import DIRECTIONS, World
from tabmc.errors import InputError
from tabmc.mdp import MDP, Outcome


def gymnasium_world(settings: GymnasiumSettings) -> World:
    env = _make(settings)
    if not (hasattr(env, "P") and hasattr(env, "initial_state_distrib")):
        raise InputError(
            f"{settings.id} has no transition table (P and initial_state_distrib), "
            "so it has no exact answer here"
        )
    if getattr(env, "fickle_passenger", False):
        raise InputError(
            f"{settings.id}: fickle_passenger changes step() but not the table P, "
            "so the exact answers would be wrong"
        )
    if len(env.P) > MAX_CELLS:
        raise InputError(f"{settings.id}: {len(env.P):,} states; the limit is {MAX_CELLS:,}")
    table = _table(env)
    if table != _table(_make(settings)):  # such as FrozenLake without a map
        raise InputError(
            f"{settings.id}: its table is drawn at random each time it is made, "
            "so no result could be repeated; fix it in the options, such as with desc"
        )
    mdp = MDP.from_outcomes(table, env.initial_state_distrib, settings.gamma)
    # The tables do not say which ending is success. Take the best-paid one.
    best_ending = mdp.reward[mdp.done & mdp.reachable[mdp.state]].max(initial=-np.inf)
    return _with_layout(replace(mdp, goal=mdp.done & (mdp.reward == best_ending)), env)


def _make(settings: GymnasiumSettings) -> Any:
    import gymnasium  # slow, and most studies never need it

    if ":" in settings.id:  # Gymnasium would import the module before the colon
        raise InputError(f"{settings.id}: only registered Gymnasium ids are read")
    try:
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(settings.id, **json.loads(settings.options)).unwrapped
    except Exception as error:  # an environment's constructor may raise anything
        raise InputError(f"{settings.id}: Gymnasium cannot make it: {error}") from None


def _table(env: Any) -> list[list[list[Outcome]]]:
    return [
        [[Outcome(*row) for row in env.P[state][action]] for action in range(len(env.P[state]))]
        for state in range(len(env.P))
    ]


def _with_layout(mdp: MDP, env: Any) -> World:
    """Add the map of the environments that are grids. Their actions come in different orders."""
    match type(env).__name__:
        case "FrozenLakeEnv":
            rows = (b"".join(row).decode() for row in env.desc)
            cells = tuple(row.replace("F", ".").replace("H", "C") for row in rows)
            # Where G cannot be reached, the best-paid ending is a hole.
            goal = mdp.done & (env.desc.ravel()[mdp.next_state] == b"G")
            return World(replace(mdp, goal=goal), cells, ("left", "down", "right", "up"))
        case "CliffWalkingEnv":
            kind = np.where(mdp.reachable, ".", "C")
            kind[mdp.start > 0] = "S"
            kind[mdp.next_state[mdp.goal]] = "G"
            cells = tuple("".join(row) for row in kind.reshape(env.shape))
            return World(mdp, cells, tuple(DIRECTIONS))
    return World(mdp)
