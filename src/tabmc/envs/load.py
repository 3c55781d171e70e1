"""From what a user types as ENV to the world."""

import re
from dataclasses import replace
from pathlib import Path

from tabmc.envs.build import build_world
from tabmc.envs.maps import read_map
from tabmc.envs.settings import BUILTIN, GridSettings, GymnasiumSettings
from tabmc.envs.world import World
from tabmc.errors import InputError
from tabmc.mdp import check_share

_GYMNASIUM_ID = re.compile(r"([\w-]+/)?[\w-]+-v\d+")


def load_world(env: str, *, gamma: float = 1.0, slip: float = 0.0, legend: str = "") -> World:
    """The built-in world, map file or Gymnasium id that `env` names, tried in that order.

    `slip` applies to built-in worlds and maps, and `legend` to maps. Raises `InputError`.
    """
    check_share("gamma", gamma)
    check_share("slip", slip)
    if env in BUILTIN:
        if legend:
            raise InputError(f"{env}: a legend applies only to a map file, and this is built in")
        return build_world(replace(BUILTIN[env], gamma=gamma, slip=slip))
    if env and _may_exist(Path(env)):
        return build_world(GridSettings(read_map(Path(env), legend), gamma, slip))
    if not _GYMNASIUM_ID.fullmatch(str(env)):
        raise InputError(
            f"{env}: no such file; give a map file, {', '.join(BUILTIN)}, "
            "or a Gymnasium id such as FrozenLake-v1"
        )
    if slip or legend:
        raise InputError(
            f"{env}: no such map file, and {'slip' if slip else 'a legend'} "
            "does not apply to a Gymnasium id"
        )
    return build_world(GymnasiumSettings(env, gamma=gamma))


def _may_exist(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # such as a locked folder, which reading will report
        return True
