"""Carry a study from `tabmc run` to the Snakefile, past Snakemake's own reading of YAML.

That would refuse a trailing tab in a file, and read results=0.10 as 0.1 and title=Maze #3 as Maze.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

_KEY = "from_tabmc_run"


def pack(files: Sequence[Path], overrides: Mapping[str, str]) -> str:
    """One argument for --config, which also survives the shell of a cluster job."""
    return f"{_KEY}={quote(json.dumps([[str(file.absolute()) for file in files], overrides]))}"


def unpack(files: Sequence[Path], config: Mapping[str, Any]) -> tuple[list[Path], dict[str, Any]]:
    """The files and keys that Snakemake was given, whether packed or not."""
    keys = dict(config)
    packed_files, packed_keys = json.loads(unquote(keys.pop(_KEY, "[[], {}]")))
    return [*files, *map(Path, packed_files)], keys | packed_keys
