"""What a learner knows, and how it turns that into actions."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from tabmc.arrays import Floats, Indices, Ints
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
    leader: Indices  # each state's first best action, when π was last made
    N: Floats  # returns averaged so far, for each pair
    C: Floats  # weight gathered so far, for each pair, as the two parts of a Wide
    first_seen: Ints  # scratch space: when each pair first came up in the episode


def new_agent(q: Floats, policy: Floats, fixed_behaviour: bool = False) -> Agent:
    return Agent(
        Q=q,
        policy=policy,
        behaviour=policy.copy() if fixed_behaviour else policy,
        leader=policy.argmax(axis=1).astype(np.uint32),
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
def improve(agent: Agent, s: int, options: Options) -> None:
    """π(s) ← argmax Q(s, ·), or its softmax."""
    if options.temperature == 0 and _keeps_its_lead(agent, s):
        return
    Q, policy = agent.Q, agent.policy
    agent.leader[s] = best = Q[s].argmax()
    total = 0.0
    for a in range(Q.shape[1]):
        if options.temperature > 0:
            policy[s, a] = math.exp((Q[s, a] - Q[s, best]) / options.temperature)
        else:
            policy[s, a] = a == best or (options.even_ties and Q[s, a] == Q[s, best])
        total += policy[s, a]
    for a in range(Q.shape[1]):
        policy[s, a] /= total


@jitable
def _keeps_its_lead(agent: Agent, s: int) -> bool:
    """Whether π(s) is one action that still beats all others, as it is after most updates."""
    Q, leader, at_the_top = agent.Q, agent.leader[s], 0
    for a in range(Q.shape[1]):
        at_the_top += Q[s, a] >= Q[s, leader]
    return at_the_top == 1 and agent.policy[s, leader] == 1
