"""What a learner is handed and what it hands back."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rollouts.game.terms import PlayedGame
from stages.terms import PhaseName
from training.policies.policy import Policy
from training.scores import EvalSummary
from training.settings.phase import Settings


@dataclass(frozen=True)
class RunSpec:
    size: int
    phase: PhaseName
    seed: int
    settings: Settings  # resolved for this board and phase
    teacher: Policy | None = None  # in place of a built-in one
    demos: Sequence[PlayedGame] = ()  # in place of its games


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
    values: dict[str, float] = field(default_factory=dict)  # bc_loss, ppo_loss, reward_mean, kl, entropy…


@dataclass(frozen=True)
class Evaluation:
    recorded: list[PlayedGame]  # EVAL_ROLLOUTS games
    summary: EvalSummary  # of the games that rank the checkpoint
    env_steps: int = 0  # that the weights have trained for
