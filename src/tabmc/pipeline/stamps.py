"""Stamp files, which tell Snakemake what is stale.

A stamp holds all that a job depends on besides its input files: settings, source code and
library versions. It is one of the job's inputs, and is rewritten only when that changes.
"""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path

from tabmc.files import holds, project_root, write_file
from tabmc.fingerprint import fingerprint, libraries

FORMAT = 1
_LIBRARIES = ("numpy", "scipy", "numba", "pandas", "matplotlib", "seaborn", "gymnasium", "jinja2")


class Stamps:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> str:
        return str(self.folder / f"{name}.txt")

    def write(
        self,
        name: str,
        modules: Sequence[str],
        *settings: object,
        first: Callable[[], None] = lambda: None,
    ) -> str:
        """Bring a stamp up to date, and return its path. If it has changed, call `first`."""
        lines = [f"format {FORMAT}", _code(*modules), *map(str, settings), ""]
        if not holds(self.path(name), "\n".join(lines)):
            first()
            write_file(self.path(name), "\n".join(lines))
        return self.path(name)


def folder_hash(name: str) -> str:
    """Of one of the project's folders. Unlike dates, it notices a deleted or a restored file."""
    folder, digest = project_root() / name, hashlib.sha256()
    for file in sorted(path for path in folder.rglob("*") if path.is_file()):
        digest.update(f"{file.relative_to(folder)}\0".encode() + file.read_bytes())
    return digest.hexdigest()[:16]


@cache
def _code(*modules: str) -> str:
    modules = tuple(f"tabmc.{module}" for module in modules)
    used = libraries(*modules)
    versions = [f"{name} {_version(name)}" for name in _LIBRARIES if name in used]
    return ", ".join([f"code {fingerprint(*modules)}", *versions])


_version = cache(version)
