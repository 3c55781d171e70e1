"""The one set of logarithmic bins that every histogram of weights uses."""

import math

import numpy as np

PER_DECADE = 5
DECADES = 10  # on each side of 1. The outermost bins also take whatever lies beyond.
COUNT = 2 * DECADES * PER_DECADE + 1

# Bin i holds the weights in (EDGES[i], EDGES[i + 1]], so a weight of 1 closes its bin.
EDGES = 10.0 ** (np.arange(-1, COUNT) / PER_DECADE - DECADES)


def bin_of(weight: float) -> int:
    """The bin of a positive, finite weight."""
    above_one = math.ceil(PER_DECADE * math.log10(weight) - 1e-9)
    return min(max(above_one + COUNT // 2, 0), COUNT - 1)
