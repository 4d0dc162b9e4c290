"""The parts that a run's episodes and its evals share."""

from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from torch import nn

from training.evolve.curiosity import Curiosity
from training.evolve.hard_positions import HardPositions
from training.evolve.judge import Best
from training.evolve.ledger import Ledger
from training.evolve.optimizer import PolicyOptimizer
from training.evolve.playing import Arena
from training.evolve.questions import Findings
from training.evolve.reward import PARTS, Results
from training.evolve.settings import LoopSettings
from training.evolve.store import Store
from training.evolve.subjects import Subject
from training.evolve.trajectories import Trajectory
from training.learners.contracts import Monitor, Unwatched


class Workshop:
    def __init__(self, subject: Subject, settings: LoopSettings, seed: int, store: Store) -> None:
        self.subject, self.settings, self.seed, self.store = subject, settings, seed, store
        self.world = subject.world
        self.effort = settings.effort.over(self.world.effort)
        self.random = np.random.default_rng(seed)
        self.ledger = Ledger()
        self.curiosity = Curiosity(len(self.world.action_names))
        self.hard = HardPositions(self.world)
        self.optimizer = PolicyOptimizer(subject, settings.learning, self.effort)
        self.best = Best(subject.network)
        self.unexplained: list[Trajectory] = []  # the games that the bare policy lost in the last eval
        self.monitor: Monitor = Unwatched()

    def arena(self, network: nn.Module) -> Arena:
        return Arena(self.world, self.subject.player(network), self.curiosity, self.monitor)

    def trajectory_records(self, games: list[Trajectory], results: Results) -> list[dict[str, Any]]:
        return [
            {
                "id": game.id,
                "succeeded": game.succeeded,
                "steps": len(game),
                "total_reward": float(parts.sum()),
                "reward_parts": dict(zip(PARTS, parts.tolist(), strict=True)),
                "start": game.start.pack(0),
                "actions": game.actions.tolist(),
            }
            for game, parts in zip(games, results.weighted(self.settings.weights), strict=True)
        ]

    def write_findings(self, findings: Findings) -> None:
        ledger, when = self.ledger, {"episode": self.ledger.episode}
        numbered = enumerate(findings.questions, ledger.questions + 1)
        lines = ({"id": f"q{number}", **when, "type": one.type, **vars(one)} for number, one in numbered)
        self.store.append("questions", lines)
        self.store.append("attributions", (when | vars(one) for one in findings.attributions))
        ledger.questions += len(findings.questions)
        ledger.attributions += len(findings.attributions)

    def snapshot(self) -> dict[str, Any]:
        return {
            "world": self.world.name,
            "ledger": asdict(self.ledger),
            "random": self.random.bit_generator.state,
            "visits": torch.from_numpy(self.curiosity.visits),
            "hard": self.hard.snapshot(),
            "optimizer": self.optimizer.snapshot(),
            "best": self.best.snapshot(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.ledger = Ledger(**state["ledger"])
        self.random.bit_generator.state = state["random"]
        self.curiosity.visits[:] = state["visits"].numpy()
        self.hard.restore(state["hard"])
        self.optimizer.restore(state["optimizer"])
        self.best.restore(state["best"])
