"""Reduce the runs of one arm to its part of each table."""

import json
from collections.abc import Sequence
from pathlib import Path

from tabmc.arms import Arm
from tabmc.files import write_file
from tabmc.runfile import read_run
from tabmc.study.model import Place
from tabmc.tables.io import as_csv
from tabmc.tables.summary import summarise

FORMAT = 1


def run(
    arm: Arm, plotted: tuple[tuple[str, Place], ...] | None, files: Sequence[str], output: str
) -> None:
    runs = (read_run(Path(file), arm, seed) for seed, file in enumerate(files))
    parts = {name: as_csv(table) for name, table in summarise(arm, runs, plotted).items()}
    write_file(output, json.dumps({"format": FORMAT, "parts": parts}))
