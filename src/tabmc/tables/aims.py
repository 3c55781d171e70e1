"""What a learner's Q estimates, and the exact values that it should come to."""

from functools import lru_cache

import numpy as np
from scipy.special import entr

from tabmc.arrays import Floats, Ints
from tabmc.errors import NoFiniteValue
from tabmc.exact.control import solve, solve_softmax
from tabmc.learners.recipes import behaviour_policy, epsilon_at, is_off_policy, policy_on
from tabmc.mdp import MDP
from tabmc.methods import Method, Softmax


def evaluated_policy(method: Method, q: Floats, episodes: Ints) -> Floats:
    """The policy whose action values `q` is meant to hold."""
    return policy_on(method, q) if is_off_policy(method) else behaviour_policy(method, q, episodes)


def learned_values(method: Method, q: Floats, episodes: Ints) -> Floats:
    """V(s) = Σ π(a|s) Q(s, a), plus τ × entropy for softmax."""
    policy = evaluated_policy(method, q, episodes)
    bonus = method.temperature * entr(policy) if isinstance(method, Softmax) else 0
    return (policy * q + bonus).sum(axis=-1)


def aimed_values(mdp: MDP, method: Method, episodes: Ints) -> Floats:
    """V* for an off-policy learner; otherwise the best that its exploring then allows."""
    epsilons = epsilon_at(method, episodes) * (not is_off_policy(method))
    temperature = method.temperature if isinstance(method, Softmax) else 0.0
    return np.array([_best_values(mdp, epsilon, temperature) for epsilon in epsilons])


@lru_cache(maxsize=32)
def _best_values(mdp: MDP, epsilon: float, temperature: float) -> Floats:
    try:
        return (solve_softmax(mdp, temperature) if temperature else solve(mdp, epsilon)).v
    except NoFiniteValue:
        return np.full(mdp.n_states, np.nan)
