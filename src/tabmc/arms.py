"""An arm is one algorithm on one environment: all that a run depends on, except its seed."""

import json
from dataclasses import asdict, dataclass

from tabmc.envs.settings import WorldSettings
from tabmc.methods import Method


@dataclass(frozen=True)
class Arm:
    environment: str
    algorithm: str
    world: WorldSettings
    method: Method
    base_seed: int

    def as_json(self) -> str:
        settings = asdict(self)
        settings["method"] = {"name": self.method.name} | {
            key: None if value == float("inf") else value
            for key, value in settings["method"].items()
        }
        return json.dumps(settings, ensure_ascii=False)
