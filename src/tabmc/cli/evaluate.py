"""`tabmc evaluate`: what a policy is worth according to a log, and whether to believe it."""

from __future__ import annotations

import argparse
import json
import textwrap
import warnings
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from tabmc.errors import InputError

if TYPE_CHECKING:
    from tabmc.evaluation.evaluate import Evaluation
    from tabmc.logs.log import Log

_PICTURE_FORMATS = (".png", ".svg", ".pdf")

_DESCRIPTION = """\
Estimate a target policy's expected return from episodes that another policy
logged. The verdict is reliable, doubtful, or unusable (no estimate).
"""

_EPILOG = """\
A log has a row for each step, and a policy one for each state and action:
  episode,state,action,reward,behaviour_prob      state,action,probability
  1,dry,water,-1,0.8                              dry,water,0.9
  1,wet,wait,5,0.5                                dry,wait,0.1
behaviour_prob is the probability that the logged action had when it was taken.
A policy without probabilities is deterministic. States and actions are labels.
A done (or terminated and truncated) column can stand in for the episode column.
Rows are in order of time within each episode, unless there is a step column.

examples:
  tabmc evaluate log.csv --target new.csv --gamma 0.99 --plot weights.png
  tabmc evaluate steps.csv --target new.csv --behaviour old.csv --json
  tabmc evaluate visits.csv --target new.csv --column episode=user --column reward=sales
"""


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser(
        "evaluate",
        help="estimate a policy's value from a log, and say whether to trust it",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("log", metavar="LOG.csv", type=Path, help="the logged steps")
    parser.add_argument(
        "--target", metavar="POLICY.csv", type=Path, required=True, help="the policy to evaluate"
    )
    parser.add_argument(
        "--behaviour",
        "--behavior",
        metavar="POLICY.csv",
        type=Path,
        help="the policy that acted, if the log has no behaviour_prob column",
    )
    parser.add_argument(
        "--gamma", metavar="G", type=float, default=1.0, help="the discount, 0 to 1 (default: 1)"
    )
    parser.add_argument(
        "--column",
        metavar="ROLE=NAME",
        action="append",
        default=[],
        help="the log's heading for a role: episode, step, state, action, reward, behaviour_prob, "
        "next_state, done, terminated or truncated; ROLE= ignores that column; may be repeated",
    )
    parser.add_argument(
        "--episode-length",
        metavar="N",
        type=int,
        help="an episode ends after N rows, for a log without episode ids",
    )
    parser.add_argument(
        "--plot",
        metavar="FILE",
        type=Path,
        help="draw the weights and the running estimate, as .png, .svg or .pdf",
    )
    parser.add_argument(
        "--json",
        action="store_true",
        help="print JSON: estimate and interval (or null), verdict, reasons, advice, episodes, "
        "ess, estimates, intervals and the other diagnostics",
    )
    parser.set_defaults(execute=execute)


def execute(options: argparse.Namespace) -> None:
    from tabmc.evaluation.evaluate import evaluate
    from tabmc.logs.log import read_log

    if options.plot and options.plot.suffix.lower() not in _PICTURE_FORMATS:
        raise InputError(f"{options.plot}: end the name with one of {', '.join(_PICTURE_FORMATS)}")
    columns = _parse_columns(options.column)
    log = read_log(options.log, options.target, options.behaviour, columns, options.episode_length)
    evaluation = evaluate(log, options.gamma)
    if options.plot:
        _plot(log, evaluation, options.log.name, options.plot)
    print(json.dumps(asdict(evaluation), indent=2) if options.json else _as_text(evaluation))


def _parse_columns(choices: list[str]) -> dict[str, str]:
    columns = {}
    for choice in choices:
        role, equals, name = choice.partition("=")
        if not equals:
            raise InputError(f"--column {choice}: write ROLE=NAME, such as state=position")
        columns[role.strip().lower().replace("behavior", "behaviour")] = name.strip()
    return columns


def _plot(log: Log, evaluation: Evaluation, name: str, path: Path) -> None:
    from tabmc.evaluation.profile import profile
    from tabmc.figures.log_weights import draw
    from tabmc.figures.style import save, styled

    try:
        with styled(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")  # of a file name that the font lacks
            save(draw(profile(log, evaluation.gamma), evaluation, name), path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def _as_text(result: Evaluation) -> str:
    from tabmc.logs.table import quoted

    headline = "Estimate: no estimate"
    if result.estimator:
        headline = (
            f"Estimate: {_number(result.estimate)}, 95% interval {_span(result.interval)} "
            f"({result.estimator.replace('_', ' ')})"
        )
    remarks = [*result.reasons, *(f"Advice: {advice}" for advice in result.advice)]
    unlisted = [quoted(action) for action in result.unlisted_examples]
    if result.unlisted > len(unlisted):
        unlisted.append(f"{result.unlisted - len(unlisted):,} more")
    diagnostics = {
        "Episodes": f"{result.episodes:,} ({result.steps:,} steps, {result.cut_off:,} cut off)",
        "Effective sample size": f"{result.ess:,.1f}",
        "Largest weight's share": f"{result.largest_weight_share:.1%}",
        "Mean weight (1 expected)": _number(result.mean_weight),
        "Actions not in the target": ", ".join(unlisted) or "none",
        "Untried target actions": f"{result.untried:,}" if result.untried else "none",
    }
    return "\n".join(
        [
            headline,
            f"Verdict: {result.verdict}",
            *(textwrap.fill(r, 80, initial_indent="- ", subsequent_indent="  ") for r in remarks),
            "",
            *(f"{name:27}{value}" for name, value in diagnostics.items()),
            *(f"  {quoted(a)} in state {quoted(s)}" for s, a in result.untried_examples),
            "",
            f"{'Estimator':15}{'Value':>12}   95% interval"
            + ("" if result.estimator else " (none to be trusted)"),
            *(
                f"{name.replace('_', ' '):15}{_number(value):>12}   {_span(result.intervals[name])}"
                for name, value in result.estimates.items()
            ),
        ]
    )


def _span(interval: tuple[float, float] | None) -> str:
    return " to ".join(map(_number, interval)) if interval else "none"


def _number(value: float | None) -> str:
    return "none" if value is None else f"{value:z.5g}"
