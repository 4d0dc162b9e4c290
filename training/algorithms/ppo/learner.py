"""A PPO round: finish the value's warm-up if any is left, then collect and update in cycles."""

import math
import warnings
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import ConstantSchedule, set_random_seed
from torch import nn

from rollouts.game.boards import Boards
from rollouts.game.seeds import draw_seeds
from rollouts.game.terms import Rules
from training.algorithms.contracts import EpisodeMetrics, Pace, RunSpec
from training.algorithms.descent import Averages, adamw_options, in_turns, set_learning_rate
from training.algorithms.games import play_teacher_games, staggered_starts
from training.algorithms.hard_positions import HardPositionLoss
from training.algorithms.learner import Learner, SpeedTrial
from training.algorithms.policy_teachers import MaskedTeacher
from training.algorithms.ppo.actor_critic import ActorCritic
from training.algorithms.ppo.env import TrainingGames
from training.algorithms.ppo.guided import GuidedActorCritic, GuidedGames, PerFoodBuffer
from training.algorithms.ppo.lookahead import PASSES_PER_SIDE, lookahead_for
from training.algorithms.ppo.update import SnakePpo
from training.monitoring import Monitor, Progress, Stopped
from training.policies.checkpoints import Checkpoint
from training.policies.networks.base import Network
from training.settings.phase import PpoSettings, Settings
from training.settings.schema import Auto

FEWEST_STEPS_EACH = 8
GAMES_TO_STAGGER_FROM = 4


class PpoLearner(Learner):
    def __init__(self, spec: RunSpec, network: Network, random: np.random.Generator) -> None:
        super().__init__(spec, network, random)
        self.settings = settings = spec.settings.ppo
        nn.init.zeros_(network.value_head.weight)
        nn.init.zeros_(network.value_head.bias)
        count = min(settings.environments, max(1, settings.rollout_steps // FEWEST_STEPS_EACH))
        # Blank until a round deals the games, so that the first eval does not wait for that.
        boards = Boards.blank(spec.settings.snake.rules(spec.size, settings.rollout_max_steps), count)
        self._dealt_under: Rules | None = None
        kind = GuidedGames if settings.guided else TrainingGames
        self.games = kind(boards, network.architecture.view, self.teacher, random)
        if settings.hard_position_share:
            self.games.hard_position_loss = HardPositionLoss(
                spec.settings, network.architecture.view, self.teacher, random
            )
        self.games.keeps_labels = isinstance(self.teacher, MaskedTeacher) and settings.imitation_weight > 0
        # A separate value extractor doubles the work that a stop must wait for.
        halved = spec.settings.snake.micro_batch == "auto" and not settings.share_features_extractor
        micro_batch = max(1, self.micro_batch // (1 + halved))
        self.model = assemble(spec.settings, network, self.games, micro_batch, self.bf16)
        self.model.lookahead = lookahead_for(spec.settings, spec.size, network, self.teacher, random)
        self.optimizer = self.model.policy.optimizer
        self.warmup_steps_done = 0

    def lead(self, other: Self) -> None:
        super().lead(other)
        other.model.policy, other.optimizer = (
            self.model.policy.for_the_board_of(other.model.policy),
            self.optimizer,
        )

    def _round(self, monitor: Monitor) -> Iterator[EpisodeMetrics]:
        model, averages = self.model, Averages()
        for one in self.team:
            one.model.monitor, one.model.averages, one.model.num_timesteps = monitor, averages, 0
            one.model.policy_frozen = self.counters.rounds < self.settings.freeze_policy_rounds
        # Stable-Baselines3 draws from the global generators. Seeded from ours, they need no saving.
        set_random_seed(int(self.random.integers(2**32)))
        try:
            for one in self.team:
                one._warm_up(monitor)
                one._fit_prices(monitor)
            for _ in range(self.budget.passes_per_round):
                self._cycle(monitor)
        except Stopped:
            if model.averages.samples("loss") or model.averages.samples("warmup_value_loss"):
                yield self._end_episode(cut_short=True)
        else:
            self.counters.rounds += 1
            yield self._end_episode(cut_short=False)

    def _training_pace(self, trial: SpeedTrial) -> Pace:
        settings, micro_batch = self.settings, self.model.micro_batch
        extractors = 1 if settings.share_features_extractor else 2
        if self.model.acts_in_onnx(self.model.n_steps):
            acting = trial.evaluating(self.policy, 1) + extractors * trial.acting(micro_batch)
        else:
            acting = extractors * trial.acting(min(self.games.num_envs, micro_batch))
        training = trial.training(min(settings.minibatch_size, micro_batch))
        cycle = settings.rollout_steps * (
            acting + settings.epochs * (extractors + settings.hard_position_share) * training
        )
        if lookahead := self.model.lookahead:
            playing = PASSES_PER_SIDE * self.spec.size * trial.evaluating(self.policy, self.games.num_envs)
            cycle += lookahead.samples * (
                (1 + settings.lookahead_fit_share) * playing + settings.epochs * training
            )
        fitting = settings.value_warmup_epochs * (acting if settings.share_features_extractor else training)
        warm_up = max(settings.value_warmup_steps - self.warmup_steps_done, 0) * (acting + fitting)
        return Pace(self.budget.passes_per_round * cycle, warm_up)

    def _warm_up(self, monitor: Monitor) -> None:
        """Fit the value to the inherited policy, a cycle's worth of steps at a time to bound the memory."""
        settings, count = self.settings, self.games.num_envs
        work_per_step = 1 + settings.value_warmup_epochs
        total = settings.value_warmup_steps * work_per_step
        while (steps_left := settings.value_warmup_steps - self.warmup_steps_done) > 0:
            self._deal(settings.value_warmup_max_steps, monitor)
            progress = Progress(monitor, "warming_up", total, done=self.warmup_steps_done * work_per_step)
            experience = self.model.collect_returns(
                min(self.model.n_steps, math.ceil(steps_left / count)), progress
            )
            set_learning_rate(self.optimizer, settings.value_warmup_lr)
            self.model.fit_values(
                experience, settings.value_warmup_batch, settings.value_warmup_epochs, progress
            )
            self.warmup_steps_done += len(experience)

    def _fit_prices(self, monitor: Monitor) -> None:
        if self.model.lookahead and not self.model.policy_frozen:
            progress = Progress(monitor, "collecting", 1)
            self.counters.env_steps += self.model.lookahead.fit_prices(self.budget.passes_per_round, progress)

    def _cycle(self, monitor: Monitor) -> None:
        progress = Progress(
            monitor, "collecting", sum(it.model.n_steps * it.games.num_envs for it in self.team)
        )
        for one in self.team:
            one._deal(self.settings.rollout_max_steps, monitor)
            one.model.lr_schedule = ConstantSchedule(self.learning_rate)
            if one.model.lookahead and not one.model.policy_frozen:
                # These steps count too. It leaves each game just after a meal, when the next is furthest off.
                one.games.add_to_totals(*one.model.lookahead.collect(one.games.boards, progress))
            one.model.collect(progress)
        for _ in in_turns(one.model.updates() for one in self.team):
            pass
        self._count_a_pass()

    def _deal(self, max_steps: int | Auto, monitor: Monitor) -> None:
        """Start new games, unless those in progress already have this step cap."""
        rules, count = self.spec.settings.snake.rules(self.spec.size, max_steps), self.games.num_envs
        if rules == self._dealt_under:
            return
        if count == 1:
            self.games.boards = Boards.new(rules, draw_seeds(self.random, 1))
        else:
            played = play_teacher_games(self.teacher, rules, GAMES_TO_STAGGER_FROM, self.random, monitor)
            self.games.boards = staggered_starts(played, count, self.random)
        self._dealt_under = rules

    def _end_episode(self, cut_short: bool) -> EpisodeMetrics:
        self.counters.episode += 1
        totals = [one.games.take_totals() for one in self.team]
        steps, reward_sum = sum(it[0] for it in totals), sum(it[1] for it in totals)
        self.counters.env_steps += steps
        if steps:
            self.model.averages.add({"reward_mean": reward_sum / steps}, steps)
        return EpisodeMetrics(
            episode=self.counters.episode,
            env_steps=self.counters.env_steps,
            step_count=sum(one.model.num_timesteps for one in self.team),
            partial=cut_short,
            ends_round=True,
            values=self.model.averages.means(loss_name="ppo_loss"),
        )

    def _training_state(self) -> dict[str, Any]:
        critic = self.model.policy.critic_only().state_dict()
        return super()._training_state() | {"warmup_steps_done": self.warmup_steps_done, "critic": critic}

    def restore(self, checkpoint: Checkpoint) -> None:
        super().restore(checkpoint)
        # Again, because a new learner zeroes the value head.
        self.network.load_state_dict(checkpoint["weights"])
        for one in self.team:
            one.warmup_steps_done = checkpoint["training"]["warmup_steps_done"]
        self.model.policy.critic_only().load_state_dict(checkpoint["training"]["critic"])


def stock_arguments(settings: PpoSettings, network: Network, games: TrainingGames) -> dict[str, Any]:
    device = network.policy_head.weight.device
    return {
        "policy": ActorCritic,
        "env": games,
        "learning_rate": settings.lr,
        "n_steps": math.ceil(settings.rollout_steps / games.num_envs),
        "batch_size": settings.minibatch_size,
        "n_epochs": settings.epochs,
        "gamma": settings.gamma,
        "gae_lambda": settings.gae_lambda,
        "clip_range": settings.clip,
        "ent_coef": settings.entropy_weight,
        "target_kl": settings.target_kl or None,
        "device": device,
        "policy_kwargs": {
            "network": network,
            "freeze_bn": settings.freeze_bn,
            "share_features_extractor": settings.share_features_extractor,
            "optimizer_kwargs": adamw_options(device, settings.weight_decay),
        },
    }


def _guided(arguments: dict[str, Any], network: Network, games: GuidedGames) -> dict[str, Any]:
    view_shape = network.architecture.view.shape(games.boards.size)
    return arguments | {
        "policy": GuidedActorCritic,
        "policy_kwargs": arguments["policy_kwargs"] | {"view_shape": view_shape},
        "rollout_buffer_class": PerFoodBuffer,
        "rollout_buffer_kwargs": {"games": games, "per_food": arguments["gamma"]},
        "gamma": 1.0,  # by the step, which is how the value at the step cap is bootstrapped
    }


def assemble(
    settings: Settings, network: Network, games: TrainingGames, micro_batch: int, bf16: bool
) -> SnakePpo:
    arguments = stock_arguments(settings.ppo, network, games)
    arguments["policy_kwargs"]["bf16"] = bf16
    if isinstance(games, GuidedGames):
        games.skip_forced_share = settings.ppo.skip_forced_share
        arguments = _guided(arguments, network, games)
    with warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "You have specified a mini-batch size"
        )  # a short last batch is fine
        model = SnakePpo(**arguments)
    # Its own logger would make a temporary folder for every cycle.
    model.set_logger(Logger(folder=None, output_formats=[]))
    model.micro_batch = micro_batch
    model.safety_weight, model.safety_margin = settings.ppo.safety_weight, settings.snake.safety_margin
    model.imitation_weight = settings.ppo.imitation_weight
    return model
