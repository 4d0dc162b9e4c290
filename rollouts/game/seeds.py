"""Game seeds. Each purpose has a range of its own, so no game is both learned from and scored on."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

# With the purpose above these bits, a seed stays below 2**53, where JavaScript's numbers are exact.
RANGE_BITS = 50


class Purpose(IntEnum):
    TRAINING = 0
    RECORDED_EVAL = 1
    RANKING = 2
    MANUAL = 3
    REPORTING = 4
    HELD_OUT = 5  # the RL Loop's comparison of a result with its best


def draw_seeds(
    random: np.random.Generator, count: int, purpose: Purpose = Purpose.TRAINING
) -> NDArray[np.int64]:
    return random.integers(1 << RANGE_BITS, size=count) + (purpose << RANGE_BITS)


def fixed_seeds(purpose: Purpose, count: int, *key: int) -> list[int]:
    """The same seeds for the same `key` on every machine; asking for more keeps the first ones."""
    words = np.random.SeedSequence([purpose, len(key), *key]).generate_state(count, np.uint64)
    return [(purpose << RANGE_BITS) + int(word) % (1 << RANGE_BITS) for word in words]
