"""Turn a map into an MDP."""

import numpy as np

from tabmc.arrays import Ints
from tabmc.envs.settings import GridSettings
from tabmc.envs.world import DIRECTIONS, World
from tabmc.errors import InputError
from tabmc.mdp import MDP

MAX_OUTCOMES = 10_000_000


def grid_world(settings: GridSettings) -> World:
    kind = np.array([list(row) for row in settings.cells]).ravel()
    start = (kind == "S") / (kind == "S").sum()
    n_actions = len(DIRECTIONS)

    # Each action goes ahead, or slips a quarter turn either way.
    turn_chances = np.array([1 - settings.slip, settings.slip / 2, settings.slip / 2])
    pair, turn = np.nonzero(np.tile(turn_chances, (len(kind) * n_actions, 1)))
    state, action = np.divmod(pair, n_actions)
    entered = _neighbours(settings)[state, (action + np.array([0, 1, -1])[turn]) % n_actions]

    # Nobody acts in a goal, cliff or wall. Their states end at once, with nothing.
    idle = ~np.isin(kind[state], ["S", "."])
    entered = np.where(idle, state, entered)
    goal, fall = ~idle & (kind[entered] == "G"), ~idle & (kind[entered] == "C")
    reward = np.select(
        [idle, goal, fall], [0, settings.goal_reward, settings.cliff_reward], settings.step_reward
    )

    # A fall that does not end the episode becomes one outcome for each start.
    restart = fall & (not settings.fall_ends)
    starts = np.flatnonzero(start)
    copies = np.where(restart, len(starts), 1)
    if copies.sum() > MAX_OUTCOMES:
        raise InputError(f"so many starts and cliff edges give over {MAX_OUTCOMES:,} outcomes")
    each = np.repeat(np.arange(len(pair)), copies)
    next_state = entered[each]
    next_state[restart[each]] = np.tile(starts, restart.sum())

    mdp = MDP(
        n_actions=n_actions,
        pair=pair[each],
        probability=(turn_chances[turn] / copies)[each],
        next_state=next_state,
        entered=entered[each],
        reward=reward[each].astype(float),
        done=(idle | goal | (fall & ~restart))[each],
        goal=goal[each],
        start=start,
        gamma=settings.gamma,
    )
    return World(mdp, settings.cells, tuple(DIRECTIONS))


def _neighbours(settings: GridSettings) -> Ints:
    """Where each direction leads from each cell. The border and walls block."""
    is_open = np.array([list(row) for row in settings.cells]) != "#"
    height, width = is_open.shape
    row, column = np.indices(is_open.shape)
    targets = []
    for down, right in DIRECTIONS.values():
        to = (row + down).clip(0, height - 1), (column + right).clip(0, width - 1)
        targets.append(np.where(is_open[to], to[0] * width + to[1], row * width + column).ravel())
    return np.column_stack(targets)
