"""Drawing an action from the ε-soft form of a policy.

The actions share out [0, 1) in their order, and a uniform draw lands in one of the shares.
A state's actions are numbered from 0 with no gaps, so one that does not exist never comes up.
"""

from typing import Any, NamedTuple

import numpy as np

from tabmc.core.arrays import Floats, Indices
from tabmc.sampling.compiler import jitable
from tabmc.sampling.generator import BITS, Stream, random, random_bits
from tabmc.sampling.hints import rarely

UNSURE, ALL_ALIKE = 2**32 - 1, 2**32 - 2
_index: Any = np.uint32  # see `Indices`

# The short cuts count in ticks, of which the smallest share has 2¹⁶. Within 8 ticks of a share's
# edge rounding might decide, so they give up, and likewise if the shares are tiny.
_TICKS, _MARGIN, _SMALLEST_SHARE = 2**16, 8, 2e-5


class Policy(NamedTuple):
    chances: Floats
    n_actions: Indices  # in each state
    sure: Indices  # in a state that has every action: the one it takes, ALL_ALIKE, or else UNSURE


def new_policy(chances: Floats, n_actions: Indices) -> Policy:
    width = chances.shape[1]
    is_sure = (chances.max(axis=1) == 1) & (np.count_nonzero(chances, axis=1) == 1)
    cases = n_actions < width, is_sure, (chances == 1 / width).all(axis=1)
    sure = np.select(cases, [UNSURE, chances.argmax(axis=1), ALL_ALIKE], UNSURE)
    return Policy(np.array(chances, float, order="C"), n_actions, sure.astype(np.uint32))


@jitable
def choose(policy: Policy, s: int, epsilon: float, rng: Stream) -> tuple[int, float, float]:
    """An action, the probability that it had, and the one that it has without ε."""
    bits, sure, width = random_bits(rng), policy.sure[s], policy.chances.shape[1]

    # Short cuts to where the loop below would end. Each share is ε / width, and the sure
    # action's is 1 − ε more.
    explore = epsilon / width
    tick, more = _ticks(bits, explore), int((1 - epsilon) * _ticks_in_all(explore))
    into = tick - int(sure) * _TICKS
    if _MARGIN <= into < _TICKS + more - _MARGIN:
        return sure, explore + (1 - epsilon), 1.0
    even, chance = tick - more * (into >= _MARGIN), 0.0  # as if no share were larger
    if rarely(sure >= ALL_ALIKE):
        even, chance = _ticks(bits, 1 / width) * (sure == ALL_ALIKE), 1 / width
    if not rarely((even + _MARGIN) % _TICKS < 2 * _MARGIN):
        return _index(even // _TICKS), explore + (1 - epsilon) * chance, chance
    if epsilon == 0 and sure < ALL_ALIKE:
        return sure, 1.0, 1.0

    u, explore = bits / 2.0**BITS, epsilon / policy.n_actions[s]
    while True:
        for a in range(policy.n_actions[s]):
            probability = explore + (1 - epsilon) * policy.chances[s, a]
            u -= probability
            if u < 0:
                return _index(a), probability, policy.chances[s, a]
        u = random(rng)  # rounding left the probabilities just short of 1


@jitable
def _ticks_in_all(share: float) -> float:
    return _TICKS / share if share > _SMALLEST_SHARE else 0.0


@jitable
def _ticks(bits: int, share: float) -> int:
    """Where a draw lands. 31 of its bits tell that to within two ticks."""
    return (bits >> BITS - 31) * int(_ticks_in_all(share)) >> 31
