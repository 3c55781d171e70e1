"""What a learner knows, and how it turns that into a greedy policy."""

from typing import NamedTuple

import numpy as np

from tabmc.core.arrays import Floats, Indices, Ints
from tabmc.learners.method import Options
from tabmc.sampling.choice import ALL_ALIKE, UNSURE, Policy, new_policy
from tabmc.sampling.compiler import jitable
from tabmc.sampling.hints import out_of_line, rarely


class Agent(NamedTuple):
    Q: Floats  # −∞ beyond a state's last action
    policy: Floats  # π
    sure: Indices  # as in a Policy
    behaviour: Policy  # what it acts on, apart from ε: the same arrays as those two, unless fixed
    best: Indices  # each state's action of the highest value; the first, if several tie
    rival: Floats  # while the best action's value is above this, π need not change
    N: Floats  # returns averaged so far, for each pair
    C: Floats  # weight gathered so far, for each pair, as the two parts of a Wide
    first_seen: Ints  # scratch space: when each pair first came up in the episode


def new_agent(q: Floats, chances: Floats, follows_q: bool = True) -> Agent:
    n_actions = (q != -np.inf).sum(axis=1).astype(np.uint32)
    target = new_policy(chances, n_actions)
    return Agent(
        Q=q,
        policy=target.chances,
        sure=target.sure,
        behaviour=target if follows_q else new_policy(chances, n_actions),
        best=q.argmax(axis=1).astype(np.uint32),
        rival=np.full(len(q), np.inf),
        N=np.zeros(q.shape),
        C=np.zeros((*q.shape, 2)),
        first_seen=np.zeros(q.shape, np.int64),
    )


@jitable
def improve(agent: Agent, s: int, a: int, options: Options) -> None:
    """π(s) ← argmax Q(s, ·), after a change to Q(s, a). Most changes leave π as it is."""
    if a != agent.best[s]:
        agent.rival[s] = max(agent.rival[s], agent.Q[s, a])
    if rarely(agent.Q[s, agent.best[s]] <= agent.rival[s]):
        n_actions = agent.behaviour.n_actions[s]
        found = _make_greedy(agent.Q[s], agent.policy[s], n_actions, options.even_ties)
        agent.best[s], agent.rival[s], agent.sure[s] = found


@jitable
def _make_greedy(q: Floats, policy: Floats, n: int, even_ties: bool) -> tuple[int, float, int]:
    """Fill in the policy of a state with `n` actions. Returns its `best`, `rival` and `sure`."""
    out_of_line()
    best, top, rival, tied = 0, q[0], -np.inf, 1
    for a in range(1, n):
        rival = max(rival, min(top, q[a]))
        tied += even_ties and q[a] == top
        if q[a] > top:
            best, top, tied = a, q[a], 1
    for a in range(n):
        policy[a] = 1 / tied if a == best or (tied > 1 and q[a] == top) else 0.0
    if tied > 1:
        return best, np.inf, ALL_ALIKE if tied == len(q) else UNSURE
    return best, rival, best if n == len(q) else UNSURE
