"""Proximal policy optimization (Schulman et al., 2017, "Proximal Policy Optimization Algorithms").

Each cycle collects steps with Stable-Baselines3, and then makes some epochs of clipped updates on them. The
update is our own. With no added losses it equals Stable-Baselines3's, but it also has micro-batches, and can
be stopped. Since PPO starts from a cloned policy, a warm-up first fits the value to that policy.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.utils import set_random_seed
from torch.nn.functional import mse_loss

from rollouts.game.boards import Boards
from rollouts.game.terms import Rules
from training.algorithms.base import Algorithm
from training.algorithms.losses.base import Batch, Loss, with_losses
from training.algorithms.optimization import Indices, Optimizer, Schedule, Terms, in_turns
from training.algorithms.ppo.actor_critic import ActorCritic, among_allowed
from training.algorithms.ppo.collector import Collector, Experience
from training.algorithms.round_log import RoundLog
from training.algorithms.timing import Pace, SpeedTrial
from training.monitoring import Monitor, Progress
from training.settings.phase import PpoSettings

KL_TOLERANCE = 1.5  # as in Stable-Baselines3


@dataclass
class Arena:
    """PPO's parts for one board."""

    collector: Collector
    losses: Sequence[Loss]
    starts: Callable[[Rules, int, Monitor], Boards]  # so many games, to begin with
    rules: Rules
    warm_up_rules: Rules
    micro_batch: int
    warm_up_steps_done: int = 0
    dealt_under: Rules | None = None

    @property
    def games(self) -> int:
        return self.collector.n_envs

    def deal(self, rules: Rules, monitor: Monitor) -> None:
        """Start new games, unless those in progress already have these rules."""
        if rules != self.dealt_under:
            self.collector.games.boards, self.dealt_under = self.starts(rules, self.games, monitor), rules


class Ppo(Algorithm):
    def __init__(
        self,
        policy: ActorCritic,
        arenas: Sequence[Arena],
        schedule: Schedule,
        settings: PpoSettings,
        random: np.random.Generator,
    ) -> None:
        self.policy, self.arenas, self.schedule, self.settings = policy, arenas, schedule, settings
        self.optimizer = Optimizer(
            policy, settings.weight_decay, settings.max_grad_norm, muon=settings.optimizer == "muon"
        )
        self.batch_size, self._random = settings.minibatch_size, random
        self._steps_each = math.ceil(settings.rollout_steps / arenas[0].games)

    def train_round(self, log: RoundLog) -> None:
        is_frozen = self.schedule.rounds_done < self.settings.freeze_policy_rounds
        warm_up_cycles = sum(math.ceil(self._warm_up_left(arena) / self._steps_each) for arena in self.arenas)
        log.plan(2 * (warm_up_cycles + self.schedule.passes_left))
        # Stable-Baselines3 draws from the global generators. Seeded from ours, they need no saving.
        set_random_seed(int(self._random.integers(2**32)))
        for arena in self.arenas:
            while self._warm_up_left(arena):
                self._warm_up(arena, log)
            for loss in () if is_frozen else arena.losses:
                loss.begin_round(self.schedule.passes_left, log)
        for _ in range(self.schedule.passes_left):
            self._cycle(is_frozen, log)
            self.schedule.passes_done += 1

    def _warm_up_left(self, arena: Arena) -> int:
        """In steps of each game."""
        return max(math.ceil((self.settings.value_warmup_steps - arena.warm_up_steps_done) / arena.games), 0)

    def _warm_up(self, arena: Arena, log: RoundLog) -> None:
        """A cycle's worth of it, to bound the memory. The value is not yet to be trusted, so λ is 1."""
        settings, steps_each = self.settings, min(self._steps_each, self._warm_up_left(arena))
        arena.deal(arena.warm_up_rules, log)
        progress = log.next_part("warming_up", steps_each * arena.games)
        experience = arena.collector.collect(steps_each, 1.0, (), progress, log)
        progress = log.next_part("warming_up", settings.value_warmup_epochs * len(experience))
        self.policy.set_training_mode(True)
        for batch in experience.shuffled_batches(settings.value_warmup_batch, settings.value_warmup_epochs):
            means = self.optimizer.backward(
                batch, arena.micro_batch, partial(self._value_terms, experience), progress
            )
            log.record_update({"warmup_value_loss": means["value_loss"]}, len(batch))
            self.optimizer.step(settings.value_warmup_lr)
        arena.warm_up_steps_done += len(experience)

    def _cycle(self, is_frozen: bool, log: RoundLog) -> None:
        settings, steps = self.settings, sum(self._steps_each * arena.games for arena in self.arenas)
        progress, collected = log.next_part("collecting", steps), []
        for arena in self.arenas:
            arena.deal(arena.rules, log)
            losses = () if is_frozen else arena.losses
            for loss in losses:
                loss.begin_cycle(arena.collector.games.boards, progress, log)
            collected.append(
                arena.collector.collect(self._steps_each, settings.gae_lambda, losses, progress, log)
            )
        progress = log.next_part("training", settings.epochs * steps)
        self.policy.set_training_mode(True)
        for means, samples in in_turns(
            self._updates(experience, arena.micro_batch, is_frozen, progress)
            for arena, experience in zip(self.arenas, collected, strict=True)
        ):
            log.record_update(means, samples)

    def _updates(
        self, experience: Experience, micro_batch: int, is_frozen: bool, progress: Progress
    ) -> Iterator[tuple[dict[str, float], int]]:
        """One board's optimizer steps, one at a time, so that several boards can take turns."""
        settings = self.settings
        for batch in experience.shuffled_batches(settings.minibatch_size, settings.epochs):
            # Advantages are normalized over the whole batch, however it is split.
            advantages, centre, spread = experience.advantages[batch], 0.0, 1.0
            if len(batch) > 1:
                centre, spread = float(advantages.mean()), float(advantages.std(ddof=1)) + 1e-8
            if is_frozen:
                terms_of = partial(self._value_terms, experience)
            else:
                terms_of = partial(self._terms, experience, centre, spread)
            means = self.optimizer.backward(batch, micro_batch, terms_of, progress)
            if settings.target_kl and means.get("kl", 0.0) > KL_TOLERANCE * settings.target_kl:
                yield means, len(batch)
                return
            self.optimizer.step(self.schedule.learning_rate)
            yield means, len(batch)

    def _value_terms(self, experience: Experience, part: Indices) -> Terms:
        values = self.policy.values_sparing_the_policy(experience.observation(part))
        value_loss = mse_loss(values, experience.tensor(experience.returns, part))
        return {"loss": self.settings.vf_coef * value_loss, "value_loss": value_loss}

    def _terms(self, experience: Experience, centre: float, spread: float, part: Indices) -> Terms:
        settings, observation = self.settings, experience.observation(part)
        take = partial(experience.tensor, part=part)
        logits, values = self.policy.logits_and_values(observation)
        log_probabilities = among_allowed(logits, observation)
        of_actions = log_probabilities.gather(1, take(experience.actions)).flatten()
        log_ratio = of_actions - take(experience.log_probabilities)
        ratio = log_ratio.exp()
        advantages = (take(experience.advantages) - centre) / spread
        policy_loss = -torch.min(
            advantages * ratio, advantages * ratio.clamp(1 - settings.clip, 1 + settings.clip)
        ).mean()
        value_loss = mse_loss(values, take(experience.returns))
        entropy = -(log_probabilities.exp() * log_probabilities).sum(dim=1).mean()
        terms = {
            "loss": policy_loss + settings.vf_coef * value_loss - settings.entropy_weight * entropy,
            "policy_loss": policy_loss,
            "value_loss": value_loss,
            "entropy": entropy,
            "kl": (log_ratio.detach().expm1() - log_ratio.detach()).mean(),
        }
        batch = Batch(observation["view"], logits, log_probabilities, self.policy.logits_of)
        return with_losses(terms, ((loss, take(targets)) for loss, targets in experience.targets), batch)

    def state_dict(self) -> dict[str, Any]:
        return {
            "passes_done": self.schedule.passes_done,
            **self.optimizer.state_dict(),
            "warmup_steps_done": self.arenas[-1].warm_up_steps_done,
            "critic": self.policy.critic.state_dict(),
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.schedule.passes_done = state["passes_done"]
        self.optimizer.load_state_dict(state)
        self.policy.critic.load_state_dict(state["critic"])
        for arena in self.arenas:
            arena.warm_up_steps_done = state["warmup_steps_done"]

    def pace(self, trial: SpeedTrial) -> Pace:
        settings, extractors = self.settings, 1 if self.policy.shared else 2
        cycle = warm_up = 0.0
        for arena in self.arenas:
            if arena.collector.acts_in_onnx(self._steps_each):
                acting = trial.playing(arena.rules, 1) + extractors * trial.acting(
                    arena.rules, arena.micro_batch
                )
            else:
                acting = extractors * trial.acting(arena.rules, min(arena.games, arena.micro_batch))
            training = trial.training(arena.rules, min(settings.minibatch_size, arena.micro_batch))
            cycle += settings.rollout_steps * (acting + settings.epochs * extractors * training)
            cycle += sum(
                loss.seconds(trial, arena.games, settings.epochs * training) for loss in arena.losses
            )
            fitting = settings.value_warmup_epochs * (acting if self.policy.shared else training)
            warm_up += self._warm_up_left(arena) * arena.games * (acting + fitting)
        return Pace(self.schedule.passes_per_round * cycle, warm_up)
