"""A study with nothing left to look up."""

from dataclasses import dataclass
from pathlib import Path

from tabmc.arms import Arm
from tabmc.envs.settings import WorldSettings

Place = int | tuple[int, int]  # a state's number, or a row and a column


@dataclass(frozen=True)
class Environment:
    name: str
    label: str
    world: WorldSettings
    states: tuple[tuple[str, Place], ...]  # labelled, to plot; none means along the best route
    origin: str  # where the user defined it, for errors


@dataclass(frozen=True)
class Page:
    """The algorithms that share a set of figures."""

    suffix: str  # of the figures' names
    environment: str
    algorithms: tuple[str, ...]


@dataclass(frozen=True)
class Conditions:
    """All that the article's studies of estimators depend on."""

    base_seed: int
    repeats: int
    gamma: float
    clip: float


@dataclass(frozen=True)
class Study:
    title: str
    is_article: bool
    seeds: int
    results: Path
    reference: Path
    conditions: Conditions
    environments: dict[str, Environment]
    labels: dict[str, str]  # of the algorithms
    arms: dict[tuple[str, str], Arm]
    pages: tuple[Page, ...]
    files: tuple[str, ...]  # the user's study files, and
    overrides: dict[str, str]  # the keys given on the command line

    def is_plotted(self, arm: Arm) -> bool:
        return any(
            page.environment == arm.environment and arm.algorithm in page.algorithms
            for page in self.pages
        )
