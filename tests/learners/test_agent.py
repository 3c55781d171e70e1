import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from pytest import approx

from tabmc.learners.agent import Options, choose, improve, new_agent
from tabmc.policies import first_greedy, greedy, softmax


@pytest.mark.parametrize(
    ("epsilon", "expected"), [(0.0, [0, 0.5, 0.5, 0]), (0.2, [0.05, 0.45, 0.45, 0.05])]
)
def test_among_tied_actions_recorded_probabilities_match_sampled_frequencies(epsilon, expected):
    policy, rng = greedy(np.array([[0.0, 1.0, 1.0, -1.0]])), np.random.default_rng(0)
    actions, recorded = zip(*(choose(policy, 0, epsilon, rng) for _ in range(20_000)), strict=True)
    assert_allclose(recorded, np.take(expected, actions))
    assert np.bincount(actions, minlength=4) / 20_000 == approx(expected, abs=0.014)  # 4 errors


@settings(derandomize=True, deadline=None, max_examples=40)
@given(arrays(float, (1, 4), elements=st.sampled_from([-1e4, -1.0, 0.0, 0.5, 1e4])))
def test_the_loops_improve_a_policy_just_as_the_array_functions_do(q):
    for options, expected in [
        (Options(), greedy(q)),
        (Options(even_ties=False), first_greedy(q)),
        (Options(temperature=0.5), softmax(q, 0.5)),
    ]:
        agent = new_agent(q, np.full(q.shape, np.nan))
        improve(agent, 0, options)
        assert_allclose(agent.policy, expected)
