"""Descriptions of worlds: plain data, which a run file can carry."""

from dataclasses import dataclass

from tabmc.envs.maps import Map


@dataclass(frozen=True)
class GridSettings:
    cells: Map
    gamma: float = 1.0
    slip: float = 0.0  # a move goes to each side with probability slip / 2
    step_reward: float = -1.0
    goal_reward: float = 10.0
    cliff_reward: float = -100.0
    fall_ends: bool = True  # otherwise a fall leads back to the start


@dataclass(frozen=True)
class GymnasiumSettings:
    id: str
    options: str = "{}"  # keyword arguments of `gymnasium.make`, as JSON
    gamma: float = 1.0


WorldSettings = GridSettings | GymnasiumSettings

BUILTIN = {
    "article": GridSettings(
        (
            "............",
            "............",
            ".CCCCCCCCCC.",
            "S..........G",
        )
    ),
    # Sutton & Barto, Example 6.6
    "textbook": GridSettings(
        (
            "............",
            "............",
            "............",
            "SCCCCCCCCCCG",
        ),
        goal_reward=-1.0,
        fall_ends=False,
    ),
}
