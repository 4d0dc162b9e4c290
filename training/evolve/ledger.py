"""The counts of a run, in plain values that are saved with it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from training.evolve.reward import PARTS
from training.evolve.worlds.base import Floats

RECENT_EPISODES = 100


@dataclass
class Ledger:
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
