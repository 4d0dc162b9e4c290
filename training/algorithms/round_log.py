"""What an algorithm reports while it trains a round: its progress, its figures and its steps."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from rollouts.game.terms import PlayedGame
from training.monitoring import Activity, Monitor, Progress

TICKS = 1000  # of the meter, for each part of a round


def figure_name(given: object) -> str:
    """Curves show only plain words, so a plug-in's `train/loss` becomes `train_loss`."""
    return re.sub(r"\W", "_", str(given), flags=re.ASCII)


@dataclass(frozen=True)
class TeacherBatch:
    """The teacher's own games of a BC round, and how they fared at the coverage gate."""

    games: list[PlayedGame]  # the admitted ones
    rejected: int
    rollout_count: int
    min_rollout_coverage: float
    max_steps: int
    max_attempts: int
    episode_start: int = 0  # the first episode that learns from them


@dataclass
class Tally:
    """One episode's figures so far."""

    samples: int = 0
    steps: int = 0
    updates: int = 0
    sums: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    weights: dict[str, int] = field(default_factory=lambda: defaultdict(int))

    def add(self, name: str, total: float, weight: int) -> None:
        self.sums[name] += total
        self.weights[name] += weight

    def means(self) -> dict[str, float]:
        return {name: total / self.weights[name] for name, total in self.sums.items() if self.weights[name]}


class RoundLog:
    """It is also the `Monitor` of the work in hand, whose progress it shows as a part of the whole round."""

    def __init__(
        self, monitor: Monitor, end_episode: Callable[[], None], keep: Callable[[TeacherBatch], None]
    ) -> None:
        self._monitor = monitor
        self.end_episode = end_episode  # for a round of several episodes. Its last ends by itself
        self.keep_teacher_games = keep
        self.tally = Tally()
        self._parts, self._part, self._ticks = 1, -1, 0

    def plan(self, parts: int) -> None:
        """The round has so many parts, each begun by `next_part`."""
        self._parts = parts

    def next_part(self, activity: Activity, total: int = 1) -> Progress:
        self._part += 1
        return Progress(self, activity, total)

    def count_samples(self, samples: int) -> None:
        self.tally.samples += samples

    def count_steps(self, steps: int, reward: float | None = None) -> None:
        """Steps of the game, and what the game paid for them all."""
        self.tally.steps += steps
        if reward is not None:
            self.tally.add("reward_mean", reward, steps)

    def record_update(self, means: dict[str, float], samples: int) -> None:
        """The figures of an optimizer step. An episode's are their means over its samples."""
        self.tally.updates += 1
        for name, mean in means.items():
            self.tally.add(name, mean * samples, samples)

    def record(self, name: str, value: float) -> None:
        self.tally.add(name, value, 1)

    def stop_requested(self) -> bool:
        return self._monitor.stop_requested()

    def report(self, activity: Activity, done: int, total: int) -> None:
        reached = max(self._part, 0) * TICKS + done * TICKS // max(total, 1)
        self._ticks = min(max(self._ticks, reached), self._parts * TICKS)
        self._monitor.report(activity, self._ticks, self._parts * TICKS)
