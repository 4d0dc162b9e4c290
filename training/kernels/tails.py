"""Where a snake would end, were it one cell shorter."""

import numpy as np
from numpy.typing import NDArray

from rollouts.game.compiled import compiled
from rollouts.game.engine import next_towards_head
from rollouts.game.state import Cells


@compiled
def find_next_towards_heads(
    entered_at: Cells, cells: NDArray[np.int64], size: int, found: NDArray[np.int64]
) -> None:
    """`cells` and `found` are (games, any number)."""
    for index in range(len(cells)):
        for slot in range(cells.shape[1]):
            found[index, slot] = next_towards_head(entered_at[index], cells[index, slot], size)
