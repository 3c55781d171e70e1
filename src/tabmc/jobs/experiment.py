"""Run one of the article's experiments, and write its tables."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from tabmc.study.model import Conditions
from tabmc.tables.io import write_table


def run(name: str, conditions: Conditions, outputs: Sequence[str]) -> None:
    tables = import_module(f"tabmc.experiments.{name}").tables(conditions)
    for output in outputs:
        write_table(output, tables[Path(output).stem])
