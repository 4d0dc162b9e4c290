"""The board as the snake sees it: centred on its head, and turned so that it faces up.

One flat vector for every board size: the cells near the head, the 2×2 blocks further out, and a few facts.
"""

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.compiled import compiled
from rollouts.game.state import NOWHERE, Cells, Game, Games, moves_until_free
from rollouts.game.terms import STEP_X, STEP_Y
from rollouts.game.views.base import Observations, View

CELL_REACH, BLOCK_REACH = 4, 5
CELLS = (2 * CELL_REACH + 1) ** 2
BLOCKS = (2 * BLOCK_REACH + 1) ** 2

# Where each part starts.
BLOCKED = 0
BODY_ORDER = BLOCKED + CELLS
BLOCK_ORDER = BODY_ORDER + CELLS
HEAD_CORNER = BLOCK_ORDER + BLOCKS
FOOD_CORNER = HEAD_CORNER + 4
FOOD_OFFSET = FOOD_CORNER + 4
CENTRE_OFFSET = FOOD_OFFSET + 8
COVERAGE = CENTRE_OFFSET + 2
HUNGER = COVERAGE + 1
COMPASS = HUNGER + 1
FEATURES = COMPASS + 4


@compiled
def to_board(direction: int, right: int, down: int) -> tuple[int, int]:
    """Turn an offset in the snake's frame into one on the board."""
    ahead_x, ahead_y = STEP_X[direction], STEP_Y[direction]
    return -right * ahead_y - down * ahead_x, right * ahead_x - down * ahead_y


@compiled
def to_snake(direction: int, x: int, y: int) -> tuple[int, int]:
    return to_board(-direction & 3, x, y)


@compiled
def draw_cells(game: Game, entered_at: Cells, size: int, features: Observations) -> None:
    """Whether each cell would kill (the tail would not), and its place in the body."""
    head_x, head_y = game.head % size, game.head // size
    across_x, across_y = to_board(game.direction, 1, 0)
    per_cell = np.float32(1.0 / game.length)
    slot = 0
    for down in range(-CELL_REACH, CELL_REACH + 1):
        x, y = to_board(game.direction, -CELL_REACH, down)
        x, y = x + head_x, y + head_y
        for _ in range(2 * CELL_REACH + 1):
            inside = 0 <= x < size and 0 <= y < size
            from_tail = max(moves_until_free(game, entered_at, y * size + x), 0) if inside else 0
            features[BLOCKED + slot] = from_tail > 1 or not inside
            features[BODY_ORDER + slot] = np.float32(from_tail) * per_cell
            x, y, slot = x + across_x, y + across_y, slot + 1


@compiled
def block_order(game: Game, entered_at: Cells, size: int, x: int, y: int) -> float:
    """For the block whose top left cell is (x, y): -1 beyond the wall, 0 if empty, else 0.5 to 1 by age."""
    if not (0 <= x < size and 0 <= y < size):
        return -1.0
    first = y * size + x
    across, below = int(x + 1 < size), size * (y + 1 < size)
    newest = max(
        entered_at[first],
        entered_at[first + across],
        entered_at[first + below],
        entered_at[first + below + across],
    )
    from_tail = newest + game.length - game.moves
    return 0.5 + from_tail * (0.5 / game.length) if from_tail > 0 else 0.0


@compiled
def draw_blocks(game: Game, entered_at: Cells, size: int, features: Observations) -> None:
    corner_x, corner_y = game.head % size & ~1, game.head // size & ~1
    across_x, across_y = to_board(game.direction, 2, 0)
    slot = BLOCK_ORDER
    for down in range(-BLOCK_REACH, BLOCK_REACH + 1):
        x, y = to_board(game.direction, -2 * BLOCK_REACH, 2 * down)
        x, y = x + corner_x, y + corner_y
        for _ in range(2 * BLOCK_REACH + 1):
            features[slot] = block_order(game, entered_at, size, x, y)
            x, y, slot = x + across_x, y + across_y, slot + 1


@compiled
def corner_of(cell: int, size: int, direction: int) -> int:
    """The cell's corner of its block, clockwise from the top left as the snake sees it."""
    odd_x, odd_y = cell % size & 1, cell // size & 1
    return ((3 - odd_x if odd_y else odd_x) - direction) & 3


@compiled
def draw_food(game: Game, size: int, features: Observations) -> None:
    head_x, head_y, food_x, food_y = game.head % size, game.head // size, game.food % size, game.food // size
    cells = to_snake(game.direction, food_x - head_x, food_y - head_y)
    blocks = to_snake(game.direction, food_x // 2 - head_x // 2, food_y // 2 - head_y // 2)
    features[FOOD_CORNER + corner_of(game.food, size, game.direction)] = 1.0
    for axis in range(2):
        features[FOOD_OFFSET + axis] = np.sign(cells[axis])
        features[FOOD_OFFSET + 2 + axis] = cells[axis] / size
        features[FOOD_OFFSET + 4 + axis] = max(-1.0, min(cells[axis] / CELL_REACH, 1.0))
        features[FOOD_OFFSET + 6 + axis] = max(-1.0, min(blocks[axis] / 2, 1.0))


@compiled
def draw_facts(game: Game, size: int, features: Observations) -> None:
    features[HEAD_CORNER:] = 0.0
    features[HEAD_CORNER + corner_of(game.head, size, game.direction)] = 1.0
    if game.food != NOWHERE:
        draw_food(game, size, features)
    twice_x, twice_y = size - 1 - 2 * (game.head % size), size - 1 - 2 * (game.head // size)
    right, down = to_snake(game.direction, twice_x, twice_y)
    features[CENTRE_OFFSET], features[CENTRE_OFFSET + 1] = right / size, down / size
    features[COVERAGE] = game.length / size**2
    features[HUNGER] = min(game.hunger / (2 * size**2), 1.0)
    # An even board looks the same from all four sides. An odd one's blocks and cycle do not.
    features[COMPASS + game.direction] = size % 2


@compiled
def draw_all(games: Games, entered_at: Cells, size: int, features: Observations) -> None:
    for index in range(len(games)):
        draw_cells(games[index], entered_at[index], size, features[index])
        draw_blocks(games[index], entered_at[index], size, features[index])
        draw_facts(games[index], size, features[index])


def _draw(boards: Boards, observations: Observations) -> None:
    draw_all(boards.games, boards.entered_at, boards.size, observations)


AHEAD = View(shape=lambda size: (FEATURES,), lowest=-1.0, draw=_draw)
