"""The board as the snake sees it, turned so that it faces up: one flat vector for every board size.

It shows what lies round the head and round the food, and where the food, the tail and the centre are.
It holds nothing that takes a search to find: no route, no reachable area and no teacher's opinion.

An odd board's last blocks are one cell wide in `ahead`. In `ahead2` they are three wide, as the tree
teacher's are, and some features follow that say so. On an even board those are 0, and the rest is the same.
"""

from dataclasses import replace

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.compiled import compiled, inlined
from rollouts.game.state import NOWHERE, Cells, Game, Games, moves_until_free
from rollouts.game.terms import STEP_X, STEP_Y
from rollouts.game.views.base import Observations, View

PER_CELL, PER_BLOCK, PER_RAY = 2, 3, 3
RAYS = 8
# Distances in blocks are shown in this unit, up to twice it, so that they mean the same on every board.
FAR_BLOCKS = 8
CELL_REACH, HEAD_REACH, FOOD_REACH, BEARING_REACH = 2, 3, 2, 5
PER_BEARING = 6 + 2 * BEARING_REACH + 1

# Where each part starts. Those from FOOD_BLOCKS on are all 0 on a full board.
NEAR_CELLS = 0
HEAD_BLOCKS = NEAR_CELLS + PER_CELL * (2 * CELL_REACH + 1) ** 2
HEAD_RAYS = HEAD_BLOCKS + PER_BLOCK * (2 * HEAD_REACH + 1) ** 2
HEAD_CORNER = HEAD_RAYS + PER_RAY * RAYS
CENTRE = HEAD_CORNER + 4
TAIL = CENTRE + 2
COVERAGE = TAIL + 4
HUNGER = COVERAGE + 1
COMPASS = HUNGER + 1
FOOD_BLOCKS = COMPASS + 4
FOOD_RAYS = FOOD_BLOCKS + PER_BLOCK * (2 * FOOD_REACH + 1) ** 2
FOOD_CORNER = FOOD_RAYS + PER_RAY * RAYS
FOOD_BEARINGS = FOOD_CORNER + 4
FEATURES = FOOD_BEARINGS + 2 * PER_BEARING
WIDE_BLOCKS, PER_WIDE_BLOCK = FEATURES, 7
TWINS = WIDE_BLOCKS + 2 * PER_WIDE_BLOCK
FEATURES2 = TWINS + 3


@compiled
def to_board(direction: int, right: int, down: int) -> tuple[int, int]:
    ahead_x, ahead_y = STEP_X[direction], STEP_Y[direction]
    return -right * ahead_y - down * ahead_x, right * ahead_x - down * ahead_y


@compiled
def to_snake(direction: int, x: int, y: int) -> tuple[int, int]:
    return to_board(-direction & 3, x, y)


@compiled
def offset(direction: int, size: int, origin: int, cell: int) -> tuple[int, int]:
    return to_snake(direction, cell % size - origin % size, cell // size - origin // size)


@compiled
def block_start(place: int, wide: int) -> int:
    """Along one axis. `wide` is where the wide band starts, and beyond the board if there is none."""
    return min(place & ~1, wide)


@compiled
def corner_of(direction: int, size: int, wide: int, cell: int) -> int:
    """The side of its block that the cell begins, going clockwise from the top as the snake sees it."""
    x, y = cell % size, cell // size
    left, top = block_start(x, wide), block_start(y, wide)
    right, bottom = left + 1 + (left == wide), top + 1 + (top == wide)
    side = 0 if y == top and x != right else 2 if y == bottom and x != left else 3 if x == left else 1
    return (side - direction) & 3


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
def entries_of_wide_block(entered_at: Cells, size: int, wide: int, x: int, y: int) -> tuple[int, int]:
    latest = earliest = entered_at[y * size + x]
    for row in range(y, y + 2 + (y == wide)):
        for cell in range(row * size + x, row * size + x + 2 + (x == wide)):
            latest, earliest = max(latest, entered_at[cell]), min(earliest, entered_at[cell])
    return latest, earliest


@inlined
def look_at_block(
    game: Game, entered_at: Cells, size: int, wide: int, x: int, y: int
) -> tuple[bool, bool, float]:
    """Of the block whose top left cell is (x, y): is it wall or body, is it part empty, and how new is it?"""
    if min(x, y) < 0 or max(x, y) > min(wide, size - 1):
        return True, False, 0.0
    if max(x, y) == wide:
        latest, earliest = entries_of_wide_block(entered_at, size, wide, x, y)
    else:
        top, across, below = y * size + x, int(x + 1 < size), size * (y + 1 < size)
        first, second = entered_at[np.uint32(top)], entered_at[np.uint32(top + across)]
        third, fourth = entered_at[np.uint32(top + below)], entered_at[np.uint32(top + below + across)]
        latest, earliest = max(first, second, third, fourth), min(first, second, third, fourth)
    # The tail counts as gone, as it does for a move. Shown as body, it caused most unsafe moves.
    left_by_tail = game.moves - game.length + 1
    newest = max(latest - left_by_tail, 0)
    has_room = earliest <= left_by_tail
    return newest > 0, (newest > 0) & has_room, newest / game.length


@compiled
def encode_blocks(
    game: Game, entered_at: Cells, size: int, wide: int, cell: int, reach: int, features: Observations
) -> None:
    corner_x, corner_y = block_start(cell % size, wide), block_start(cell // size, wide)
    across_x, across_y = to_board(game.direction, 2, 0)
    slot = 0
    for down in range(-reach, reach + 1):
        x, y = to_board(game.direction, -2 * reach, 2 * down)
        x, y = x + corner_x, y + corner_y
        for _ in range(2 * reach + 1):
            features[slot], features[slot + 1], features[slot + 2] = look_at_block(
                game, entered_at, size, wide, x, y
            )
            x, y, slot = x + across_x, y + across_y, slot + PER_BLOCK


@compiled
def encode_rays(
    game: Game, entered_at: Cells, size: int, wide: int, cell: int, features: Observations
) -> None:
    """In eight directions, the first block that is not empty: how far, wall or body, and if it has room."""
    corner_x, corner_y = block_start(cell % size, wide), block_start(cell // size, wide)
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
                taken, has_room, newness = look_at_block(game, entered_at, size, wide, x, y)
            features[slot] = min(blocks / FAR_BLOCKS, 2.0)
            features[slot + 1] = 0.5 + 0.5 * newness if newness else -1.0
            features[slot + 2] = has_room
            slot += PER_RAY


@compiled
def clipped(value: float, limit: float) -> float:
    return max(-limit, min(value, limit))


@compiled
def encode_facts(game: Game, size: int, wide: int, features: Observations) -> None:
    features[HEAD_CORNER + corner_of(game.direction, size, wide, game.head)] = 1.0
    twice_x, twice_y = size - 1 - 2 * (game.head % size), size - 1 - 2 * (game.head // size)
    centre = to_snake(game.direction, twice_x, twice_y)
    tail = offset(game.direction, size, game.head, game.tail)
    for axis in range(2):
        features[CENTRE + axis] = centre[axis] / size
        features[TAIL + axis] = tail[axis] / size
        features[TAIL + 2 + axis] = clipped(tail[axis] / 6, 1.0)
    features[COVERAGE] = game.length / size**2
    features[HUNGER] = min(game.hunger / (2 * size**2), 2.0)
    # An even board looks the same from all four sides. An odd one's blocks and cycle do not.
    features[COMPASS + game.direction] = size % 2


@compiled
def encode_bearings(game: Game, size: int, wide: int, features: Observations) -> None:
    """Along each axis: the food's offset at several scales and one-hot, and the tail's from the food."""
    cells = offset(game.direction, size, game.head, game.food)
    tail = offset(game.direction, size, game.food, game.tail)
    blocks_x = (block_start(game.food % size, wide) - block_start(game.head % size, wide)) // 2
    blocks_y = (block_start(game.food // size, wide) - block_start(game.head // size, wide)) // 2
    blocks = to_snake(game.direction, blocks_x, blocks_y)
    for axis in range(2):
        start = FOOD_BEARINGS + axis * PER_BEARING
        features[start] = np.sign(cells[axis])
        features[start + 1] = cells[axis] / size
        features[start + 2] = clipped(cells[axis] / 4, 1.0)
        features[start + 3] = clipped(blocks[axis] / 2, 1.0)
        features[start + 4] = clipped(blocks[axis] / FAR_BLOCKS, 2.0)
        features[start + 5] = tail[axis] / size
        features[start + 6 + BEARING_REACH + max(-BEARING_REACH, min(blocks[axis], BEARING_REACH))] = 1.0


@compiled
def encode_wide_block(direction: int, size: int, wide: int, cell: int, features: Observations) -> None:
    """Whether the cell's block is wide, and the cell in its middle, across and along; or both at once."""
    x, y = cell % size, cell // size
    across, along = (y, x) if direction & 1 else (x, y)
    features[0], features[1], features[2] = across >= wide, along >= wide, min(x, y) >= wide
    features[3], features[4] = across == wide + 1, along == wide + 1
    features[5], features[6] = x == y and x > wide, x == wide + 2 and y == wide + 1


@compiled
def encode_wide_blocks(game: Game, size: int, wide: int, features: Observations) -> None:
    encode_wide_block(game.direction, size, wide, game.head, features[WIDE_BLOCKS:])
    if game.food != NOWHERE:
        encode_wide_block(game.direction, size, wide, game.food, features[WIDE_BLOCKS + PER_WIDE_BLOCK :])
    corner, centre = size**2 - 1, size**2 - size - 2
    features[TWINS] = game.tail in (corner, centre)
    features[TWINS + 1] = game.length + 1 == size**2
    features[TWINS + 2] = game.tail in (corner, centre) and game.food in (corner, centre)


@compiled
def encode_game(game: Game, cells: Cells, size: int, count: int, features: Observations) -> None:
    """`count` is that of the features, and so says which of the two views is wanted."""
    wide = size - 3 if count == FEATURES2 and size % 2 else size
    for slot in range(HEAD_CORNER, count):
        features[slot] = 0.0
    encode_cells(game, cells, size, CELL_REACH, features[NEAR_CELLS:])
    encode_blocks(game, cells, size, wide, game.head, HEAD_REACH, features[HEAD_BLOCKS:])
    encode_rays(game, cells, size, wide, game.head, features[HEAD_RAYS:])
    encode_facts(game, size, wide, features)
    if game.food != NOWHERE:
        encode_blocks(game, cells, size, wide, game.food, FOOD_REACH, features[FOOD_BLOCKS:])
        encode_rays(game, cells, size, wide, game.food, features[FOOD_RAYS:])
        features[FOOD_CORNER + corner_of(game.direction, size, wide, game.food)] = 1.0
        encode_bearings(game, size, wide, features)
    if wide < size:
        encode_wide_blocks(game, size, wide, features)


@compiled
def encode_all(games: Games, entered_at: Cells, size: int, observations: Observations) -> None:
    for index in range(len(games)):
        encode_game(games[index], entered_at[index], size, observations.shape[1], observations[index])


def _encode(boards: Boards, observations: Observations) -> None:
    encode_all(boards.games, boards.entered_at, boards.size, observations)


AHEAD = View(shape=lambda size: (FEATURES,), bounds=(-2.0, 2.0), encode=_encode, home=f"{__name__}:AHEAD")
AHEAD2 = replace(AHEAD, shape=lambda size: (FEATURES2,), home=f"{__name__}:AHEAD2")
