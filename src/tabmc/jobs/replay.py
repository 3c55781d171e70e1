"""Make one table of tabmc.experiments.replay from the runs of several arms."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from tabmc.arms import Arm
from tabmc.experiments import replay
from tabmc.runfile import read_run
from tabmc.tables.io import write_table


def run(files: Mapping[Arm, Sequence[str]], output: str) -> None:
    make = getattr(replay, Path(output).stem)
    parts = {
        (arm.environment, arm.algorithm): make(
            arm, (read_run(Path(file), arm, seed) for seed, file in enumerate(paths))
        )
        for arm, paths in files.items()
    }
    table = pd.concat(parts, names=["environment", "algorithm"])
    write_table(output, table.reset_index(["environment", "algorithm"]))
