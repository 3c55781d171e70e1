"""What each method's settings mean: its loop, its options, its ε and its policies."""

from dataclasses import asdict

import numpy as np

from tabmc.arrays import Floats, Ints
from tabmc.learners import pitfalls
from tabmc.learners.agent import Options
from tabmc.learners.monte_carlo import Loop, monte_carlo_loop, off_policy_update, on_policy_update
from tabmc.learners.temporal_difference import (
    q_learning_lookahead,
    sarsa_lookahead,
    temporal_difference_loop,
)
from tabmc.methods import (
    Method,
    OffPolicy,
    OnPolicy,
    QLearning,
    Sarsa,
    Softmax,
    TemporalDifference,
)
from tabmc.policies import first_greedy, greedy, soften, softmax


def loop_for(method: Method) -> Loop:
    match method:
        case OnPolicy() | OffPolicy() if method.pitfall != "none":
            update = pitfalls.UPDATES[method.name, method.pitfall]
            return monte_carlo_loop(update, isinstance(method, OffPolicy))
        case OffPolicy():
            return monte_carlo_loop(off_policy_update, True)
        case Sarsa():
            return temporal_difference_loop(sarsa_lookahead)
        case QLearning():
            return temporal_difference_loop(q_learning_lookahead)
    return monte_carlo_loop(on_policy_update, False)


def options_for(method: Method, gamma: float) -> Options:
    given = asdict(method)
    numbers = ("min_step_size", "temperature", "step_size", "behaviour_epsilon")
    return Options(
        gamma=float(gamma),
        exploring_starts=method.exploring_starts,
        even_ties=method.ties == "even",
        drop_cut_off=given.get("cut_off") == "drop",
        every_visit=given.get("visits") == "every",
        weighted=given.get("weighting") != "ordinary",
        cap=float(given.get("clip", np.inf)),
    )._replace(**{name: float(given[name]) for name in numbers if name in given})  # type: ignore[arg-type]


def epsilon_at(method: Method, episodes: Ints) -> Floats:
    """The ε with which the given episodes, counted from 0, are played."""
    match method:
        case OnPolicy(pitfall="listing"):
            return method.epsilon * pitfalls.LISTING_DECAY**episodes
        case OnPolicy():
            progress = (episodes / max(method.decay_share * method.episodes - 1, 1)).clip(max=1)
            final = min(method.final_epsilon, method.epsilon)
            return (1 - progress) * method.epsilon + progress * final
        case OffPolicy():
            return np.full(len(episodes), method.behaviour_epsilon, float)
        case TemporalDifference():
            return np.full(len(episodes), method.epsilon, float)
    return np.zeros(len(episodes))


def is_off_policy(method: Method) -> bool:
    """Whether the method learns the values of a greedy target, whatever it does meanwhile."""
    return isinstance(method, OffPolicy | QLearning)


def has_fixed_behaviour(method: Method) -> bool:
    return isinstance(method, OffPolicy) and method.behaviour == "fixed"


def policy_on(method: Method, q: Floats) -> Floats:
    """What `improve` makes of these action values."""
    if isinstance(method, Softmax):
        return softmax(q, method.temperature)
    return greedy(q) if method.ties == "even" else first_greedy(q)


def behaviour_policy(method: Method, q: Floats, episodes: Ints) -> Floats:
    """How the learner acts after each number of `episodes`, which `q`'s third-last axis follows."""
    acted_on = np.zeros_like(q) if has_fixed_behaviour(method) else q
    return soften(policy_on(method, acted_on), epsilon_at(method, episodes)[:, None, None])
