"""A filled rollout buffer, read a few samples at a time."""

from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3.common.buffers import RolloutBuffer

from training.learners.descent import Indices, batches_of


class Experience:
    """Unlike `RolloutBuffer.get`, it never copies all the observations, nor moves them to the device."""

    def __init__(self, buffer: RolloutBuffer, safe_moves: list[NDArray[np.bool_]]) -> None:
        self._steps, self._games = buffer.buffer_size, buffer.n_envs
        self._device = buffer.device
        self.observations = buffer.observations.reshape(len(self), *buffer.obs_shape)
        self.actions = buffer.actions.reshape(-1, 1).astype(np.int64)
        self.log_probabilities = buffer.log_probs.ravel()
        self.advantages = buffer.advantages.ravel()
        self.returns = buffer.returns.ravel()
        self.safe = np.concatenate(safe_moves)

    def __len__(self) -> int:
        return self._steps * self._games

    def shuffled_batches(self, size: int, epochs: int) -> Iterator[Indices]:
        """The very batches that Stable-Baselines3 would draw, which numbers its samples game by game."""
        for _ in range(epochs):
            game, step = np.divmod(np.random.permutation(len(self)), self._steps)
            yield from batches_of(step * self._games + game, size)

    def tensor(self, array: NDArray[np.generic], part: Indices) -> torch.Tensor:
        return torch.from_numpy(array.take(part, axis=0)).to(self._device)
