"""`tabmc run`: the report's workflow, from any folder."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from tabmc.files import project_root

_DESCRIPTION = """\
Train each algorithm of a study on each environment and seed, and write tables,
figures and a report into ./results. Only what has changed is made again.
Without a study file, build the article. The report needs Quarto on PATH.
"""

_EPILOG = """\
A study is a YAML file. Paths in it are relative to it:
  title: My maze
  seeds: 30
  environments:
    cliff: {builtin: article}
    maze: {map: maze.txt, slip: 0.1}
    lake: {gymnasium: FrozenLake-v1, gamma: 0.99}
  algorithms:
    soft: {method: on-policy, episodes: 20000, exploring_starts: true}
    weighted: {like: off-policy-repaired}

methods: on-policy, off-policy, softmax, sarsa, q-learning

examples:
  tabmc run study.yaml --cores 4
  tabmc run study.yaml tables figures          no report, so no need for Quarto
  tabmc run --config results=bold behaviour_epsilon=0.5
"""
_TARGETS = ("all", "tables", "figures", "verify", "accept", "benchmark")


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser(
        "run",
        help="train, draw and write the report of a study",
        usage="tabmc run [-h] [STUDY.yaml] [snakemake arguments]",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(execute=execute, passed_on=[])


def execute(options: argparse.Namespace) -> None:
    from tabmc.study.load import load_study

    arguments, study = list(options.passed_on), []
    if arguments and _is_study(arguments[0]):
        file = Path(arguments.pop(0))
        load_study([file])  # Snakemake would read it first, and not say what is wrong
        study = ["--configfile", str(file.absolute())]
    root = project_root()
    ours = [*study, "--cores", "all", "--snakefile", str(root / "Snakefile")]
    ours += ["--workflow-profile", str(root / "profiles" / "default")]
    os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", *ours, *arguments])


def _is_study(argument: str) -> bool:
    """The first argument is a study, unless it is one of Snakemake's flags or targets."""
    is_product = Path(argument).suffix in (".csv", ".svg", ".png", ".html", ".pdf", ".npz")
    return not (argument.startswith("-") or argument in _TARGETS or is_product)
