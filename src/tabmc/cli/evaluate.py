"""`tabmc evaluate`: what a policy is worth according to a log, and whether to believe it."""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from tabmc.cli.parser import Parser
from tabmc.core.files import write_file
from tabmc.errors import InputError

if TYPE_CHECKING:
    from tabmc.plots.theme import Figure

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
A policy without probabilities is deterministic. It may also have a row for each
state and a column for each action. States and actions are labels.
A done (or terminated and truncated) column can stand in for the episode column.
Rows are in order of time within each episode, unless there is a step column.

examples:
  tabmc evaluate log.csv --target new.csv --gamma 0.99 --plot weights.png
  tabmc evaluate log.csv --target a.csv --target b.csv --baseline logged --markov
  tabmc evaluate steps.csv --target new.csv --behaviour old.csv --json
  tabmc evaluate visits.csv --target new.csv --column episode=user --column reward=sales
"""


def register(new: Callable[..., Parser]) -> Parser:
    summary = "estimate a policy's value from a log, and say whether to trust it"
    parser = new("evaluate", help=summary, description=_DESCRIPTION, epilog=_EPILOG)
    forms = "also .parquet, .jsonl, compressed, or - for standard input"
    parser.add("log LOG.csv", f"the logged steps; {forms}")
    target = "the policy to evaluate; may be repeated"
    parser.add("--target POLICY.csv", target, action="append", required=True)
    parser.add(
        "--baseline POLICY.csv",
        "say whether the target is better than this policy; `logged` is the one that acted",
    )
    parser.add(
        "--markov",
        "you assert that the logged state is all that matters for what follows; adds a "
        "model's estimate, which copes with long episodes and needs no probabilities",
    )
    parser.add(
        "--behaviour --behavior POLICY.csv",
        "the policy that acted, if the log has no behaviour_prob column",
    )
    parser.add("--gamma G", "the discount, 0 to 1 (default: 1)", type=float)
    parser.add(
        "--column ROLE=NAME",
        "the log's heading for a role: episode, env, step, state, action, reward, "
        "behaviour_prob, next_state, done, terminated, truncated, episode_start, is_last or "
        "step_mask; ROLE= or ignore=NAME ignores a column; may be repeated",
        action="append",
        default=[],
    )
    length = "an episode ends after N rows, for a log without episode ids"
    parser.add("--episode-length N", length, type=int)
    parser.add(
        "--after-end {episode,reset,padding}",
        "what follows an end flag, where the log leaves it in doubt: a new episode, "
        "a vector environment's reset row, or padding",
        choices=("episode", "reset", "padding"),
    )
    plot = "draw the estimates and the weights, as .png, .svg or .pdf"
    parser.add("--plot FILE", plot, type=Path)
    parser.add(
        "--json",
        "print JSON: estimate and interval (or null), verdict, reasons, advice, episodes, "
        "ess, estimates, intervals and the other diagnostics",
    )
    return parser


def execute(options: argparse.Namespace) -> None:
    from tabmc.api.evaluate import Evaluated
    from tabmc.evaluation.evaluate import evaluate_each
    from tabmc.evaluation.summary import summary, summary_of_several

    _check_files(options)
    same = ("behaviour", "gamma", "markov", "baseline", "episode_length", "after_end")
    settings = {name: getattr(options, name) for name in same}
    each = evaluate_each(
        options.log, options.target, columns=_parse_columns(options.column), **settings
    )
    results = {}
    for name, (log, result) in zip(options.target, each, strict=True):
        results[name] = result
        if options.plot:
            _save(Evaluated.of(options.log, log, result).plot(), options.plot)
    if len(options.target) == 1:
        print(json.dumps(asdict(result), indent=2) if options.json else summary(result))
    elif options.json:
        print(json.dumps([{"target": t, **asdict(results[t])} for t in options.target], indent=2))
    else:
        print(summary_of_several(results))


def _check_files(options: argparse.Namespace) -> None:
    if options.plot and options.plot.suffix.lower() not in _PICTURE_FORMATS:
        raise InputError(f"{options.plot}: end the name with one of {', '.join(_PICTURE_FORMATS)}")
    if options.plot and len(options.target) > 1:
        raise InputError("--plot draws one target; run the command once for each")
    if [options.log, options.behaviour, options.baseline, *options.target].count("-") > 1:
        raise InputError("only one file can come from standard input")


def _parse_columns(choices: list[str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for choice in choices:
        role, equals, name = map(str.strip, choice.partition("="))
        if not equals:
            raise InputError(f"--column {choice}: write ROLE=NAME, such as state=position")
        role = role.lower().replace("behavior", "behaviour")
        if role == "ignore" and role in columns:
            columns[role] += f",{name}"
        elif columns.setdefault(role, name) != name:
            raise InputError(f"--column {choice}: {role} is already {columns[role]!r}")
    return columns


def _save(figure: Figure, path: Path) -> None:
    from tabmc.plots.theme import SIGNATURE

    try:
        if path.is_symlink() or (path.exists() and SIGNATURE.encode() not in path.read_bytes()):
            raise InputError(
                f"{path}: tabmc did not draw this file; move it, or choose another name"
            )
        write_file(path, figure.as_bytes(path.suffix[1:].lower()))
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
