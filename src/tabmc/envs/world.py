"""An MDP together with what it takes to draw it."""

from dataclasses import dataclass

from tabmc.envs.maps import Map
from tabmc.mdp import MDP

DIRECTIONS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


@dataclass(frozen=True, eq=False)
class World:
    """On a grid, state = row × width + column. Other worlds have no `cells`."""

    mdp: MDP
    cells: Map = ()
    directions: tuple[str, ...] = ()  # of each action

    def state(self, row: int, column: int) -> int:
        return row * len(self.cells[0]) + column

    def cell(self, state: int) -> tuple[int, int]:
        return divmod(int(state), len(self.cells[0]))
