"""Collecting PPO's steps and their advantages, with Stable-Baselines3's loop and rollout buffer."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Dict
from stable_baselines3 import PPO
from stable_baselines3.common.buffers import DictRolloutBuffer
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from torch import Tensor

from training.algorithms.losses.base import Loss
from training.algorithms.optimization import Indices, batches_of
from training.algorithms.ppo.actor_critic import ActorCritic, Observation, among_allowed
from training.algorithms.ppo.games import TrainingGames
from training.algorithms.round_log import RoundLog
from training.monitoring import Progress
from training.policies.networks.base import Network
from training.policies.players import onnx_logits

STEPS_WORTH_AN_EXPORT = 512


class Experience:
    """Unlike the buffer's `get`, it never copies all the observations, nor moves them to the device."""

    def __init__(self, buffer: DictRolloutBuffer, games: TrainingGames) -> None:
        self._steps, self._games, self._device = buffer.buffer_size, buffer.n_envs, buffer.device
        kept = buffer.observations | {"view": games.views[: self._steps]}
        self._observations = {
            name: steps.reshape(len(self), *steps.shape[2:]) for name, steps in kept.items()
        }
        self.actions = buffer.actions.reshape(-1, 1).astype(np.int64)
        self.log_probabilities = buffer.log_probs.ravel()
        self.advantages = buffer.advantages.ravel()
        self.returns = buffer.returns.ravel()
        self.targets = [(loss, np.concatenate(targets)) for loss, targets in games.targets]

    def __len__(self) -> int:
        return self._steps * self._games

    def shuffled_batches(self, size: int, epochs: int) -> Iterator[Indices]:
        """The very batches that Stable-Baselines3 would draw, which numbers its samples game by game."""
        for _ in range(epochs):
            game, step = np.divmod(np.random.permutation(len(self)), self._steps)
            yield from batches_of(step * self._games + game, size)

    def tensor(self, array: np.ndarray, part: Indices) -> Tensor:
        return torch.from_numpy(array.take(part, axis=0)).to(self._device)

    def observation(self, part: Indices) -> Observation:
        return {name: self.tensor(array, part) for name, array in self._observations.items()}


class PerFoodBuffer(DictRolloutBuffer):
    """Discounts at each food and not in between. By the step, putting off a cost would look like a gain."""

    def __init__(self, games: TrainingGames, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._games = games

    def compute_returns_and_advantage(self, last_values: Tensor, dones: np.ndarray) -> None:
        next_values = np.vstack([self.values[1:], last_values.cpu().numpy()])
        going_on = 1.0 - np.vstack([self.episode_starts[1:], dones])
        discounts = np.where(self._games.meals, self.gamma, 1.0) * going_on
        td_errors = self.rewards + discounts * next_values - self.values
        advantage = np.zeros(self.n_envs)
        for step in reversed(range(self.buffer_size)):
            advantage = td_errors[step] + discounts[step] * self.gae_lambda * advantage
            self.advantages[step] = advantage
        self.returns = self.advantages + self.values


class OnnxActor:
    """Stands in for the policy, and only draws moves. Their values and log-probabilities come later."""

    def __init__(self, policy: ActorCritic, network: Network, size: int) -> None:
        self._logits = onnx_logits(network, size)
        self.set_training_mode, self.obs_to_tensor = policy.set_training_mode, policy.obs_to_tensor
        self.predict_values = policy.predict_values

    def __call__(self, observation: Observation) -> tuple[Tensor, Tensor, Tensor]:
        actions = among_allowed(self._logits(observation["view"]), observation).exp().multinomial(1).flatten()
        return actions, torch.zeros(len(actions)), torch.zeros(len(actions))


class ReportSteps(BaseCallback):
    def __init__(self, progress: Progress, log: RoundLog) -> None:
        super().__init__()
        self._progress, self._log = progress, log

    def _on_step(self) -> bool:
        self._log.count_samples(self.model.n_envs)
        self._progress.advance(self.model.n_envs)
        return True


class Collector(PPO):
    policy: Any

    def __init__(
        self,
        games: TrainingGames,
        network: Network,
        policy: ActorCritic,
        gamma: float,
        by_food: bool,
        micro_batch: int,
    ) -> None:
        # This discount is by the step, which is how the value at the step cap is bootstrapped.
        step_gamma = 1.0 if by_food else gamma
        super().__init__(
            "MultiInputPolicy", games, gamma=step_gamma, device=network.device, _init_setup_model=False
        )
        self.set_logger(Logger(folder=None, output_formats=[]))  # its own would make a folder for every cycle
        self.games, self._network, self._actor_critic = games, network, policy
        self._discount, self._by_food, self._micro_batch = gamma, by_food, micro_batch

    def collect(
        self, steps_each: int, gae_lambda: float, losses: Sequence[Loss], progress: Progress, log: RoundLog
    ) -> Experience:
        games, in_onnx = self.games, self.acts_in_onnx(steps_each)
        buffer = self._buffer(steps_each, gae_lambda)
        self.policy = (
            OnnxActor(self._actor_critic, self._network, games.boards.size) if in_onnx else self._actor_critic
        )
        games.begin(steps_each, losses)
        _, callback = self._setup_learn(0, ReportSteps(progress, log), reset_num_timesteps=False)
        self._last_obs = games.reset()  # they may have been replaced or played on since the last collection
        try:
            self.collect_rollouts(games, callback, buffer, steps_each)
        finally:
            log.count_steps(games.steps_played, games.reward_sum)
        if in_onnx:
            self._fill_in(buffer, progress)
        return Experience(buffer, games)

    def _buffer(self, steps: int, gae_lambda: float) -> DictRolloutBuffer:
        """For all but the views, which the games keep."""
        games = self.games
        rest = Dict({name: space for name, space in games.spaces.items() if name != "view"})
        kind = partial(PerFoodBuffer, games) if self._by_food else DictRolloutBuffer
        return kind(steps, rest, games.action_space, self.device, gae_lambda, self._discount, self.n_envs)

    def acts_in_onnx(self, steps_each: int) -> bool:
        """For one game at a time, torch's overhead is several times a small ViT's own work."""
        is_vit_on_cpu = self._network.architecture.vit is not None and self.device.type == "cpu"
        return is_vit_on_cpu and self.n_envs == 1 and steps_each >= STEPS_WORTH_AN_EXPORT

    @torch.no_grad()
    def _fill_in(self, buffer: DictRolloutBuffer, progress: Progress) -> None:
        """The values and log-probabilities of one game's steps, in batches."""
        policy, steps = self._actor_critic, Experience(buffer, self.games)
        for part in batches_of(np.arange(len(steps)), self._micro_batch):
            observation = steps.observation(part)
            logits, values = policy.logits_and_values(observation)
            buffer.values[part, 0] = values.numpy()
            buffer.log_probs[part] = (
                among_allowed(logits, observation).gather(1, steps.tensor(steps.actions, part)).numpy()
            )
            progress.advance()
        last_values = policy.predict_values(policy.obs_to_tensor(self._last_obs)[0])  # type: ignore[arg-type]
        buffer.compute_returns_and_advantage(last_values, np.asarray(self._last_episode_starts))

    def _update_info_buffer(self, infos: list[dict[str, Any]], dones: object = None) -> None:
        """The games keep their own totals, and a look at each one's info would cost more than its step."""
