"""All that a run's episodes and evals share: its counters, best policy and optimizer, and their store."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from stages.errors import MissingData, SnakeLabError
from stages.formats.rl_loop import JOURNALS, LoopFolder, LoopMetrics
from stages.storage import files, lines, records
from stages.storage.tensorboard import EventLog
from training.algorithms.rl_loop.agents import Agent
from training.algorithms.rl_loop.envs.base import Floats
from training.algorithms.rl_loop.optimizer import PolicyOptimizer
from training.algorithms.rl_loop.playing import PARTS, Curiosity, Results, Runner, Trajectory
from training.algorithms.rl_loop.questions import Findings, HardPositions
from training.algorithms.rl_loop.ranking import Best
from training.algorithms.rl_loop.starts import RarePositions
from training.monitoring import Monitor, Unwatched
from training.policies.checkpoints import load_tensors, save_tensors
from training.settings.rl_loop import LoopSettings

TAGS = {
    "avg_reward": "Reward/avg",
    "success_rate": "Success/rate",
    "mean_return": "Return/eval",
    "exploration_rate": "Exploration/epsilon",
    "policy_stability": "Policy/stability",
}
RECENT_EPISODES = 100
HORIZON_SHARE = 0.5  # of the mean length of the last eval's games


class Store:
    def __init__(self, root: Path) -> None:
        self.folder = LoopFolder(str(root.absolute()))
        self._events = EventLog(self.folder.root / "tensorboard")
        self._saved_lengths = dict.fromkeys(JOURNALS, 0)  # of the journals that are yet to be cut back

    def append(self, journal: str, new_lines: Iterable[object]) -> None:
        self._drop_unsaved()
        lines.append(self.folder.journal(journal), *new_lines, durable=False)

    def add_eval(self, metrics: LoopMetrics) -> None:
        self.append("metrics", [metrics])
        if self._events.file is None:
            self._events.restart(metrics.episode - 1)
        scalars = {tag: value for name, tag in TAGS.items() if (value := getattr(metrics, name)) is not None}
        parts = {f"Reward/{part}": value for part, value in metrics.reward_parts.items()}
        self._events.add([(metrics.episode, time.time(), scalars | parts)])

    def write_state(self, state: Mapping[str, Any]) -> None:
        self._drop_unsaved()
        paths = {name: self.folder.journal(name) for name in JOURNALS}
        lengths = {name: path.stat().st_size if path.exists() else 0 for name, path in paths.items()}
        save_tensors(self.folder.state, records.versioned({"journals": lengths, **state}))

    def read_state(self) -> dict[str, Any] | None:
        if not (self.folder.state.exists() or self._has_results()):
            return None
        self.folder.check_none_newer()
        with suppress(MissingData):
            if isinstance(state := load_tensors(self.folder.state), dict) and "version" in state:
                return state
        raise self.damaged()

    def _has_results(self) -> bool:
        """Before its first save, a run has no best and one eval. Beginning again must overwrite no more."""
        metrics = self.folder.journal("metrics")
        evals = metrics.read_bytes().count(b"\n") if metrics.is_file() else 0
        return evals > 1 or self.folder.policy("best").exists()

    def rewind_to(self, state: Mapping[str, Any]) -> None:
        """The next write first cuts off what the journals gained after this save, so that no line repeats."""
        self._saved_lengths = {name: int(state["journals"][name]) for name in JOURNALS}

    def _drop_unsaved(self) -> None:
        for name, saved in self._saved_lengths.items():
            path = self.folder.journal(name)
            if path.exists():
                # After a power cut or a repair, the saved length may lie within a line, or beyond the end.
                length = next((end for end, _ in lines.backwards(path) if end <= saved), 0)
                with files.changing(path):
                    os.truncate(path, length)
        self._saved_lengths = {}

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """A state that lacks a part, or has one of another shape, is damaged."""
        try:
            yield
        except SnakeLabError:
            raise
        except (LookupError, TypeError, ValueError, RuntimeError) as error:
            raise self.damaged() from error

    def damaged(self) -> MissingData:
        cause = "it is missing, damaged or of another version"
        return MissingData("damaged_file", f"Cannot resume from {self.folder.state}: {cause}.")


@dataclass
class LoopCounters:
    episode: int = 0
    questions: int = 0
    attributions: int = 0
    recent_parts: list[list[float]] = field(default_factory=list)  # the weighted parts of the last episodes
    last_eval: dict[str, Any] = field(default_factory=dict)
    unchallenged: list[int] = field(default_factory=lambda: [0, 0])  # eval wins and games since a comparison
    challenged_at: int = 0  # the episode of the last comparison
    evals_since_gain: int = 0  # since the best last gained held-out wins
    success_rate_before: float | None = None  # on the unseen games, as is the next
    success_rate_after: float | None = None
    reported_best: int | None = None  # the episode of the best that has that rate
    return_before: float | None = None  # on the unseen games too
    return_after: float | None = None
    successes: int = 0  # among the episodes and the eval games, as is the next
    early_failures: int = 0
    new_game_rate: float = 0.0  # the success rate of the latest episodes that began as new games

    @property
    def mastery(self) -> float:
        """How often a new game is won, with random moves or without: the search for success ends at 1."""
        return max(self.new_game_rate, self.last_eval["success_rate"])

    def add_endings(self, results: Results) -> None:
        self.successes += int(results.succeeded.sum())
        self.early_failures += int(results.unsafe.sum())

    def add_episodes(self, weighted_parts: Floats) -> None:
        self.episode += len(weighted_parts)
        self.recent_parts = [*self.recent_parts, *weighted_parts.tolist()][-RECENT_EPISODES:]

    @property
    def reward_parts(self) -> dict[str, float]:
        if not self.recent_parts:
            return {}
        return dict(zip(PARTS, np.mean(self.recent_parts, axis=0).tolist(), strict=True))

    @property
    def avg_reward(self) -> float | None:
        return sum(self.reward_parts.values()) if self.recent_parts else None


class TrainerState:
    def __init__(self, agent: Agent, settings: LoopSettings, seed: int, store: Store) -> None:
        self.agent, self.settings, self.seed, self.store = agent, settings, seed, store
        self.environment = agent.environment
        self.effort = settings.effort.over(self.environment.effort)
        self.random = np.random.default_rng(seed)
        self.counters = LoopCounters()
        self.curiosity = Curiosity(len(self.environment.action_names))
        self.hard = HardPositions(self.environment)
        self.rare = RarePositions(self.environment, self.curiosity)
        self.optimizer = PolicyOptimizer(agent, settings.learning, self.effort)
        self.best = Best(agent.network)
        self.unexplained: list[Trajectory] = []  # the games that the bare policy lost in the last eval
        self.monitor: Monitor = Unwatched()

    def runner(self, network: nn.Module) -> Runner:
        return Runner(self.environment, self.agent.player(network), self.curiosity, self.monitor)

    @property
    def horizon(self) -> int:
        """Where the aim is to last, a continuation must grow with the policy, or every move would succeed."""
        if not (self.environment.horizon_grows and self.settings.effort.horizon == "auto"):
            return self.effort.horizon
        return max(self.effort.horizon, round(HORIZON_SHARE * self.counters.last_eval["mean_steps"]))

    @property
    def doubtful_endings(self) -> int:
        """The episodes that terminated, for as long as none has passed a success test that may be wrong."""
        success = self.environment.success
        if success is None or success.is_known_right or self.counters.successes or self.best.success_rate:
            return 0
        return self.counters.early_failures

    def trajectory_records(self, games: list[Trajectory], results: Results) -> list[dict[str, Any]]:
        weighted = results.weighted(self.settings.weights)
        return [
            {
                "id": game.id,
                "succeeded": game.succeeded,
                "steps": len(game),
                "total_reward": float(parts.sum()),
                "reward_parts": dict(zip(PARTS, parts.tolist(), strict=True)),
                "env_return": float(own),
                "start": game.start.pack(0),
                "actions": game.actions.tolist(),
            }
            for game, parts, own in zip(games, weighted, results.returns, strict=True)
        ]

    def write_findings(self, findings: Findings) -> None:
        counters, when = self.counters, {"episode": self.counters.episode}
        numbered = enumerate(findings.questions, counters.questions + 1)
        lines = ({"id": f"q{number}", **when, "type": one.type, **vars(one)} for number, one in numbered)
        self.store.append("questions", lines)
        self.store.append("attributions", (when | vars(one) for one in findings.attributions))
        counters.questions += len(findings.questions)
        counters.attributions += len(findings.attributions)

    def snapshot(self) -> dict[str, Any]:
        return {
            "world": self.environment.name,
            "ledger": asdict(self.counters),
            "random": self.random.bit_generator.state,
            "visits": torch.from_numpy(self.curiosity.visits),
            "hard": self.hard.snapshot(),
            "rare": self.rare.snapshot(),
            "optimizer": self.optimizer.snapshot(),
            "best": self.best.snapshot(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.counters = LoopCounters(**state["ledger"])
        self.random.bit_generator.state = state["random"]
        self.curiosity.visits[:] = state["visits"].numpy()
        self.hard.restore(state["hard"])
        self.rare.restore(state["rare"])
        self.optimizer.restore(state["optimizer"])
        self.best.restore(state["best"])
