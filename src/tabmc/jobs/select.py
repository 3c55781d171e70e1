"""Write the numbers that one figure will show."""

from importlib import import_module

from tabmc.study.model import Study
from tabmc.tables.io import Tables, write_table


def run(module: str, kind: str, study: Study, arguments: tuple[object, ...], output: str) -> None:
    """`module` has a function for each kind of figure."""
    select = getattr(import_module(f"tabmc.{module}"), kind)
    write_table(output, select(Tables(study.results / "tables"), study, *arguments))
