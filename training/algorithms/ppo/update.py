"""Stable-Baselines3's PPO, with an update that adds micro-batches, auxiliary losses and stopping.

The imitation term is kickstarting (Schmitt et al., 2018), at a constant weight.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecEnv
from torch.nn.functional import mse_loss

from training.algorithms.descent import (
    Averages,
    Indices,
    Terms,
    accumulate_gradient,
    batches_of,
    clipped_step,
    imitation_loss,
    safety_loss,
)
from training.algorithms.ppo.actor_critic import ActorCritic
from training.algorithms.ppo.env import TrainingGames
from training.algorithms.ppo.lookahead import LookaheadLoss
from training.monitoring import Monitor, Progress, Unwatched
from training.policies.players import onnx_logits

KL_TOLERANCE = 1.5  # as in Stable-Baselines3
STEPS_WORTH_AN_EXPORT = 512


class Experience:
    """Unlike `RolloutBuffer.get`, it never copies all the observations, nor moves them to the device."""

    def __init__(self, buffer: RolloutBuffer, games: TrainingGames) -> None:
        self._steps, self._games = buffer.buffer_size, buffer.n_envs
        self._device = buffer.device
        self.observations = buffer.observations.reshape(len(self), *buffer.obs_shape)
        self.actions = buffer.actions.reshape(-1, 1).astype(np.int64)
        self.log_probabilities = buffer.log_probs.ravel()
        self.advantages = buffer.advantages.ravel()
        self.returns = buffer.returns.ravel()
        self.safe = np.concatenate(games.safe_moves)
        self.labels = np.concatenate(games.labels) if games.labels else None

    def __len__(self) -> int:
        return self._steps * self._games

    def shuffled_batches(self, size: int, epochs: int) -> Iterator[Indices]:
        """The very batches that Stable-Baselines3 would draw, which numbers its samples game by game."""
        for _ in range(epochs):
            game, step = np.divmod(np.random.permutation(len(self)), self._steps)
            yield from batches_of(step * self._games + game, size)

    def tensor(self, array: NDArray[np.generic], part: Indices) -> torch.Tensor:
        return torch.from_numpy(array.take(part, axis=0)).to(self._device)


class ReportSteps(BaseCallback):
    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress = progress

    def _on_step(self) -> bool:
        self._progress.advance(self.model.n_envs)
        return True


class SnakePpo(PPO):
    """With the attributes below left as they are, its update is stock PPO's."""

    policy: ActorCritic
    env: TrainingGames

    micro_batch = 2**31
    safety_weight = safety_margin = imitation_weight = 0.0
    policy_frozen = False
    lookahead: LookaheadLoss | None = None
    monitor: Monitor = Unwatched()

    def _setup_model(self) -> None:
        super()._setup_model()
        self.averages = Averages()

    def collect_rollouts(
        self, env: VecEnv, callback: BaseCallback, rollout_buffer: RolloutBuffer, n_rollout_steps: int
    ) -> bool:
        # The games may have been replaced, or stepped once more by a collection that was stopped.
        self._last_obs = self.env.reset()
        if not self.acts_in_onnx(n_rollout_steps):
            return super().collect_rollouts(env, callback, rollout_buffer, n_rollout_steps)
        self.policy.actor = onnx_logits(self.policy.network, self.env.boards.size)
        try:
            super().collect_rollouts(env, callback, rollout_buffer, n_rollout_steps)
        finally:
            self.policy.actor = None
        self._fill_in(rollout_buffer)
        return True

    def acts_in_onnx(self, steps: int) -> bool:
        """For one game at a time, torch's overhead is several times a small ViT's own work."""
        is_plain_vit = type(self.policy) is ActorCritic and self.policy.network.architecture.vit is not None
        return (
            is_plain_vit and self.device.type == "cpu" and self.n_envs == 1 and steps >= STEPS_WORTH_AN_EXPORT
        )

    @torch.no_grad()
    def _fill_in(self, buffer: RolloutBuffer) -> None:
        """The values and log-probabilities of one game's steps, in batches."""
        progress = Progress(self.monitor, "collecting", buffer.buffer_size)
        for part in batches_of(np.arange(buffer.buffer_size), self.micro_batch):
            logits, values = self.policy.logits_and_values(torch.from_numpy(buffer.observations[part, 0]))
            actions = torch.from_numpy(buffer.actions[part, 0]).long()
            buffer.values[part, 0] = values.numpy()
            buffer.log_probs[part] = logits.log_softmax(dim=1).gather(1, actions).numpy()
            progress.advance(len(part))
        last_values = self.policy.predict_values(torch.as_tensor(self._last_obs))
        buffer.compute_returns_and_advantage(last_values, np.asarray(self._last_episode_starts))

    def _update_info_buffer(self, infos: list[dict[str, Any]], dones: object = None) -> None:
        """The games keep their own totals, and a look at each one's info would cost more than its step."""

    def train(self) -> None:
        for _ in self.updates():
            pass

    def collect(self, progress: Progress) -> None:
        """The first half of a cycle of `learn`."""
        _, callback = self._setup_learn(0, ReportSteps(progress), reset_num_timesteps=False)
        self.collect_rollouts(self.env, callback, self.rollout_buffer, self.n_steps)

    def updates(self) -> Iterator[Indices]:
        """The second half, an optimizer step at a time."""
        self.policy.set_training_mode(True)
        self._update_learning_rate(self.policy.optimizer)
        experience = Experience(self.rollout_buffer, self.env)
        progress = Progress(self.monitor, "training", self.n_epochs * len(experience))
        for batch in experience.shuffled_batches(self.batch_size, self.n_epochs):
            self.policy.optimizer.zero_grad()
            means = accumulate_gradient(batch, self.micro_batch, self._loss_for(experience, batch), progress)
            self.averages.add(means, len(batch))
            if self.target_kl is not None and means.get("kl", 0.0) > KL_TOLERANCE * self.target_kl:
                return
            clipped_step(self.policy.optimizer, self.max_grad_norm)
            yield batch

    def collect_returns(self, steps_each: int, progress: Progress) -> Experience:
        """Play without updating. The returns are Monte Carlo ones: the value is not yet to be trusted."""
        buffer = type(self.rollout_buffer)(
            steps_each,
            self.observation_space,
            self.action_space,
            self.device,
            gae_lambda=1.0,
            gamma=self.gamma,
            n_envs=self.n_envs,
            **self.rollout_buffer_kwargs,
        )
        _, callback = self._setup_learn(0, ReportSteps(progress), reset_num_timesteps=False)
        self.collect_rollouts(self.env, callback, buffer, steps_each)
        return Experience(buffer, self.env)

    def fit_values(self, experience: Experience, batch_size: int, epochs: int, progress: Progress) -> None:
        self.policy.set_training_mode(True)
        for batch in experience.shuffled_batches(batch_size, epochs):
            self.policy.optimizer.zero_grad()
            means = accumulate_gradient(
                batch, self.micro_batch, partial(self._value_terms, experience), progress
            )
            self.averages.add({"warmup_value_loss": means["value_loss"]}, len(batch))
            clipped_step(self.policy.optimizer, self.max_grad_norm)

    def _loss_for(self, experience: Experience, batch: Indices) -> Callable[[Indices], Terms]:
        if self.policy_frozen:
            return partial(self._value_terms, experience)
        # Advantages are normalized over the whole batch, however it is split.
        advantages = experience.advantages[batch]
        if not self.normalize_advantage or len(batch) == 1:
            return partial(self._terms, experience, 0.0, 1.0)
        return partial(
            self._terms, experience, float(advantages.mean()), float(advantages.std(ddof=1)) + 1e-8
        )

    def _value_terms(self, experience: Experience, part: Indices) -> Terms:
        values = self.policy.values_sparing_the_policy(experience.tensor(experience.observations, part))
        value_loss = mse_loss(values, experience.tensor(experience.returns, part))
        return {"loss": self.vf_coef * value_loss, "value_loss": value_loss}

    def _terms(self, experience: Experience, centre: float, spread: float, part: Indices) -> Terms:
        take = partial(experience.tensor, part=part)
        observations = take(experience.observations)
        logits, values = self.policy.logits_and_values(observations)
        log_probabilities = self.policy.among_allowed(logits, observations).log_softmax(dim=1)
        of_actions = log_probabilities.gather(1, take(experience.actions)).flatten()
        log_ratio = of_actions - take(experience.log_probabilities)
        ratio = log_ratio.exp()
        advantages = (take(experience.advantages) - centre) / spread
        clip = self.clip_range(self._current_progress_remaining)  # type: ignore[operator]
        policy_loss = -torch.min(advantages * ratio, advantages * ratio.clamp(1 - clip, 1 + clip)).mean()
        value_loss = mse_loss(values, take(experience.returns))
        entropy = -(log_probabilities.exp() * log_probabilities).sum(dim=1).mean()
        loss = policy_loss + self.vf_coef * value_loss - self.ent_coef * entropy
        kl = (log_ratio.detach().expm1() - log_ratio.detach()).mean()
        terms = {"policy_loss": policy_loss, "value_loss": value_loss, "entropy": entropy, "kl": kl}
        if experience.labels is not None:
            terms["imitation_loss"] = imitation_loss(log_probabilities, take(experience.labels))
            loss = loss + self.imitation_weight * terms["imitation_loss"]
        return self._with_guidance({"loss": loss} | terms, observations, logits, take(experience.safe))

    def _with_guidance(
        self, terms: Terms, observations: torch.Tensor, logits: torch.Tensor, safe: torch.Tensor
    ) -> Terms:
        loss = terms["loss"]
        if self.safety_weight:
            terms["safety_loss"] = safety_loss(logits, safe, self.safety_margin)
            loss = loss + self.safety_weight * terms["safety_loss"]
        if hard_position_loss := self.env.hard_position_loss:
            hard_position_loss.keep_near_misses(self.policy.seen(observations), logits, safe)
            terms["drill_loss"] = hard_position_loss.loss(self.policy.logits_of, len(safe), self.device)
            loss = loss + terms["drill_loss"]
        if self.lookahead:
            terms["lookahead_loss"] = self.lookahead.loss(self.policy.logits_of, len(safe), self.device)
            loss = loss + terms["lookahead_loss"]
        return terms | {"loss": loss}
