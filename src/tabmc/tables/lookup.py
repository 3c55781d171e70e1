"""Pick rows and intervals out of a table."""

from typing import Any

import pandas as pd

from tabmc.stats import Interval


def rows(table: pd.DataFrame, **wanted: Any) -> pd.DataFrame:
    for column, value in wanted.items():
        table = table[table[column] == value]
    return table


def row(table: pd.DataFrame, **wanted: Any) -> pd.Series:
    found = rows(table, **wanted)
    if len(found) != 1:
        raise LookupError(f"{len(found)} rows have {wanted}")
    return found.iloc[0]


def interval(found: pd.Series, name: str) -> Interval:
    """The inverse of `Interval.columns`."""
    return Interval(*(float(found[name + end]) for end in ("", "_low", "_high")))
