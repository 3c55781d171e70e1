"""What a Markov chain gathers until it exits, even if it exits very rarely.

A softmax policy can leave a loop with probability 10⁻⁸⁰. Then 1 − P rounds to zero, and an
ordinary solve returns noise of either sign, or finds the matrix singular.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from tabmc.arrays import Floats

# An ordinary solve has a relative error of about 10⁻¹⁶ times the mean number of steps.
_ACCURATE_STEPS = 1e8
_USABLE_STEPS = 1e12
_MAX_DENSE_STATES = 2500


def total_until_exit(moves: sparse.csr_array, exits: Floats, gains: Floats) -> Floats:
    """Solve x = gains + moves · x, where `exits` is what each row of `moves` lacks of 1.

    Every state must lead to an exit. NaN where that takes over 10¹² steps, in a connected
    part that is too large for the careful method.
    """
    totals, steps = _by_factorising(moves, gains)
    totals[~((steps > 0) & (steps < _USABLE_STEPS))] = np.nan
    doubtful = ~((steps > 0) & (steps < _ACCURATE_STEPS))
    if doubtful.any():
        _, part = connected_components(moves, directed=False)
        for label in np.unique(part[doubtful]):
            states = np.flatnonzero(part == label)
            if len(states) <= _MAX_DENSE_STATES:
                block = moves[states][:, states].toarray()
                totals[states] = _by_eliminating(block, exits[states], gains[states])
    return totals


def _by_factorising(moves: sparse.csr_array, gains: Floats) -> Floats:
    """The totals, and the mean numbers of steps, which say how far to trust them."""
    identity = sparse.eye_array(len(gains))
    try:
        factors = splu((identity - moves).tocsc())
    except RuntimeError:  # singular: the nudge shows the states to blame, and spares the others
        factors = splu(((1 + 1e-14) * identity - moves).tocsc())
    return factors.solve(np.column_stack([gains, np.ones(len(gains))])).T


def _by_eliminating(moves: Floats, exits: Floats, gains: Floats) -> Floats:
    """Gaussian elimination that never subtracts (Grassmann, Taksar & Heyman, 1985)."""
    n = len(gains)
    rows = np.column_stack([moves, exits, gains])
    with np.errstate(over="ignore", invalid="ignore"):  # a total may exceed any float
        for k in range(n):
            leaves = rows[k, k + 1 : -1].sum()  # 1 − P(k → k), as the sum of all else
            rows[k, k + 1 :] /= max(leaves, np.finfo(float).tiny)
            sources = k + 1 + np.flatnonzero(rows[k + 1 :, k])
            rows[sources, k + 1 :] += rows[sources, k, None] * rows[k, k + 1 :]
        totals = rows[:, -1]
        for k in reversed(range(n)):
            targets = k + 1 + np.flatnonzero(rows[k, k + 1 : n])
            totals[k] += (rows[k, targets] * totals[targets]).sum()
    return totals
