"""What a run of the RL Loop was asked to do. It is stored with the run, which resumes by it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from stages.errors import BadParameter
from stages.storage import files
from stages.storage.files import Shape
from stages.storage.paths import relative
from stages.terms import now_ms
from training.runs.evolving.folders import LoopFolder
from training.runs.named_policies import find_policy_or_file
from training.settings.rl_loop import LOOP_SETTINGS, LoopSettings, unflatten

if TYPE_CHECKING:
    from training.algorithms.rl_loop.trainer import AgentTrainer

SHAPE: Shape = {"policy": str | None, "env": str | None, "seed": int, "settings": dict, "created_at_ms": int}


@dataclass(frozen=True)
class Plan:
    policy: str | None  # as the user named it
    env: str | None
    seed: int = 0
    settings: LoopSettings = field(default_factory=LoopSettings)
    created_at_ms: int = field(default_factory=now_ms)

    def checkpoint(self) -> Path | None:
        return None if self.policy is None else find_policy_or_file(self.policy).weights()

    def trainer(self, storage: Path, checkpoint: Path | None) -> "AgentTrainer":
        # Not at the top: it imports torch, and the web process reads plans too.
        from training.algorithms.rl_loop.trainer import AgentTrainer

        return AgentTrainer(storage, policy=checkpoint, env=self.env, settings=self.settings, seed=self.seed)


def write_plan(folder: LoopFolder, plan: Plan) -> None:
    files.write_json(folder.run, vars(plan) | {"settings": LOOP_SETTINGS.flatten(plan.settings)})


def read_plan(folder: LoopFolder) -> Plan:
    stored = files.read_json(folder.run, SHAPE)
    try:
        settings = unflatten(stored["settings"], relative(folder.run))
    except BadParameter as error:
        raise files.damaged(folder.run, "its settings are not those of this release") from error
    return Plan(stored.get("policy"), stored.get("env"), stored["seed"], settings, stored["created_at_ms"])


def open_trainer(folder: LoopFolder) -> "AgentTrainer":
    """The run's trainer, as it was last saved."""
    plan = read_plan(folder)
    return plan.trainer(folder.root, None if plan.policy is None else folder.files.policy("start"))
