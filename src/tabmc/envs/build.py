"""From a world's description to the world."""

from functools import lru_cache

from tabmc.envs.grid import grid_world
from tabmc.envs.gym import gymnasium_world
from tabmc.envs.settings import GridSettings, WorldSettings
from tabmc.envs.world import World


@lru_cache(maxsize=16)
def build_world(settings: WorldSettings) -> World:
    return grid_world(settings) if isinstance(settings, GridSettings) else gymnasium_world(settings)
