"""Policies are arrays of probabilities whose last two axes are state and action."""

import numpy as np
from scipy.special import softmax as _softmax

from tabmc.arrays import Floats

# Solved values that differ by less than this share of their size differ by rounding alone.
ROUNDING = 1e-9


def greedy(q: Floats, tolerance: float = 0.0) -> Floats:
    """Split each state's probability evenly among its best actions."""
    q = _comparable(q)
    top = q.max(axis=-1, keepdims=True)
    best = q >= top - tolerance * (1 + np.abs(top))
    return best / best.sum(axis=-1, keepdims=True)


def first_greedy(q: Floats) -> Floats:
    """Always take the best action with the lowest index, as `argmax` does."""
    return np.eye(q.shape[-1])[_comparable(q).argmax(axis=-1)]


def soften(policy: Floats, epsilon: float | Floats) -> Floats:
    """Follow `policy`, but with probability ε act uniformly at random."""
    return epsilon / policy.shape[-1] + (1 - epsilon) * policy


def softmax(q: Floats, temperature: float) -> Floats:
    """π(a|s) ∝ exp(Q(s, a) / τ)."""
    return _softmax(q / temperature, axis=-1)


def uniform(shape: tuple[int, int]) -> Floats:
    return np.full(shape, 1 / shape[1])


def _comparable(q: Floats) -> Floats:
    """Finite numbers in the same order, with an action that has no value (NaN) as the worst."""
    huge = np.finfo(float).max / 2
    return np.nan_to_num(q, nan=-huge, neginf=-huge, posinf=huge)
