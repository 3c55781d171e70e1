"""Acting in an MDP: one step, and one episode."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from tabmc.arrays import Bools, Floats, Indices, Ints
from tabmc.learners.agent import choose
from tabmc.learners.compiler import jitable
from tabmc.mdp import MDP


class Dynamics(NamedTuple):
    """An MDP, laid out for sampling."""

    n_actions: int
    first_outcome: Indices  # of each pair, and one past the last
    probability: Floats
    next_state: Indices
    reward: Floats
    done: Bools
    start_states: Ints
    start_cumulative: Floats
    reachable_states: Ints
    taken: Ints  # how often each outcome has happened


def dynamics(mdp: MDP) -> Dynamics:
    start_states = np.flatnonzero(mdp.start)
    cumulative = np.cumsum(mdp.start[start_states])
    pairs = np.arange(mdp.n_states * mdp.n_actions + 1)
    return Dynamics(
        n_actions=mdp.n_actions,
        first_outcome=np.searchsorted(mdp.pair, pairs).astype(np.uint32),
        probability=mdp.probability,
        next_state=mdp.next_state.astype(np.uint32),
        reward=mdp.reward,
        done=mdp.done,
        start_states=start_states,
        start_cumulative=cumulative / cumulative[-1],
        reachable_states=np.flatnonzero(mdp.reachable),
        taken=np.zeros(len(mdp.pair), np.int64),
    )


class Trace(NamedTuple):
    """One episode. R[t] is the reward that followed A[t], and b[t] the probability A[t] had."""

    S: Indices
    A: Indices
    R: Floats
    b: Floats


def new_trace(max_steps: int) -> Trace:
    indices, amounts = np.empty((2, max_steps), np.uint32), np.empty((2, max_steps))
    return Trace(indices[0], indices[1], amounts[0], amounts[1])


@jitable
def begin(
    world: Dynamics, policy: Floats, epsilon: float, exploring_starts: bool, rng: Generator
) -> tuple[int, int, float]:
    """The first state and action, and the action's probability."""
    u = rng.random()
    if exploring_starts:
        s = world.reachable_states[int(u * len(world.reachable_states))]
    else:
        s = world.start_states[np.searchsorted(world.start_cumulative, u, side="right")]
    a, b = choose(policy, s, 1.0 if exploring_starts else epsilon, rng)
    return int(s), a, b


@jitable
def step(world: Dynamics, s: int, a: int, rng: Generator) -> tuple[int, float, bool]:
    """The next state, the reward, and whether the episode is over."""
    pair = s * world.n_actions + a
    outcome, last = world.first_outcome[pair], world.first_outcome[pair + 1] - 1
    if outcome < last:
        u = rng.random() - world.probability[outcome]
        while u >= 0 and outcome < last:
            outcome += 1
            u -= world.probability[outcome]
    world.taken[outcome] += 1
    return world.next_state[outcome], world.reward[outcome], world.done[outcome]


@jitable
def rollout(
    world: Dynamics,
    policy: Floats,
    epsilon: float,
    exploring_starts: bool,
    trace: Trace,
    rng: Generator,
) -> tuple[int, bool]:
    """Write an episode into `trace`. Returns its length, and whether it was cut off."""
    s, a, b = begin(world, policy, epsilon, exploring_starts, rng)
    for t in range(len(trace.S)):
        trace.S[t], trace.A[t], trace.b[t] = s, a, b
        s, trace.R[t], done = step(world, s, a, rng)
        if done:
            return t + 1, False
        a, b = choose(policy, s, epsilon, rng)
    return len(trace.S), True
