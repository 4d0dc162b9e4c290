"""What a learner is handed and what it hands back. It imports nothing heavy."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from rollouts.game.terms import PlayedGame
from stages.terms import PhaseName
from training.scores import EvalSummary
from training.settings.phase import PHASE_SETTINGS, Settings

if TYPE_CHECKING:
    from training.policies.policy import Policy

DIVIDED = (
    *("bc.train_rollout_count", "bc.student_samples", "bc.student_games"),
    *("ppo.environments", "ppo.rollout_steps", "ppo.value_warmup_steps"),
)


@dataclass(frozen=True)
class RunSpec:
    size: int
    phase: PhaseName
    seed: int
    settings: Settings
    teacher: "Policy | None" = None  # in place of a built-in one
    demos: Sequence[PlayedGame] = ()  # in place of its games

    def shares(self) -> list["RunSpec"]:
        """One for each board that it trains on, its own first. They divide the samples between them."""
        sizes = self.settings.snake.sizes(self.size)
        whole = PHASE_SETTINGS.flatten(self.settings)
        each = PHASE_SETTINGS.apply({key: -(-whole[key] // len(sizes)) for key in DIVIDED}, self.settings)
        return [replace(self, size=size, settings=each) for size in sizes]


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
    env_steps: int = 0  # that the weights have trained for


@dataclass(frozen=True)
class Pace:
    round_seconds: float  # with its eval
    once_seconds: float = 0.0  # the work still to come that no later round repeats: PPO's warm-up
