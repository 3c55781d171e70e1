"""The files of a build that the gate looks at, and what can be wrong with them on their own."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tabmc.gate.seal import broken_seals


@dataclass(frozen=True)
class Build:
    results: Path
    figures: tuple[str, ...]
    has_claims: bool
    editions: tuple[str, ...]

    def files(self) -> dict[str, Path]:
        """By their names in the reference."""
        files = {"claims.csv": self.results / "tables/claims.csv"} if self.has_claims else {}
        for name in self.figures:
            files[f"figures/{name}.csv"] = self.results / f"figures/{name}.csv"
            for suffix in ("png", "txt"):
                files[f"figures/{name}.{suffix}"] = self.results / f"work/sketches/{name}.{suffix}"
        return files

    def altered(self) -> list[str]:
        """A sketch stands for the shipped pictures only while they are the ones drawn with it."""
        return [
            f"{file}: altered since it was drawn; delete it, and the next build draws it again"
            for name in self.figures
            for file in broken_seals(self.results / f"work/sketches/{name}.sha256")
        ]

    def out_of_date(self) -> list[str]:
        return [
            f"{edition}: a passage is marked as out of date: {passage}"
            for edition in self.editions
            for passage in (self.results / f"work/report/{edition}.out-of-date.txt")
            .read_text(encoding="utf-8")
            .splitlines()
        ]

    def strays(self) -> list[str]:
        made = (f"{name}.{suffix}" for name in self.figures for suffix in ("csv", "svg", "png"))
        return [
            f"{file}: an extra figure, which this study does not make; move or delete it"
            for file in other_files(self.results / "figures", made)
        ]


def other_files(folder: Path, known: Iterable[str]) -> list[Path]:
    """Hidden files, such as a file manager's, do not count."""
    return sorted(set(folder.glob("[!.]*")) - {folder / name for name in known})
