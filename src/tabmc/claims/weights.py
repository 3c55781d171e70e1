"""Claims about what the importance weights look like, and what that reveals."""

import pandas as pd

from tabmc import stats
from tabmc.claims.learning import Tables, behaviours, learner, seeds
from tabmc.claims.verdicts import Finding, Verdict, above, between, judged
from tabmc.stats import Interval, exactly
from tabmc.tables.lookup import row

EXPLODED = 10  # a variance of ρ at which under a tenth of the episodes count
UNKNOWN = Interval(float("nan"), float("nan"), float("nan"))


def healthy_weights(tables: Tables) -> Finding:
    """Healthy means the repaired learner, which learns."""
    inside = seeds(tables, "off-policy-repaired").update_tenth_to_one
    return judged(above, stats.median(inside.dropna()), 0.5, unit="share")


def small_weights_mean_mismatch(tables: Tables) -> Finding:
    sweep = tables["variance"]
    return _all_exploded(sweep[sweep.typical <= 0.01])


def wide_weights_mean_variance(tables: Tables) -> Finding:
    """A tail to 100 is seen more often than one to 1,000, and so tests the claim harder."""
    sweep = tables["variance"]
    return _all_exploded(sweep[(sweep.smallest <= 0.001) & (sweep.largest >= 100)])


def large_weights_mean_timid(tables: Tables) -> Finding:
    """If the behaviour explored too little, exploring more would lower the exact variance."""
    sweep = tables["variance"].sort_values("behaviour_epsilon")
    bolder = sweep.groupby("case").exact_variance.shift(-1)
    ratios = (bolder / sweep.exact_variance)[sweep.typical > 10].dropna()
    if ratios.empty:
        return Finding(Verdict.INCONCLUSIVE, UNKNOWN, 1)
    seen = Interval(ratios.median(), ratios.min(), ratios.max())
    return Finding(between(seen, 0, 1), exactly(seen.low), 1, seen.low)


def variance_eightfold(tables: Tables, repaired: bool) -> Finding:
    """Eight, give or take a factor of two. The exact ratio is for the optimal target from S."""
    timid, bold = behaviours(tables, repaired)
    ratio = stats.ratio_of_medians(bold.rho_variance, timid.rho_variance)
    low, high = (row(tables["variance"], case="greedy", behaviour_epsilon=e) for e in (0.1, 0.5))
    return Finding(between(ratio, 8 / 2, 8 * 2), ratio, 2, high.exact_variance / low.exact_variance)


def flat_means_variance(tables: Tables) -> Finding:
    """A flat learner's ρ would have to vary clearly more than that of one that learns."""
    stated, healthy = (learner(tables, "off-policy", repaired) for repaired in (False, True))
    flat, learning = stated[stated.reaches_goal == 0], healthy[healthy.reaches_goal == 1]
    return judged(above, stats.ratio_of_medians(flat.rho_variance, learning.rho_variance), 2)


def _all_exploded(settings: pd.DataFrame) -> Finding:
    least = settings.exact_variance.min()  # NaN, and so inconclusive, if no setting looks so
    return judged(above, exactly(least), EXPLODED, least)
