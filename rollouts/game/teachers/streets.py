"""An even board as 2×2 blocks joined by one-way streets.

From each cell there are two ways on: clockwise within the block, or that direction turned left, which
leaves the block. A snake that enters only empty blocks, and leaves a block when it has gone all round it,
winds round a tree of blocks. Such a body can always be completed to a Hamiltonian cycle.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollouts.game.compiled import compiled
from rollouts.game.state import NOWHERE, Cells, Game, can_enter, moves_until_free, neighbour, target_of
from rollouts.game.teachers.base import Mask, fall_back_to_survival
from rollouts.game.terms import DIRECTIONS

CLOCKWISE = {(0, 0): "R", (1, 0): "D", (1, 1): "L", (0, 1): "U"}


class Streets(NamedTuple):
    """Unsigned, since compiled code checks every signed index for being negative."""

    stay: NDArray[np.uint32]  # (cells,): the next cell within the block
    leave: NDArray[np.uint32]  # (cells,): the cell of the next block; at a wall, the cell itself
    beyond: NDArray[np.uint32]  # (cells, 4): all of the block that `leave` leads into


def lay_streets(size: int) -> Streets:
    ways = [DIRECTIONS.index(CLOCKWISE[x % 2, y % 2]) for y in range(size) for x in range(size)]
    stay = np.array([neighbour(cell, way, size) for cell, way in enumerate(ways)], np.uint32)
    outside = np.array([neighbour(cell, (way - 1) % 4, size) for cell, way in enumerate(ways)])
    leave = np.where(outside == NOWHERE, np.arange(size**2), outside).astype(np.uint32)
    beyond = np.stack([leave, stay[leave], stay[stay[leave]], stay[stay[stay[leave]]]], axis=1)
    return Streets(stay, leave, beyond)


@compiled
def may_stay(game: Game, entered_at: Cells, streets: Streets, cell: int, move: int) -> bool:
    """Whether a head at `cell` may go on within its block as its `move`-th move from now."""
    return moves_until_free(game, entered_at, streets.stay[cell]) <= move


@compiled
def may_leave(game: Game, entered_at: Cells, streets: Streets, cell: int, move: int) -> bool:
    """The same for leaving: it must when it cannot stay, and otherwise may only for an empty block."""
    for corner in range(4 if may_stay(game, entered_at, streets, cell, move) else 1):
        if moves_until_free(game, entered_at, streets.beyond[cell, corner]) > move:
            return False
    return True


@compiled
def mark_safe(game: Game, entered_at: Cells, size: int, streets: Streets, safe: Mask) -> None:
    for action in range(3):
        target = target_of(game, action, size)
        leaves = target == streets.leave[game.head] and may_leave(game, entered_at, streets, game.head, 1)
        safe[action] = (leaves or target == streets.stay[game.head]) and can_enter(game, entered_at, target)
    fall_back_to_survival(game, entered_at, size, safe)
