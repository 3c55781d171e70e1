from fractions import Fraction
from functools import reduce
from math import prod

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tabmc.learners.wide import Wide, add_to, as_float, clipped, times

FACTORS = st.lists(st.sampled_from([1e-70, 0.3, 4.0, 1e70]), max_size=12)


def product(factors):
    return reduce(times, factors, Wide(1.0))


def test_a_product_comes_back_exactly_from_beyond_the_range_of_floats():
    assert as_float(product([4.0] * 5000 + [0.25] * 4999)) == 4
    assert as_float(product([0.25] * 5000 + [4.0] * 4999)) == 0.25


def test_a_cap_applies_to_the_whole_number_and_not_to_its_digits():
    assert as_float(clipped(product([2.0] * 257), 10)) == 10
    assert as_float(clipped(product([0.5] * 257), 10)) == 0.5**257


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(FACTORS, min_size=1, max_size=5))
def test_each_weights_share_of_the_total_agrees_with_exact_fractions(weights):
    total, exact_total = np.zeros(2), 0
    for factors in weights:
        exact = prod(map(Fraction, factors))
        exact_total += exact
        assert add_to(total, product(factors)) == approx(float(exact / exact_total))
