"""What a trainer is asked to work on. A saved run supplies whatever the caller leaves out."""

from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np

from stages.errors import BadParameter
from stages.formats.rl_loop import LoopFolder
from stages.storage.migrations import LOOP_REVISION
from training.algorithms.rl_loop.agents import Agent, GymAgent, SnakeAgent
from training.algorithms.rl_loop.envs.gym import Env
from training.algorithms.rl_loop.envs.intake import open_environment
from training.algorithms.rl_loop.envs.success import SuccessTest
from training.policies.names import named_or_file
from training.settings.rl_loop import LOOP_SETTINGS, LoopSettings, unflatten


def check_seed(seed: Any, name: str) -> None:
    if seed is not None and not (isinstance(seed, int | np.integer) and 0 <= seed < 2**63):
        raise BadParameter("bad_seed", f"A {name} is a whole number from 0, not {seed!r}.")


def _plain(value: Any) -> Any:
    """A saved state holds no numpy numbers: it would not load."""
    if isinstance(value, list | tuple):
        return type(value)(map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value


@dataclass(frozen=True)
class Task:
    policy: str | PathLike[str] | None
    env: str | Env | None
    settings: LoopSettings | None
    seed: int | None
    success: SuccessTest | None

    def completed_by(self, state: dict[str, Any], folder: LoopFolder) -> "Task":
        saved = state["terms"]  # an earlier `snapshot`
        if self.seed not in (None, saved["seed"]):  # it picks the games that the best was scored on
            message = f"{folder.root} holds a run with the seed {saved['seed']}, not {self.seed}."
            raise BadParameter("bad_storage", message)
        if saved["own_success"] and self.success is None:  # the best was scored by it
            message = (
                f"{folder.root} holds a run with its own success test: give its `env` and `success` again."
            )
            raise BadParameter("bad_parameter", message)
        own = unflatten(saved["settings"], str(folder.state))
        settings = self.settings or own
        if settings.environment.success == "auto":  # likewise
            settings = LOOP_SETTINGS.apply({"environment.success": own.environment.success}, settings)
        task = replace(self, settings=settings, seed=saved["seed"])
        if self.policy is not None or self.env is not None:
            return task
        if not (saved["snake"] or saved["env"]):
            message = f"{folder.root} holds a run on {state['world']}: give its `env` or `policy` again."
            raise BadParameter("bad_parameter", message)
        return replace(task, policy=folder.policy("best") if saved["snake"] else None, env=saved["env"])

    def snapshot(self) -> dict[str, Any]:
        by_name = isinstance(self.env, str) and self.success is None  # code cannot be stored
        return {
            "snake": self.policy is not None,
            "env": self.env if by_name else None,
            "own_success": self.success is not None,
            "settings": {
                key: _plain(value) for key, value in LOOP_SETTINGS.flatten(self.settings_or_default).items()
            },
            "seed": self.seed_or_default,
            "revision": LOOP_REVISION,
        }

    @property
    def settings_or_default(self) -> LoopSettings:
        return self.settings or LoopSettings()

    @property
    def seed_or_default(self) -> int:
        return int(self.seed or 0)

    def open_agent(self) -> Agent:
        if self.policy is not None and self.env is None:
            return SnakeAgent(named_or_file(self.policy).weights())
        if self.env is not None and self.policy is None:
            settings = self.settings_or_default.environment
            environment = open_environment(self.env, settings, self.success)
            return GymAgent(environment, self.seed_or_default)
        raise BadParameter("bad_parameter", "Give either a Snake checkpoint or a Gymnasium environment.")
