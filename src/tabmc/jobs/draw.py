"""Draw one figure from its numbers, and from nothing else."""

from importlib import import_module
from pathlib import Path

from tabmc.figures.style import save, styled
from tabmc.tables.io import read_table


def run(kind: str, numbers: str, svg: str, png: str) -> None:
    characters = "".join(sorted(set(Path(numbers).read_text(encoding="utf-8"))))
    with styled(characters):
        figure = import_module(f"tabmc.figures.{kind}").draw(read_table(numbers))
        save(figure, Path(png))
        figure.set_layout_engine("none")  # the layout is settled, and takes as long as drawing
        save(figure, Path(svg))
