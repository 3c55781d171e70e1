"""Tables as CSV, written and read in one way."""

from pathlib import Path

import pandas as pd

from tabmc.files import write_file

# Users choose these, and an algorithm called 007 or NA must stay that.
_TEXT = ("environment", "algorithm", "label", "world", "place", "route", "id")


def as_csv(table: pd.DataFrame) -> str:
    """Ten digits and an unsigned zero hide the last bits, which may differ between machines."""
    return table.to_csv(index=False, float_format="{:z.10g}".format, lineterminator="\n")


def write_table(path: str | Path, table: pd.DataFrame) -> None:
    write_file(path, as_csv(table))


def read_table(path: str | Path) -> pd.DataFrame:
    types = dict.fromkeys(_TEXT, str)
    return pd.read_csv(path, dtype=types, keep_default_na=False, na_values=[""], low_memory=False)


class Tables(dict[str, pd.DataFrame]):
    """The tables of a folder by name, each read when it is first used."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __missing__(self, name: str) -> pd.DataFrame:
        return self.setdefault(name, read_table(self.folder / f"{name}.csv"))
