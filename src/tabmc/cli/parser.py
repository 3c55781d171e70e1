"""What the commands' parsers have in common."""

import argparse
from typing import Any

from tabmc.errors import InputError


class Parser(argparse.ArgumentParser):
    def __init__(self, **about: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, **about)

    def add(self, usage: str, meaning: str, action: Any = None, **how: Any) -> None:
        """`usage` is such as "--gamma G", "--json", or "log LOG.csv" for a positional argument."""
        *names, metavar = words = usage.split()
        if metavar.startswith("-"):
            self.add_argument(*words, help=meaning, action="store_true")
        else:
            self.add_argument(*names, metavar=metavar, help=meaning, action=action or _Once, **how)


class _Once(argparse.Action):
    """Refuses a second value, which argparse would put in place of the first."""

    def __call__(self, _parser: Any, options: Any, value: Any, flag: str | None = None) -> None:
        if getattr(options, self.dest) not in (None, value):
            raise InputError(f"{flag} is given twice")
        setattr(options, self.dest, value)
