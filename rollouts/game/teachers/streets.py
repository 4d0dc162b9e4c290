"""The board as blocks joined by one-way streets. They are 2×2, but an odd board's last bands are 3 wide.

From each cell there are two ways on: clockwise round the block, or that direction turned left, which
leaves the block. A snake that enters only empty blocks, and leaves a block when it has gone all round it,
winds round a tree of blocks. Such a body can always be completed to a Hamiltonian cycle.

An odd board has no such cycle. The centre of its 3×3 block and the board's corner are twins: they share
one place on that block's ring, and the snake passes through either.
"""

from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollouts.game.compiled import compiled
from rollouts.game.state import NOWHERE, Cells, Game, can_enter, moves_until_free, neighbour, target_of
from rollouts.game.teachers.base import Mask, fall_back_to_survival

UP, RIGHT, DOWN, LEFT = range(4)
LARGEST_BLOCK = 9


class Streets(NamedTuple):
    """Unsigned, since compiled code checks every signed index for being negative."""

    stay: NDArray[np.uint32]  # (cells,): the next cell within the block
    leave: NDArray[np.uint32]  # (cells,): the cell of the next block; at a wall, the cell itself
    block: NDArray[np.uint32]  # (cells, LARGEST_BLOCK): all of the cell's block
    block_size: NDArray[np.uint32]  # (cells,)
    twin: NDArray[np.uint32]  # (cells,): for all but two cells, the cell itself
    tree_only: bool = True  # whether a snake that could stay may leave only for an empty block


def _way_round(x: int, y: int, columns: range, rows: range) -> int:
    if y == rows[0] and x != columns[-1]:
        return RIGHT
    if y == rows[-1] and x != columns[0]:
        return LEFT
    return UP if x == columns[0] else DOWN


@cache
def lay_streets(size: int) -> Streets:
    bands = [range(*ends) for ends in pairwise([*range(0, size - 1, 2), size])]
    stay, leave, block_size, twin = np.tile(np.arange(size**2, dtype=np.uint32), (4, 1))
    block = np.zeros((size**2, LARGEST_BLOCK), np.uint32)
    for rows, columns in product(bands, bands):
        cells = [y * size + x for y in rows for x in columns]
        block[cells, : len(cells)], block_size[cells] = cells, len(cells)
        for cell in cells:
            way = _way_round(cell % size, cell // size, columns, rows)
            stay[cell], outside = neighbour(cell, way, size), neighbour(cell, (way - 1) % 4, size)
            leave[cell] = cell if outside == NOWHERE else outside
    if size % 2:
        corner, centre = size**2 - 1, size**2 - size - 2
        twin[[corner, centre]] = centre, corner
        leave[[centre + 1, centre]] = centre  # the cell before the twins has a way to each
    return Streets(stay, leave, block, block_size, twin)


@compiled
def may_take(game: Game, entered_at: Cells, streets: Streets, cell: int, move: int) -> bool:
    """Whether the place of `cell` is free for the head's `move`-th move from now."""
    if moves_until_free(game, entered_at, cell) > move:
        return False
    twin = streets.twin[cell]
    if twin == cell:
        return True
    # A meal holds the tail back, and both twins would be taken. Only the last meal may do that.
    is_held = game.length + 1 < len(entered_at)
    if twin == game.food:  # passing it by when it may be eaten costs a lap, so that is not offered
        return moves_until_free(game, entered_at, cell) > move - is_held
    return moves_until_free(game, entered_at, twin) <= move - (is_held and cell == game.food)


@compiled
def may_stay(game: Game, entered_at: Cells, streets: Streets, cell: int, move: int) -> bool:
    return may_take(game, entered_at, streets, streets.stay[cell], move)


@compiled
def may_leave(game: Game, entered_at: Cells, streets: Streets, cell: int, move: int) -> bool:
    """It must when it cannot stay, and otherwise a tree may grow only into an empty block."""
    target = streets.leave[cell]
    is_open = not streets.tree_only or streets.twin[target] != target
    if is_open or not may_stay(game, entered_at, streets, cell, move):
        return may_take(game, entered_at, streets, target, move)
    for index in range(streets.block_size[target]):
        if moves_until_free(game, entered_at, streets.block[target, index]) > move:
            return False
    return True


@compiled
def mark_safe(game: Game, entered_at: Cells, size: int, streets: Streets, safe: Mask) -> None:
    for action in range(3):
        target = target_of(game, action, size)
        leaves = target == streets.leave[game.head] and may_leave(game, entered_at, streets, game.head, 1)
        stays = target == streets.stay[game.head] and may_stay(game, entered_at, streets, game.head, 1)
        safe[action] = (leaves or stays) and can_enter(game, entered_at, target)
    fall_back_to_survival(game, entered_at, size, safe)
