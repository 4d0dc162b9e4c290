"""Sorts flat observations into cells, so that visits can be counted, and finds the scale to do it at."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from training.algorithms.rl_loop.envs.base import KEYS, Floats, Ints

GRID_AXES = 6  # on a grid with more, hardly a cell would be visited twice
CELL_WIDTH = 0.5  # in the units of a `Scale`


class Scale(NamedTuple):
    """Maps the range of each feature in a sample onto −1 to 1."""

    centre: Floats
    radius: Floats

    @classmethod
    def of(cls, sample: NDArray[Any]) -> "Scale":
        finite = np.nan_to_num(sample, posinf=0.0, neginf=0.0).astype(np.float64)
        low, high = finite.min(axis=0), finite.max(axis=0)
        radius = np.where(np.isclose(low, high), 1.0, (high - low) / 2)
        return cls((low + high) / 2, radius)


class Grid:
    """Observations are alike if they lie in one cell of a grid. Wide ones are first projected at random."""

    def __init__(self, scale: Scale) -> None:
        random, width = np.random.default_rng(0), len(scale.centre)
        axes = np.eye(width) if width <= GRID_AXES else random.normal(0, width**-0.5, (width, GRID_AXES))
        self._centre, self._axes = scale.centre, axes / scale.radius[:, None] / CELL_WIDTH
        self._hash = random.integers(KEYS, size=axes.shape[1]) | 1

    def __call__(self, observations: NDArray[Any]) -> Ints:
        return np.rint((observations - self._centre) @ self._axes).astype(np.int64) @ self._hash % KEYS
