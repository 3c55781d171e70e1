"""An MDP together with what it takes to draw it."""

from dataclasses import dataclass

from tabmc.arrays import Floats
from tabmc.envs.maps import Map
from tabmc.mdp import MDP

DIRECTIONS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
_ARROWS = {"up": "^", "right": ">", "down": "v", "left": "<"}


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

    def arrows(self, policy: Floats) -> list[str]:
        """The map's rows, with the likeliest action in each cell where an agent may have to act."""
        likeliest, width = policy.argmax(axis=1), len(self.cells[0])
        symbols = "".join(
            _ARROWS[self.directions[likeliest[state]]] if self.mdp.reachable[state] else symbol
            for state, symbol in enumerate("".join(self.cells))
        )
        return [symbols[first : first + width] for first in range(0, len(symbols), width)]
