"""The states whose values are plotted, and whether an environment can be studied at all."""

import numpy as np

from tabmc.arrays import Floats
from tabmc.envs.build import build_world
from tabmc.envs.world import World
from tabmc.errors import InputError
from tabmc.exact.control import solve
from tabmc.exact.values import on_route
from tabmc.mdp import distances
from tabmc.study.model import Environment, Place

MAX_STATES = 50_000  # a run keeps Q at every checkpoint, which here makes 60 MB


def check_environment(environment: Environment) -> None:
    try:
        world = build_world(environment.world)
        if world.mdp.n_states > MAX_STATES:
            raise InputError(f"{world.mdp.n_states:,} states; a study's limit is {MAX_STATES:,}")
        solve(world.mdp)
        plotted_states(world, environment.states)
    except InputError as error:
        raise InputError(f"{environment.origin}: {error}") from None


def plotted_states(world: World, chosen: tuple[tuple[str, Place], ...]) -> dict[str, Floats]:
    """Each label's distribution over states. The default is the start and three more on the way."""
    if world.cells and [(label, type(place)) for label, place in chosen] == [("", int)] * 2:
        pair = [place for _, place in chosen]
        raise InputError(
            f"states: {pair} may be one cell or two states; for a cell, write [{pair}]"
        )
    if chosen:
        states = [(label, _state(world, place)) for label, place in chosen]
        return {_label(world, label, s): world.mdp.starting_at(s).start for label, s in states}
    mdp, policy = world.mdp, solve(world.mdp).policy
    route = np.flatnonzero(on_route(mdp, policy) & (mdp.start == 0))
    steps = distances(mdp.moves(mdp.chances(policy)), mdp.start > 0)
    thirds = np.array_split(route[np.argsort(steps[route], kind="stable")], 3)
    ahead = [int(third[-1]) for third in thirds if len(third)]
    return {"Start": mdp.start} | {_label(world, "", s): mdp.starting_at(s).start for s in ahead}


def _state(world: World, place: Place) -> int:
    if isinstance(place, int):
        state, exists = place, place < world.mdp.n_states
    elif world.cells:
        state = world.state(*place)
        exists = place[0] < len(world.cells) and place[1] < len(world.cells[0])
    else:
        raise InputError(f"states: {list(place)}: this world is no grid, so give a state's number")
    if not exists:
        raise InputError(f"states: {place} is outside the world; counting starts at 0")
    if not world.mdp.reachable[state]:
        raise InputError(f"states: no agent ever acts in {place}, so it has no value to learn")
    return state


def _label(world: World, label: str, state: int) -> str:
    if world.cells:
        return f"{label or 'Cell'} {world.cell(state)}"
    return f"{label} (state {state})" if label else f"State {state}"
