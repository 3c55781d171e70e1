"""Train one learner, and keep what happened at a fixed number of checkpoints."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from tabmc.arrays import Ints
from tabmc.errors import InputError
from tabmc.learners import recipes
from tabmc.learners.agent import new_agent
from tabmc.learners.recorder import new_recorder
from tabmc.learners.rollout import dynamics, new_trace
from tabmc.mdp import MDP
from tabmc.methods import Method
from tabmc.runs import Run

CHECKPOINTS = 30
_STEPS_PER_CALL = 20_000_000  # a compiled call cannot be interrupted, so keep it under a second
_EPISODES_PER_CALL = 20_000


def checkpoints(episodes: int) -> Ints:
    """Episode counts that grow as squares, because most of the change comes early."""
    squares = np.arange(CHECKPOINTS + 1) ** 2
    return np.unique(-(-episodes * squares // squares[-1]))


def train(
    mdp: MDP, method: Method, rng: Generator, between_calls: Callable[[], None] = lambda: None
) -> Run:
    """Run `method` on `mdp`. To stop it early, raise from `between_calls`."""
    loop, options = recipes.loop_for(method), recipes.options_for(method, mdp.gamma)
    world, trace, recorder = dynamics(mdp), new_trace(method.max_steps), new_recorder()
    q = np.full(mdp.shape, method.initial_q, float)
    agent = new_agent(q, recipes.policy_on(method, q), recipes.has_fixed_behaviour(method))
    per_call = min(max(_STEPS_PER_CALL // method.max_steps, 1), _EPISODES_PER_CALL)

    marks = checkpoints(method.episodes)
    watched = (q, world.taken, recorder.truncated, recorder.weight_sums)
    history = [np.repeat(array[None], len(marks), axis=0) for array in watched]
    for checkpoint, (first, last) in enumerate(pairwise(marks.tolist()), 1):
        for episode in range(first, last, per_call):
            between_calls()
            epsilons = recipes.epsilon_at(method, np.arange(episode, min(episode + per_call, last)))
            loop(world, agent, epsilons, options, trace, recorder, rng)
            if not np.isfinite(q).all():
                raise InputError("the values overflowed; use `weighting: weighted`, or a `clip`")
        for kept, array in zip(history, watched, strict=True):
            kept[checkpoint] = array
        recorder.weight_sums[:] = 0

    qs, taken, truncated, weight_sums = history
    return Run(
        episodes=marks,
        q=qs,
        visits=mdp.visits(taken).astype(np.int64),
        steps=taken.sum(axis=1),
        truncated=truncated[:, 0],
        goals=taken[:, mdp.goal].sum(axis=1),
        reward=(taken * mdp.reward).sum(axis=1),
        weight_sums=weight_sums,
        weight_histogram=recorder.weight_histogram,
    )
