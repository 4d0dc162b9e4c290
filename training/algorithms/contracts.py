"""What a learner is handed and what it hands back. It imports nothing heavy."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

from rollouts.game.terms import PlayedGame
from stages.terms import PhaseName
from training.monitoring import Monitor
from training.scores import EvalSummary
from training.settings.phase import Settings


@dataclass(frozen=True)
class RunSpec:
    size: int
    phase: PhaseName
    seed: int
    settings: Settings


@dataclass
class Counters:
    episode: int = 0  # BC passes or PPO rounds, cut short or not
    rounds: int = 0  # rounds that ran to their end
    env_steps: int = 0


@dataclass(frozen=True)
class EpisodeMetrics:
    """One metrics line, less what the run adds: the stage, the phase, the time and the coverage."""

    episode: int
    env_steps: int  # since the phase began
    step_count: int  # samples learned from, or steps collected, in this episode
    partial: bool  # a stop cut it short
    ends_round: bool  # nothing follows it in this round, so its weights are the ones evaluated
    values: dict[str, float] = field(default_factory=dict)  # bc_loss, ppo_loss, reward_mean, kl, entropy…


@dataclass(frozen=True)
class TeacherBatch:
    """The teacher's own games of a BC round, and how they fared at the coverage gate."""

    episode_start: int  # the first episode that learns from them
    games: list[PlayedGame]  # the admitted ones
    rejected: int
    rollout_count: int
    min_rollout_coverage: float
    max_steps: int
    max_attempts: int


@dataclass(frozen=True)
class Evaluation:
    recorded: list[PlayedGame]  # EVAL_ROLLOUTS games
    summary: EvalSummary  # of the games that rank the checkpoint


@dataclass(frozen=True)
class Pace:
    round_seconds: float  # with its eval
    once_seconds: float = 0.0  # the work still to come that no later round repeats: PPO's warm-up


class Learner(Protocol):
    counters: Counters

    @property
    def device_name(self) -> str: ...

    @property
    def budget_rounds(self) -> int:
        """The rounds over which the schedules run, and that `train` does by default."""

    def train_round(self, monitor: Monitor) -> Iterator[TeacherBatch | EpisodeMetrics]:
        """Train for a round, yielding each result as it comes, and return soon after a stop.

        A stop that comes before the round changed anything yields no episode, and the last
        checkpoint still holds. Raises `TrainingFailed` when the round cannot be done.
        """

    def measure_pace(self) -> Pace:
        """Time a little of each kind of work, which changes nothing, and scale it up to a round."""

    def snapshot(self) -> dict[str, Any]:
        """Copy all that a resume needs, as CPU tensors and plain values that another thread may write."""

    def evaluate(self, monitor: Monitor) -> Evaluation:
        """Play the current episode's eval to its end, whether or not a stop was asked for."""
