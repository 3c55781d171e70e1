"""Sarsa and Q-learning, which learn at every step (Sutton & Barto, sections 6.4 and 6.5)."""

from collections.abc import Callable
from functools import cache

from numpy.random import Generator

from tabmc.arrays import Floats
from tabmc.learners.agent import Agent, Options, choose, improve
from tabmc.learners.compiler import jitable, kernel
from tabmc.learners.monte_carlo import Loop
from tabmc.learners.recorder import Recorder
from tabmc.learners.rollout import Dynamics, Trace, begin, step


@jitable
def sarsa_lookahead(Q: Floats, s: int, a: int) -> float:
    return Q[s, a]


@jitable
def q_learning_lookahead(Q: Floats, s: int, _: int) -> float:
    return Q[s, Q[s].argmax()]  # compiled max() would need reference counting


@cache
def temporal_difference_loop(lookahead: Callable[[Floats, int, int], float]) -> Loop:
    def loop(
        world: Dynamics,
        agent: Agent,
        epsilons: Floats,
        options: Options,
        trace: Trace,
        recorder: Recorder,
        rng: Generator,
    ) -> None:
        Q = agent.Q
        for epsilon in epsilons:
            s, a, _ = begin(world, agent.policy, epsilon, options.exploring_starts, rng)
            for _ in range(len(trace.S)):
                next_s, reward, done = step(world, s, a, rng)
                next_a, _b = choose(agent.policy, next_s, epsilon, rng)
                future = 0.0 if done else lookahead(Q, next_s, next_a)
                Q[s, a] += options.step_size * (reward + options.gamma * future - Q[s, a])
                improve(agent, s, options)
                if done:
                    break
                s, a = next_s, next_a
            else:
                recorder.truncated[0] += 1

    return kernel(loop, lookahead)
