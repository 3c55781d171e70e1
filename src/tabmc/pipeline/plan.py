"""What the rules are to make. The article's rules add to the same lists."""

import re
from typing import NamedTuple

from tabmc.study.model import Study

CORE_TABLES = ("runs", "arms", "curves", "histograms", "estimates", "states")


class Plot(NamedTuple):
    kind: str  # its module in tabmc.figures, and its function in `selector`
    selector: str
    tables: tuple[str, ...]
    arguments: tuple[object, ...] = ()


class Edition(NamedTuple):
    template: str  # in report/
    language: str = "en"


def folder(name: str) -> str:
    """A name as part of a path. Snakemake would read {…} as a wildcard and <…> as a variable."""
    return re.sub(r"[%{}<>]", lambda mark: f"%{ord(mark[0]):X}", name)


def core_plots(study: Study) -> dict[str, Plot]:
    return {
        kind + page.suffix: Plot(kind, "tables.plotted", CORE_TABLES, (page,))
        for page in study.pages
        for kind in ("visits", "values", "weights", "policies")
    }
