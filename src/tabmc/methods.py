"""The settings of each learning method. The defaults are those that the tutorial states."""

import math
from dataclasses import dataclass
from typing import ClassVar, Literal


@dataclass(frozen=True, kw_only=True)
class Method:
    name: ClassVar[str]

    episodes: int = 5000
    max_steps: int = 1000
    initial_q: float = 0.0
    exploring_starts: bool = False
    ties: Literal["even", "first"] = "even"


@dataclass(frozen=True, kw_only=True)
class MonteCarlo(Method):
    min_step_size: float = 0.0
    cut_off: Literal["keep", "drop"] = "keep"


@dataclass(frozen=True, kw_only=True)
class OnPolicy(MonteCarlo):
    name = "on-policy"

    epsilon: float = 0.1
    final_epsilon: float = 0.01  # ε only ever falls, so a value above `epsilon` holds it constant
    decay_share: float = 1.0  # of the episodes, over which ε falls
    visits: Literal["first", "every"] = "first"
    pitfall: Literal["none", "improve-in-loop", "global-counter", "listing"] = "none"


@dataclass(frozen=True, kw_only=True)
class Softmax(MonteCarlo):
    name = "softmax"

    temperature: float = 0.5
    visits: Literal["first", "every"] = "first"


@dataclass(frozen=True, kw_only=True)
class OffPolicy(MonteCarlo):
    name = "off-policy"

    behaviour_epsilon: float = 0.3
    behaviour: Literal["follow", "fixed"] = "follow"  # ε-greedy on the live Q, or the initial one
    weighting: Literal["weighted", "ordinary"] = "weighted"
    clip: float = math.inf
    pitfall: Literal["none", "weight-before-test", "weight-before-update", "listing"] = "none"


@dataclass(frozen=True, kw_only=True)
class TemporalDifference(Method):
    epsilon: float = 0.1
    step_size: float = 0.5


@dataclass(frozen=True, kw_only=True)
class Sarsa(TemporalDifference):
    name = "sarsa"


@dataclass(frozen=True, kw_only=True)
class QLearning(TemporalDifference):
    name = "q-learning"


METHODS: dict[str, type[Method]] = {
    method.name: method for method in (OnPolicy, OffPolicy, Softmax, Sarsa, QLearning)
}
