"""Parse the command line and hand over. Each command imports what it needs only when it runs."""

import argparse
import sys
from collections.abc import Sequence

from tabmc.cli import evaluate, solve
from tabmc.errors import InputError

COMMANDS = (solve, evaluate)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="tabmc", description="Tabular Monte Carlo, checked against exact answers."
    )
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for command in COMMANDS:
        command.register(commands)
    options = parser.parse_args(arguments)
    try:
        options.execute(options)
    except InputError as error:
        print(f"tabmc: {error}", file=sys.stderr)
        return 2
    return 0
