"""The newest rows of some arrays, to draw batches from."""

import numpy as np
import torch
from torch import Tensor


class ReplayBuffer:
    def __init__(self, capacity: int) -> None:
        self._capacity, self._added = capacity, 0
        self._columns: list[np.ndarray] = []

    def __len__(self) -> int:
        return min(self._added, self._capacity)

    def add(self, *columns: np.ndarray) -> None:
        if not self._columns:
            self._columns = [np.empty((self._capacity, *new.shape[1:]), new.dtype) for new in columns]
        count = min(len(columns[0]), self._capacity)
        places = (self._added + np.arange(count)) % self._capacity
        for kept, new in zip(self._columns, columns, strict=True):
            kept[places] = new[len(new) - count :]
        self._added += count

    def draw(self, count: int, random: np.random.Generator, device: torch.device) -> list[Tensor]:
        """Up to `count` different rows."""
        rows = random.choice(len(self), min(count, len(self)), replace=False)
        return [torch.from_numpy(column.take(rows, axis=0)).to(device) for column in self._columns]


class NearMisses(ReplayBuffer):
    """Observations, with their safe moves, in which an unsafe move came within `margin` of being chosen."""

    def __init__(self, capacity: int, margin: float) -> None:
        super().__init__(capacity)
        self._margin = margin

    def keep(self, observations: Tensor, safe: Tensor, lead: Tensor) -> None:
        """`lead` is that of the best safe move's logit over the best unsafe one's."""
        near = lead < self._margin
        self.add(observations[near].cpu().numpy(), safe[near].cpu().numpy())
