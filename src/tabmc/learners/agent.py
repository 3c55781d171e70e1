"""What a learner knows, and how it turns that into actions."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from tabmc.arrays import Floats, Ints
from tabmc.learners.compiler import jitable


class Options(NamedTuple):
    """A method's settings, as the numbers and flags that the compiled loops read."""

    gamma: float = 1.0
    exploring_starts: bool = False
    even_ties: bool = True
    drop_cut_off: bool = False
    min_step_size: float = 0.0
    every_visit: bool = False
    temperature: float = 0.0
    weighted: bool = True
    cap: float = math.inf
    step_size: float = 0.0
    behaviour_epsilon: float = 0.0


class Agent(NamedTuple):
    Q: Floats
    policy: Floats  # π: greedy on Q, or softmax at a temperature above zero
    behaviour: Floats  # what it acts on, apart from ε: the same array as `policy`, unless fixed
    N: Floats  # returns averaged so far, for each pair
    C: Floats  # weight gathered so far, for each pair, as the two parts of a Wide
    first_seen: Ints  # scratch space: when each pair first came up in the episode


def new_agent(q: Floats, policy: Floats, fixed_behaviour: bool = False) -> Agent:
    return Agent(
        Q=q,
        policy=policy,
        behaviour=policy.copy() if fixed_behaviour else policy,
        N=np.zeros(q.shape),
        C=np.zeros((*q.shape, 2)),
        first_seen=np.zeros(q.shape, np.int64),
    )


@jitable
def choose(policy: Floats, s: int, epsilon: float, rng: Generator) -> tuple[int, float]:
    """Draw an action from the ε-soft form of `policy`, and give the probability it had."""
    n_actions = policy.shape[1]
    while True:  # again, in case rounding left the probabilities just short of 1
        u = rng.random()
        for a in range(n_actions):
            probability = epsilon / n_actions + (1 - epsilon) * policy[s, a]
            u -= probability
            if u < 0:
                return a, probability


@jitable
def best_value(Q: Floats, s: int) -> float:
    best = Q[s, 0]
    for a in range(1, Q.shape[1]):
        best = max(best, Q[s, a])
    return best


@jitable
def improve(agent: Agent, s: int, options: Options) -> None:
    """π(s) ← argmax Q(s, ·), or its softmax."""
    Q, policy = agent.Q, agent.policy
    best, total = best_value(Q, s), 0.0
    if options.temperature > 0:
        for a in range(Q.shape[1]):
            policy[s, a] = math.exp((Q[s, a] - best) / options.temperature)
            total += policy[s, a]
    else:
        chosen = 0
        for a in range(Q.shape[1]):
            is_chosen = (Q[s, a] == best) & (options.even_ties | (chosen == 0))
            if policy[s, a] != is_chosen:  # seldom, so the processor need not wait for the new Q
                policy[s, a] = is_chosen
            chosen += is_chosen
        if chosen == 1:
            return
        total = chosen
    for a in range(Q.shape[1]):
        policy[s, a] /= total
