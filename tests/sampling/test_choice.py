from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx

from tabmc.sampling.choice import choose, new_policy


def policy_of(chances, n_actions=None):
    return new_policy(np.array([chances], float), np.array([n_actions or len(chances)]))


class Draws:
    def __init__(self, *draws):
        self.random = iter(draws).__next__


@pytest.mark.parametrize(
    ("chances", "n_actions", "epsilon", "expected"),
    [
        ([0, 0.5, 0.5, 0], 4, 0.0, [0, 0.5, 0.5, 0]),
        ([0, 0.5, 0.5, 0], 4, 0.2, [0.05, 0.45, 0.45, 0.05]),
        ([0.25] * 4, 4, 0.2, [0.25] * 4),
        ([0, 1, 0, 0], 4, 0.2, [0.05, 0.85, 0.05, 0.05]),
        ([0, 1, 0, 0], 2, 0.2, [0.1, 0.9, 0, 0]),
    ],
)
def test_recorded_probabilities_match_sampled_frequencies(chances, n_actions, epsilon, expected):
    policy, rng = policy_of(chances, n_actions), np.random.default_rng(0)
    drawn = [choose(policy, 0, epsilon, rng) for _ in range(20_000)]
    actions, recorded, without_epsilon = zip(*drawn, strict=True)
    assert_allclose(recorded, np.take(expected, actions))
    assert_allclose(without_epsilon, np.take(chances, actions))
    assert np.bincount(actions, minlength=4) / 20_000 == approx(expected, abs=0.014)  # 4 errors


def by_subtraction(shares, draws):
    for u in draws:
        for action, share in enumerate(shares):
            u -= share
            if u < 0:
                return action, share
    raise AssertionError


@settings(derandomize=True, deadline=None, max_examples=120)
@given(
    st.integers(1, 7),
    st.integers(0, 6),
    st.sampled_from([0, 1e-300, 1e-9, 1e-4, 0.1, 0.3, 1]) | st.floats(0, 1),
    st.booleans(),
)
def test_the_short_cuts_agree_with_subtraction_right_up_to_each_edge(width, sure, epsilon, alike):
    chances = np.full(width, 1 / width) if alike else np.eye(width)[sure % width]
    shares = [epsilon / width + (1 - epsilon) * chance for chance in chances]
    steps = [0, *(2.0**-bits for bits in range(2, 56))]
    near = {edge + d for edge in [0, *accumulate(shares)] for step in steps for d in (step, -step)}
    policy = policy_of(chances)
    for u in {round(u * 2**53) / 2**53 for u in near if 0 <= u < 1} - {1}:  # as generators give
        assert choose(policy, 0, epsilon, Draws(u, 0.4))[:2] == by_subtraction(shares, [u, 0.4])
