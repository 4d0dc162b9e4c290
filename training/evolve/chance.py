"""Random numbers that depend on a seed and a count alone, so that copies can share them in any batch."""

import numpy as np
from numpy.typing import ArrayLike

from training.evolve.worlds.base import Floats, Ints


def uniform(seeds: ArrayLike, count: ArrayLike) -> Floats:
    """The `count`-th number in [0, 1) of each seed's SplitMix64 stream."""
    counts = np.atleast_1d(count).astype(np.uint64) + np.uint64(1)
    mixed = np.asarray(seeds).astype(np.uint64) + counts * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (mixed >> np.uint64(11)) / 2.0**53


def pick(weights: Floats, numbers: Floats) -> Ints:
    """A column of each row, in proportion to its weight."""
    bounds = weights.cumsum(axis=1)
    return (bounds[:, :-1] <= numbers[:, None] * bounds[:, -1:]).sum(axis=1)
