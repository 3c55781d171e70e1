"""`tabmc solve`: the exact value of a world, and its best policy."""

from __future__ import annotations

import argparse
import json
import math
from collections.abc import Sequence
from typing import Any

from tabmc.errors import InputError, NoFiniteValue

_DESCRIPTION = """\
Print a world's best expected return from the start, computed exactly and with
no time limit. For a grid, also draw the map and, beside it, the best policy.
"""

_EPILOG = """\
A map is a text file with one line for each row of cells:
  S  start (if there are several, one is drawn uniformly)
  .  floor; a move pays -1
  G  goal; entering it pays +10 and ends the episode
  C  cliff; entering it pays -100 and ends the episode
  #  wall; it blocks a move, as the border does

examples:
  tabmc solve article --epsilon 0.1
  tabmc solve maze.txt --slip 0.1 --legend 'w=#,-=.'
  tabmc solve FrozenLake-v1 --gamma 0.99 --json
"""


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser(
        "solve",
        help="print the exact value and best policy of a world",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "env",
        metavar="ENV",
        help="article (the tutorial's cliff), textbook (Sutton & Barto's), a map file, "
        "or a Gymnasium id such as Taxi-v4",
    )
    parser.add_argument(
        "--gamma", metavar="G", type=float, default=1.0, help="the discount, 0 to 1 (default: 1)"
    )
    parser.add_argument(
        "--epsilon",
        metavar="E",
        type=float,
        default=0.0,
        help="find the best policy that acts at random with probability E, 0 to 1 (default: 0)",
    )
    parser.add_argument(
        "--slip",
        metavar="P",
        type=float,
        default=0.0,
        help="a move goes to each side with probability P/2, 0 to 1 (default: 0); "
        "not for Gymnasium ids",
    )
    parser.add_argument(
        "--legend",
        metavar="L",
        default="",
        help="what other symbols in a map file mean, such as 'w=#,-=.,a=S,g=G'; "
        "write --legend=L if L starts with -",
    )
    parser.add_argument(
        "--json",
        action="store_true",
        help="print JSON: optimal_value, goal_probability, policy (rows of arrows, or null) "
        "and the settings",
    )
    parser.set_defaults(execute=execute)


def execute(options: argparse.Namespace) -> None:
    from tabmc.envs.load import load_world
    from tabmc.exact.control import solve
    from tabmc.exact.values import goal_probability

    world = load_world(options.env, gamma=options.gamma, slip=options.slip, legend=options.legend)
    try:
        solution = solve(world.mdp, options.epsilon)
    except NoFiniteValue as error:
        raise InputError(f"{options.env}: {error}") from None
    reaches_goal = float(world.mdp.at_start(goal_probability(world.mdp, solution.policy)))
    answer = {
        "environment": options.env,
        "gamma": options.gamma,
        "epsilon": options.epsilon,
        "slip": options.slip,
        "optimal_value": solution.value,
        "goal_probability": None if math.isnan(reaches_goal) else reaches_goal,
        "policy": world.arrows(solution.policy) if world.cells else None,
    }
    print(json.dumps(answer, indent=2) if options.json else _as_text(answer, world.cells))


def _as_text(answer: dict[str, Any], cells: Sequence[str]) -> str:
    best = f"Best value at epsilon {answer['epsilon']:g}" if answer["epsilon"] else "Optimal value"
    lines = [
        f"{best}: {_rounded(answer['optimal_value'])}",
        f"Probability of reaching a goal: {_rounded(answer['goal_probability'])}",
    ]
    if cells:
        lines += ["", *map("   ".join, zip(cells, answer["policy"], strict=True))]
    return "\n".join(lines)


def _rounded(number: float | None) -> str:
    """Seven decimals at most, which hides the solver's rounding error and the sign of a zero."""
    return "unknown" if number is None else f"{round(number, 7):z.10g}"
