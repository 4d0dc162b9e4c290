"""What lies round a cell, turned into the snake's frame: cells, 2×2 blocks, and lines of sight."""

import numpy as np

from rollouts.game.compiled import compiled
from rollouts.game.state import Cells, Game, moves_until_free
from rollouts.game.views.base import Observations
from rollouts.game.views.frame import to_board

PER_CELL, PER_BLOCK, PER_RAY = 2, 3, 3
RAYS = 8
# Distances in blocks are shown in this unit, up to twice it, so that they mean the same on every board.
FAR_BLOCKS = 8


@compiled
def encode_cells(game: Game, entered_at: Cells, size: int, reach: int, features: Observations) -> None:
    """For each cell round the head: whether it would kill (the tail would not), and its place in the body."""
    slot = 0
    for down in range(-reach, reach + 1):
        for right in range(-reach, reach + 1):
            x, y = to_board(game.direction, right, down)
            x, y = x + game.head % size, y + game.head // size
            inside = 0 <= x < size and 0 <= y < size
            from_tail = max(moves_until_free(game, entered_at, y * size + x), 0) if inside else 0
            features[slot] = from_tail > 1 or not inside
            features[slot + 1] = np.float32(from_tail) / np.float32(game.length)
            slot += PER_CELL


@compiled
def look_at_block(game: Game, entered_at: Cells, size: int, x: int, y: int) -> tuple[bool, bool, float]:
    """Of the block whose top left cell is (x, y): is it wall or body, is it part empty, and how new is it?"""
    if not (0 <= x < size and 0 <= y < size):
        return True, False, 0.0
    # An odd board's last blocks are one cell wide.
    top, across, below = y * size + x, int(x + 1 < size), size * (y + 1 < size)
    first, second = entered_at[top], entered_at[top + across]
    third, fourth = entered_at[top + below], entered_at[top + below + across]
    # The tail counts as gone, as it does for a move. Shown as body, it caused most unsafe moves.
    left_by_tail = game.moves - game.length + 1
    newest = max(max(first, second, third, fourth) - left_by_tail, 0)
    has_room = min(first, second, third, fourth) <= left_by_tail
    return newest > 0, (newest > 0) & has_room, newest / game.length


@compiled
def encode_blocks(
    game: Game, entered_at: Cells, size: int, cell: int, reach: int, features: Observations
) -> None:
    corner_x, corner_y = cell % size & ~1, cell // size & ~1
    across_x, across_y = to_board(game.direction, 2, 0)
    slot = 0
    for down in range(-reach, reach + 1):
        x, y = to_board(game.direction, -2 * reach, 2 * down)
        x, y = x + corner_x, y + corner_y
        for _ in range(2 * reach + 1):
            features[slot], features[slot + 1], features[slot + 2] = look_at_block(
                game, entered_at, size, x, y
            )
            x, y, slot = x + across_x, y + across_y, slot + PER_BLOCK


@compiled
def encode_rays(game: Game, entered_at: Cells, size: int, cell: int, features: Observations) -> None:
    """In eight directions, the first block that is not empty: how far, wall or body, and if it has room."""
    corner_x, corner_y = cell % size & ~1, cell // size & ~1
    slot = 0
    for down in range(-1, 2):
        for right in range(-1, 2):
            if right == 0 and down == 0:
                continue
            step_x, step_y = to_board(game.direction, 2 * right, 2 * down)
            blocks, taken, has_room, newness = 0, False, False, 0.0
            while not taken:
                blocks += 1
                x, y = corner_x + blocks * step_x, corner_y + blocks * step_y
                taken, has_room, newness = look_at_block(game, entered_at, size, x, y)
            features[slot] = min(blocks / FAR_BLOCKS, 2.0)
            features[slot + 1] = 0.5 + 0.5 * newness if newness else -1.0
            features[slot + 2] = has_room
            slot += PER_RAY
