"""Monte Carlo control (Sutton & Barto, sections 5.3, 5.4 and 5.7)."""

import math
from collections.abc import Callable
from functools import cache

from numpy.random import Generator

from tabmc.arrays import Floats
from tabmc.learners.agent import Agent, Options, improve
from tabmc.learners.compiler import jitable, kernel
from tabmc.learners.recorder import Recorder, record_episode_weight, record_weight
from tabmc.learners.rollout import Dynamics, Trace, rollout
from tabmc.learners.wide import Wide, add_to, as_float, clipped, times
from tabmc.runs import UPDATE

Update = Callable[[Agent, Trace, int, Options, Recorder], None]
Loop = Callable[[Dynamics, Agent, Floats, Options, Trace, Recorder, Generator], None]


@cache
def monte_carlo_loop(update: Update, off_policy: bool) -> Loop:
    """The loop over episodes that all Monte Carlo learners share, compiled round one update."""

    def loop(
        world: Dynamics,
        agent: Agent,
        epsilons: Floats,
        options: Options,
        trace: Trace,
        recorder: Recorder,
        rng: Generator,
    ) -> None:
        for epsilon in epsilons:
            T, cut = rollout(world, agent.behaviour, epsilon, options.exploring_starts, trace, rng)
            recorder.truncated[0] += cut
            if off_policy:
                record_episode_weight(recorder, trace, T, agent.policy)
            if not (cut and options.drop_cut_off):
                update(agent, trace, T, options, recorder)

    return kernel(loop, update)


@jitable
def on_policy_update(agent: Agent, trace: Trace, T: int, options: Options, _: Recorder) -> None:
    S, A, R, b = trace
    note_first_visits(agent, trace, T)
    G = 0.0
    for t in range(T - 1, -1, -1):
        s, a = S[t], A[t]
        G = options.gamma * G + R[t]
        if options.every_visit or agent.first_seen[s, a] == t:
            average_in(agent, s, a, G, options)
        if options.temperature > 0:  # earlier steps also earn this one's entropy
            G -= options.temperature * math.log(b[t])
    for t in range(T):
        if agent.first_seen[S[t], A[t]] == t:
            improve(agent, S[t], options)


@jitable
def off_policy_update(
    agent: Agent, trace: Trace, T: int, options: Options, recorder: Recorder
) -> None:
    S, A, R, b = trace
    G, W = 0.0, Wide(1.0, 0.0)
    for t in range(T - 1, -1, -1):
        s, a = S[t], A[t]
        G = options.gamma * G + R[t]
        weigh_in(agent, s, a, G, W, options, recorder)
        improve(agent, s, options)
        if options.weighted and agent.policy[s, a] == 0:
            break  # every earlier weight is zero, and a weighted mean ignores those
        W = times(W, agent.policy[s, a] / b[t])


@jitable
def note_first_visits(agent: Agent, trace: Trace, T: int) -> None:
    for t in range(T - 1, -1, -1):  # the earliest time is written last
        agent.first_seen[trace.S[t], trace.A[t]] = t


@jitable
def average_in(agent: Agent, s: int, a: int, G: float, options: Options) -> None:
    """N ← N + 1;  Q ← Q + (G − Q) / N."""
    agent.N[s, a] += 1
    agent.Q[s, a] += max(1 / agent.N[s, a], options.min_step_size) * (G - agent.Q[s, a])


@jitable
def weigh_in(
    agent: Agent, s: int, a: int, G: float, W: Wide, options: Options, recorder: Recorder
) -> None:
    """Weighted: C ← C + W;  Q ← Q + (W / C)(G − Q). Ordinary: average in W × G."""
    W = clipped(W, options.cap)
    record_weight(recorder, UPDATE, W)
    if options.weighted:
        share = add_to(agent.C[s, a], W)
        agent.Q[s, a] += max(share, options.min_step_size) * (G - agent.Q[s, a])
    else:
        average_in(agent, s, a, as_float(W) * G, options)
