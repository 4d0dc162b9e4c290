"""What every view offers."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Space
from numpy.typing import NDArray

from rollouts.game.boards import Boards

Observations = NDArray[np.float32]  # (games, *shape)


@dataclass(frozen=True)
class View:
    shape: Callable[[int], tuple[int, ...]]  # of one observation, for a board size
    bounds: tuple[float, float]
    encode: Callable[[Boards, Observations], None]
    home: str  # `module:NAME`, so that a copy or a pickle of a view is that very view

    def __reduce__(self) -> tuple[Any, ...]:
        return resolve_name, (self.home,)

    def observe(self, boards: Boards) -> Observations:
        observations = np.empty((len(boards), *self.shape(boards.size)), np.float32)
        self.encode(boards, observations)
        return observations

    def space(self, size: int) -> Space[Any]:
        return Box(*self.bounds, self.shape(size), np.float32)
