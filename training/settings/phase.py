"""The settings of BC and PPO, with their meanings and ranges.

The defaults are the requirements' numbers, with every addition of ours off. A stored run that lacks a setting
gets its default, so a new setting must default to what was done before it.

A setting's YAML key is `section.name`, and its environment variable is `SECTION_NAME`.
"""

import re
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from rollouts.game.terms import MAX_STEPS, Rewards, Rules, auto_step_cap, check_size
from stages.errors import BadParameter
from stages.terms import tidy
from training.registry import ALGORITHMS, NETWORKS, OWN_VIEW, REWARDS, TEACHERS, VIEWS, Part, plug_ins
from training.registry import NO_TEACHER as NO_TEACHER
from training.settings.schema import MAX_GAMES, MAX_SAMPLES, Auto, Schema, Setting, setting, share


def _step_cap(default: int | Auto, game: str) -> Any:
    return setting(default, f"The step cap of {game}.", at_least=1, at_most=MAX_STEPS)


def _max_grad_norm(default: float) -> Any:
    return setting(default, "A longer gradient is cut to this length; 0 never cuts.", at_least=0)


@dataclass(frozen=True)
class SnakeSettings:
    """The game, the network and the device: what both phases share."""

    network: str = setting(
        "vit", "The CNN → ViT, a compact head-centred network, or a plug-in.", choices=NETWORKS
    )
    view: str = setting(
        OWN_VIEW,
        "What the network sees, if not its own view. Unless a network is named too, it is then `plain`.",
        choices=ChainMap[str, object](VIEWS, {OWN_VIEW: None}),  # type: ignore[arg-type]
    )
    algorithm: str = setting("ppo", "What trains in the second phase: PPO, or a plug-in.", choices=ALGORITHMS)
    reward: str = setting(
        "game", "What the second phase is paid: the game's reward, or a plug-in's.", choices=REWARDS
    )
    teacher: str = setting(
        "cycle",
        "Who labels the moves: a planner, any policy, `pretrained` for the board's shipped MLP, or `none`.",
        choices=TEACHERS,
        or_text=True,
    )
    planner: Literal["none", "streets", "tree", "cycle"] = setting(
        "none", "Where the teacher is a policy, the planner whose safe moves it is kept to."
    )
    more_sizes: str = setting("", "Other boards to train on at the same time, such as 5..9,12.")
    device: Literal["auto", "cuda", "mps", "cpu"] = setting("auto", "The first device to try.")
    precision: Literal["auto", "fp32", "bf16"] = setting(
        "auto", "Of training, never of a score. `auto` is bf16 where that is quicker."
    )
    micro_batch: int | Auto = setting(
        "auto", "Samples in the network at once; a larger batch accumulates its gradient.", at_least=1
    )
    small_start: bool = setting(
        False,
        "Whether convolutions before a batch norm are scaled down for BC, to learn sooner, and up for PPO.",
    )
    safety_margin: float = setting(
        0.0, "The safety term counts unsafe moves as if their logits were higher by this.", at_least=0
    )
    starving: bool = setting(False, "Whether 4·N² steps without food end a game.")
    ranking_games: int | Auto = setting(
        0,
        "Whole games on fixed seeds that score a checkpoint; with 0, the five recorded ones do.",
        at_least=0,
        at_most=MAX_GAMES,
    )
    ranking_openings: int = setting(
        0,
        "Games played to length 8 by a checkpoint that wins all of those. Fewer failures rank higher.",
        at_least=0,
        at_most=MAX_GAMES,
    )
    score_every: int | Auto = setting(
        1,
        "Rounds from one scored checkpoint to the next. A run's first and last are always scored.",
        at_least=1,
        at_most=10,
    )
    hunger_budget: float = setting(2.0, "The hunger penalty of a game spent wholly hungry.", at_least=0)
    hunger_grace_steps: int = setting(
        50, "Steps without food before the hunger penalty starts.", at_least=0, at_most=MAX_STEPS
    )
    terminal_incomplete_beta: float = setting(
        50.0, "An unfinished game costs this times the share of the board left empty.", at_least=0
    )
    completion_bonus: float = setting(50.0, "The reward for filling the board.", at_least=0)
    distance_shaping: float = setting(0.02, "The reward for a step towards the food.", at_least=0)
    food_reward: float = setting(1.0, "The reward for a food.", at_least=0)
    death_reward: float = setting(-10.0, "The reward for a collision, or for starving.", at_most=0)

    def sizes(self, own: int) -> list[int]:
        found = [own]
        for part in filter(None, re.split("[,+]", tidy(self.more_sizes).replace(" ", ""))):
            if not (match := re.fullmatch(r"([0-9]{1,3})(?:(?:\.\.|-)([0-9]{1,3}))?", part)):
                raise BadParameter(
                    "bad_setting", f"snake.more_sizes is written as 5..9,12, not {part!r:.80}."
                )
            first, last = sorted(check_size(int(end)) for end in (match[1], match[2] or match[1]))
            found += range(first, last + 1)
        return list(dict.fromkeys(found))

    def rules(self, size: int, max_steps: int | Auto) -> Rules:
        rewards = Rewards(**{name: getattr(self, name) for name in Rewards._fields})
        return Rules(size, auto_step_cap(size) if max_steps == "auto" else max_steps, self.starving, rewards)


@dataclass(frozen=True)
class VitSettings:
    """The shape of the CNN → ViT. A checkpoint stores it, and a phase that starts from one keeps it."""

    channels: int = setting(
        64,
        "Of the convolutions before the stride; those after it have twice as many.",
        at_least=1,
        at_most=512,
    )
    blocks: int = setting(2, "Residual blocks on each side of the stride.", at_least=0, at_most=16)
    width: int = setting(256, "Of a token; a multiple of 4 and of `heads`.", at_least=4, at_most=2048)
    layers: int = setting(6, "Transformer layers.", at_least=1, at_most=48)
    heads: int = setting(8, "Attention heads.", at_least=1, at_most=64)
    egocentric: bool = setting(
        False, "Whether the network turns the board to face up, and reads it from the snake's head."
    )
    class_token: bool = setting(
        False, "Whether an egocentric network updates only a class token, which is several times quicker."
    )

    def check(self) -> None:
        if self.width % 4 or self.width % self.heads:
            message = f"vit.width must be a multiple of 4 and of vit.heads ({self.heads}), not {self.width}."
            raise BadParameter("bad_setting", message)


@dataclass(frozen=True)
class LearnerSettings:
    """What BC and PPO both have. Each gives the first three its own defaults."""

    budget_rounds: int | Auto
    episodes_per_train: int | Auto
    lr: float
    lr_hold_share: float = setting(
        0.0, "The share of the budget before the learning rate starts to fall.", at_least=0, at_most=0.9
    )
    final_lr_share: float = share(
        1.0, "The learning rate falls to this share of its start over the budget, and stays there."
    )
    target_coverage: float = share(
        0.0, "The phase pauses at the first eval that reaches this coverage; 0 sets no target."
    )
    eval_max_steps: int | Auto = _step_cap(2048, "an eval game")
    optimizer: Literal["adamw", "muon"] = setting(
        "adamw", "`muon` takes over the wide linear layers from AdamW, and needs far fewer samples."
    )
    weight_decay: float = setting(0.01, "AdamW's weight decay.", at_least=0)
    safety_weight: float = setting(
        0.0, "The weight of −log(the probability given to the teacher's safe moves).", at_least=0
    )
    skip_forced_share: float = share(
        0.75, "The share of forced moves that are played without being samples, in games with masked moves."
    )
    hard_position_share: float = share(
        0.0, "For each sample, this many hard positions are made, by cutting the tail or moving the food."
    )
    opening_share: float = share(
        0.0, "For each sample, this many first steps of new games join the hard positions."
    )


@dataclass(frozen=True)
class BcSettings(LearnerSettings):
    """Behaviour cloning."""

    budget_rounds: int | Auto = setting(50, "The rounds that `train` does by default.", at_least=1)
    skip_if_outgrown: bool = setting(
        False, "Whether BC pauses at once for weights that already win three games in four."
    )
    episodes_per_train: int | Auto = setting(4, "Passes in a round; each is one episode.", at_least=1)
    lr: float = setting(3e-4, "The learning rate at the start.", at_least=0)
    beta2: float = setting(
        0.999, "AdamW's β₂. A lower one suits a run of few steps.", at_least=0, at_most=0.9999
    )
    max_grad_norm: float = _max_grad_norm(0.0)
    batch_size: int = setting(2048, "Samples in an optimizer step.", at_least=1)
    train_rollout_count: int = setting(
        10, "Teacher games admitted in a round.", at_least=1, at_most=MAX_GAMES
    )
    train_min_rollout_coverage: float = share(0.70, "The coverage that a teacher game needs to be admitted.")
    train_rollout_max_steps: int | Auto = _step_cap("auto", "a training game")
    samples_per_game: int = setting(
        2048, "A longer teacher game is subsampled to this many steps.", at_least=1
    )
    student_samples: int = setting(
        0,
        "Fresh samples for each pass, from games that the student drives and the teacher labels.",
        at_least=0,
        at_most=MAX_SAMPLES,
    )
    student_games: int = setting(512, "The student's games, which go on from round to round.", at_least=1)
    random_move_share: float = share(0.0, "The share of the student's steps that take a random safe move.")
    handover_share: float = share(
        0.0, "The share of those games that take over a greedy player's position at each pass."
    )
    teacher_drives_share: float = share(
        0.15, "The first share of the budget, in which the teacher drives those games."
    )
    demos: str = setting("", "A set of demonstrations to learn from, in place of the teacher's games.")
    demo_games: int = setting(0, "Learn from only the first so many of them; 0 takes all.", at_least=0)
    held_out_share: float = setting(
        0.1, "The share of the demonstrations that only measure agreement.", at_least=0, at_most=0.9
    )
    rotations: bool = setting(True, "Whether demonstrations are also learned with the board turned.")


@dataclass(frozen=True)
class PpoSettings(LearnerSettings):
    """Proximal policy optimization."""

    budget_rounds: int | Auto = setting(100, "The rounds that `train` does by default.", at_least=1)
    episodes_per_train: int | Auto = setting(1, "Collect-and-update cycles in a round.", at_least=1)
    environments: int = setting(1, "Games played at once; at most an eighth of a cycle's steps.", at_least=1)
    lr: float = setting(1e-4, "The learning rate at the start.", at_least=0)
    guided: bool = setting(
        False,
        "Turns on masking, shaping, the discount by food and the privileged critic, unless each is set.",
    )
    masking: bool | Auto = setting("auto", "Whether training games sample only the teacher's safe moves.")
    shaping: bool | Auto = setting(
        "auto", "Whether steps are penalized, as measured by the teacher's routes."
    )
    discount_by_food: bool | Auto = setting("auto", "Whether the discount is by the food, not by the step.")
    privileged_critic: bool | Auto = setting("auto", "Whether the value sees the teacher's routes.")
    gamma: float = share(0.99, "The discount.")
    gae_lambda: float = share(0.95, "The λ of generalized advantage estimation.")
    vf_coef: float = setting(0.5, "The weight of the value's loss.", at_least=0)
    max_grad_norm: float = _max_grad_norm(0.5)
    entropy_weight: float = setting(0.0, "The weight of the entropy bonus.", at_least=0)
    imitation_weight: float = setting(
        0.0,
        "The weight of the cross-entropy with the teacher, if that is a policy with a planner.",
        at_least=0,
    )
    handover_share: float = share(
        0.0, "For each sample, this many steps from greedy players' positions imitate the streets teacher."
    )
    lookahead_share: float = setting(
        0.0,
        "For each step, this many choices are tried both ways, as far as the food.",
        at_least=0,
        at_most=8,
    )
    lookahead_weight: float = setting(3.0, "The weight of the loss on those choices.", at_least=0)
    lookahead_outlook: float = setting(
        1.8,
        "The price of the mean route to the next food, where prices are not fitted.",
        at_least=0,
    )
    lookahead_fit_share: float = setting(
        0.0,
        "For each choice tried, this many foods of whole games fit the prices of the snake's shape.",
        at_least=0,
        at_most=8,
    )
    clip: float = setting(0.1, "The clip range of the probability ratio.", above=0)
    epochs: int = setting(4, "Passes over the steps of a cycle.", at_least=1)
    minibatch_size: int = setting(2048, "Samples in an optimizer step.", at_least=2)
    rollout_steps: int = setting(
        8192, "Steps collected in a cycle, over all environments.", at_least=2, at_most=MAX_SAMPLES
    )
    rollout_max_steps: int | Auto = _step_cap(2048, "a training game")
    share_features_extractor: bool = setting(False, "Whether the policy and the value use one extractor.")
    freeze_policy_rounds: int = setting(1, "First rounds in which only the value learns.", at_least=0)
    freeze_bn: bool = setting(True, "Whether batch norm keeps the statistics and scales it inherited.")
    target_kl: float = setting(
        0.02, "A cycle's update ends at 1.5 times this KL; 0 never ends it.", at_least=0
    )
    value_warmup_steps: int = setting(
        20000, "Steps collected to fit the value before PPO starts.", at_least=0
    )
    value_warmup_epochs: int = setting(2, "Passes over the warm-up's steps.", at_least=1)
    value_warmup_batch: int = setting(1024, "Samples in a warm-up optimizer step.", at_least=1)
    value_warmup_lr: float = setting(1e-4, "The warm-up's learning rate.", at_least=0)
    value_warmup_max_steps: int | Auto = _step_cap(5000, "a warm-up game")


@dataclass(frozen=True)
class Settings:
    """A recipe with its overrides applied."""

    snake: SnakeSettings = field(default_factory=SnakeSettings)
    vit: VitSettings = field(default_factory=VitSettings)
    bc: BcSettings = field(default_factory=BcSettings)
    ppo: PpoSettings = field(default_factory=PpoSettings)
    plug_ins: Mapping[str, Any] = field(default_factory=dict, hash=False)  # theirs, by key, such as `dqn.lr`

    def of(self, phase: str) -> BcSettings | PpoSettings:
        return self.bc if phase == "bc" else self.ppo


@cache
def settings_of(part: Part) -> dict[str, Setting]:
    keys = {f"{part.name}.{name}": declared for name, declared in part.settings.items()}
    return {key: Setting.declared(key, *declared) for key, declared in keys.items()}


PHASE_SETTINGS = Schema(Settings, lambda: (own for part in plug_ins() for own in settings_of(part).values()))
GUIDANCE = ("ppo.masking", "ppo.shaping", "ppo.discount_by_food", "ppo.privileged_critic")
