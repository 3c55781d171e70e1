"""What a given policy is worth, where it ends and where it goes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from tabmc.arrays import Bools, Floats
from tabmc.errors import NoFiniteValue
from tabmc.exact.absorption import total_until_exit
from tabmc.mdp import MDP, reach

_STATES_PER_SOLVE = 50_000


def policy_value(mdp: MDP, policy: Floats) -> Floats:
    """v = r + γPv for each state; NaN where γ = 1 and the policy may never end."""
    chances = mdp.chances(policy)
    defined = surely_ends(mdp, policy) if mdp.gamma == 1 else np.ones(mdp.n_states, bool)
    rewards = mdp.sum_by_state(chances * mdp.reward)
    return np.where(defined, _until_the_end(mdp, chances, mdp.gamma, rewards, defined), np.nan)


def start_value(mdp: MDP, policy: Floats) -> float:
    return float(mdp.at_start(policy_value(mdp, policy)))


def action_values(mdp: MDP, values: Floats) -> Floats:
    """q(s, a) = E[r + γ v(s′)]."""
    return mdp.mean_by_pair(mdp.reward + mdp.gamma * np.where(mdp.done, 0, values[mdp.next_state]))


def surely_ends(mdp: MDP, policy: Floats) -> Bools:
    """The states from which the policy ends with probability 1."""
    chances = mdp.chances(policy)
    backwards = mdp.moves(chances).T
    can_end = reach(backwards, mdp.sum_by_state(chances * mdp.done) > 0)
    return ~reach(backwards, ~can_end)


def check_ends(mdp: MDP, policy: Floats) -> None:
    """Refuse a policy whose episodes from the start may go on for ever."""
    if not surely_ends(mdp, policy)[mdp.start > 0].all():
        raise NoFiniteValue("the policy may never end an episode")


def goal_probability(mdp: MDP, policy: Floats) -> Floats:
    """The probability of ever reaching a goal, from each state."""
    chances = mdp.chances(policy)
    moves, at_once = mdp.moves(chances), mdp.sum_by_state(chances * mdp.goal)
    return _until_the_end(mdp, chances, 1.0, at_once, reach(moves.T, at_once > 0)).clip(0, 1)


def expected_steps(mdp: MDP, policy: Floats) -> Floats:
    """The mean length of an episode from each state; NaN where it may never end."""
    return policy_value(replace(mdp, reward=np.ones_like(mdp.reward), gamma=1.0), policy)


def value_within(mdp: MDP, policy: Floats, max_steps: int) -> Floats:
    """The expected return of an episode that is cut off after `max_steps`. Always finite."""
    chances = mdp.chances(policy)
    rewards = mdp.sum_by_state(chances * mdp.reward)
    return _partial_sum(mdp.gamma * mdp.moves(chances), rewards, max_steps)


def expected_visits(mdp: MDP, policy: Floats, max_steps: int) -> Floats:
    """Mean visits to each state in an episode of at most `max_steps`, final arrivals included."""
    chances = mdp.chances(policy)
    occupancy = _partial_sum(mdp.moves(chances).T.tocsr(), mdp.start, max_steps)
    return mdp.visits(occupancy[mdp.state] * chances)


def on_route(mdp: MDP, policy: Floats) -> Bools:
    """The states in which the policy may come to act, setting out from the start."""
    return reach(mdp.moves(mdp.chances(policy)), mdp.start > 0)


def for_each(policies: Floats, mdp: MDP, answer: Callable[[MDP, Floats], Floats | Bools]) -> Floats:
    """Apply one of the functions above to a stack of policies, many in each solve."""
    stack = policies.reshape(-1, *mdp.shape)
    size = max(1, _STATES_PER_SOLVE // mdp.n_states)
    answers = [
        answer(mdp.side_by_side(len(part)), part.reshape(-1, mdp.n_actions))
        for part in np.split(stack, range(size, len(stack), size))
    ]
    return np.concatenate(answers, dtype=float).reshape(policies.shape[:-1])


def accumulate(moves: sparse.sparray, gains: Floats, among: Bools) -> Floats:
    """Solve x = gains + moves · x `among` some states, with x = 0 at the others."""
    x = np.zeros(len(gains))
    if among.any():
        inner = moves.tocsr()[among][:, among]
        x[among] = spsolve((sparse.eye_array(inner.shape[0]) - inner).tocsc(), gains[among])
    return x


def _until_the_end(mdp: MDP, chances: Floats, gamma: float, gains: Floats, among: Bools) -> Floats:
    """As `accumulate`, for outcomes whose `chances` sum to 1, however rarely an episode ends."""
    x = np.zeros(mdp.n_states)
    if among.any():
        leaves = mdp.sum_by_state(chances * (mdp.done | ~among[mdp.next_state]))
        inner = gamma * mdp.moves(chances)[among][:, among]
        x[among] = total_until_exit(inner, 1 - gamma + gamma * leaves[among], gains[among])
    return x


def _partial_sum(moves: sparse.sparray, first: Floats, terms: int) -> Floats:
    """first + moves · first + moves² · first + …"""
    total, term = np.zeros(len(first)), first
    negligible = 1e-18 * np.abs(first).max()
    for count in range(terms):
        total += term
        term = moves @ term
        if count % 16 == 0 and np.abs(term).max() <= negligible:
            break
    return total
