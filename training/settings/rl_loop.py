"""The RL Loop's settings, with their meanings and ranges. In YAML they stand under `rl_loop`."""

from dataclasses import asdict, dataclass, field
from os import PathLike
from typing import Any, Literal, NamedTuple

from stages.errors import BadParameter
from training.settings.schema import Auto, Overrides, Schema, setting, share
from training.settings.yaml_file import parse_yaml, read_settings_file

SuccessName = Literal["auto", "positive_reward", "cliff_goal", "terminated", "survived"]


@dataclass(frozen=True)
class Exploration:
    strategy: Literal["epsilon_greedy", "greedy"] = setting(
        "epsilon_greedy", "With `greedy`, an episode makes no random move."
    )
    epsilon_start: float = share(0.3, "The first share of random moves.")
    epsilon_end: float = share(0.01, "The share once it has fallen.")
    decay_episodes: int = setting(1000, "The episodes over which it falls in a line.", at_least=1)
    novelty_bonus: float = setting(0.1, "What a move never yet tried adds to its probability.", at_least=0)

    def epsilon(self, episode: int) -> float:
        if self.strategy == "greedy":
            return 0.0
        left = max(1.0 - episode / self.decay_episodes, 0.0)
        return self.epsilon_end + (self.epsilon_start - self.epsilon_end) * left


@dataclass(frozen=True)
class Learning:
    learning_rate: float = setting(1e-3, "AdamW's learning rate.", at_least=0, at_most=1)
    batch_size: int = setting(32, "Attributed positions in an optimizer step.", at_least=1, at_most=65536)
    discount_factor: float = setting(0.99, "Discounts a continuation by its length.", above=0, at_most=1)
    replay_size: int = setting(4096, "Attributed positions kept for replay.", at_least=1, at_most=10**6)
    target_rate: float = setting(
        0.02, "How far the target policy follows the learner at each step.", above=0, at_most=1
    )


@dataclass(frozen=True)
class Weights:
    task_success: float = setting(10.0, "The weight of a success.")
    code_quality: float = setting(2.0, "The weight of quality.")
    efficiency: float = setting(1.0, "The weight of efficiency.")
    safety: float = setting(-2.0, "The weight of an unsafe ending.")
    exploration: float = setting(0.5, "The weight of novelty.")

    @property
    def least_total(self) -> float:
        """The least divisor of a contribution, so that a gap between two small returns stays small."""
        return max(abs(self.task_success), 1.0)


@dataclass(frozen=True)
class AttributionSettings:
    method: Literal["counterfactual", "none"] = setting(
        "counterfactual", "With `none`, every move of an episode shares its outcome."
    )
    sample_size: int = setting(10, "Continuations for each action tried.", at_least=1, at_most=10_000)


@dataclass(frozen=True)
class Training:
    max_episodes: int = setting(10_000, "The run ends here at the latest.", at_least=0)
    save_interval: int = setting(100, "Episodes between saves.", at_least=1)
    eval_interval: int = setting(50, "Episodes between evals.", at_least=1)
    patience: int = setting(10, "Evals with no gain in wins that end a run at its target.", at_least=1)


@dataclass(frozen=True)
class EnvironmentSettings:
    """For a Gymnasium environment only."""

    success: SuccessName = setting("auto", "The test of how an episode ended.")
    max_steps: int | Auto = setting("auto", "The time limit: its own, or else 200.", at_least=1)
    use_mask: bool = setting(True, "Whether the filter follows the `action_mask` that it gives.")
    forbidden_actions: tuple[int, ...] = setting((), "Actions that the filter never lets through.")
    options: dict[str, Any] = field(default_factory=dict, metadata={"meaning": "For `gymnasium.make`."})


class Effort(NamedTuple):
    """How much of each kind of work is done. Each environment has figures that suit the cost of its steps."""

    explorations: float
    verifications: float
    reflections: float
    updates: float
    horizon: int
    sharpness: float
    anchor_weight: float
    anchor_batch: int
    eval_games: int
    held_out_games: int
    target_success: float
    rare_starts: float = 0.0
    curriculum: float = 0.0


def _auto(meaning: str, **limits: float) -> Any:
    return setting("auto", meaning, None, **limits)


@dataclass(frozen=True)
class EffortSettings:
    explorations: float | Auto = _auto("Exploration questions for each episode.", at_least=0, at_most=1000)
    verifications: float | Auto = _auto("Verification questions for each episode.", at_least=0, at_most=1000)
    reflections: float | Auto = _auto("Lost games explained for each episode.", at_least=0, at_most=1000)
    updates: float | Auto = _auto("Optimizer steps for each episode.", at_least=0, at_most=1000)
    horizon: int | Auto = _auto("The steps after which a continuation is judged.", at_least=1)
    sharpness: float | Auto = _auto("How strongly a contribution favours one action.", above=0, at_most=1e4)
    anchor_weight: float | Auto = _auto("How firmly the target policy holds the learner.", at_least=0)
    anchor_batch: int | Auto = _auto("Ordinary positions in an optimizer step.", at_least=1, at_most=4096)
    eval_games: int | Auto = _auto("New games in an eval.", at_least=1, at_most=100_000)
    held_out_games: int | Auto = _auto("Games in the comparison with the best.", at_least=2, at_most=100_000)
    target_success: float | Auto = _auto("The held-out rate at which a run may end.", at_least=0, at_most=1)
    rare_starts: float | Auto = _auto("The share of starts from rare positions.", at_least=0, at_most=1)
    curriculum: float | Auto = _auto("The least share of explorations in won games.", at_least=0, at_most=1)

    def over(self, automatic: Effort) -> Effort:
        return automatic._replace(**{name: value for name, value in asdict(self).items() if value != "auto"})


@dataclass(frozen=True)
class LoopSettings:
    enabled: bool = setting(True, "With `false`, the RL Loop refuses to run.")
    exploration: Exploration = field(default_factory=Exploration)
    learning: Learning = field(default_factory=Learning)
    weights: Weights = field(default_factory=Weights, metadata={"key": "reward.weights"})
    attribution: AttributionSettings = field(default_factory=AttributionSettings)
    training: Training = field(default_factory=Training)
    environment: EnvironmentSettings = field(default_factory=EnvironmentSettings)
    effort: EffortSettings = field(default_factory=EffortSettings)


LOOP_SETTINGS = Schema(LoopSettings)


def read_config(path: str | PathLike[str]) -> LoopSettings:
    return parse_config(read_settings_file(path), str(path))


def parse_config(text: str | bytes, source: str) -> LoopSettings:
    return LOOP_SETTINGS.apply(parse_yaml(LOOP_SETTINGS, text, source, under="rl_loop"), LoopSettings())


def unflatten(values: Overrides, source: str) -> LoopSettings:
    """From the flat mapping that a run stores."""
    return LOOP_SETTINGS.apply(LOOP_SETTINGS.parse(values.items(), source), LoopSettings())


def check_enabled(settings: LoopSettings) -> None:
    if not settings.enabled:
        raise BadParameter("loop_disabled", "The settings turn the RL Loop off: rl_loop.enabled is false.")
