"""The board as the snake sees it, turned so that it faces up: one flat vector for every board size.

It shows what lies round the head and round the food, and where the food, the tail and the centre are.
It holds nothing that takes a search to find: no route, no reachable area and no teacher's opinion.
"""

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.compiled import compiled
from rollouts.game.state import NOWHERE, Cells, Game, Games
from rollouts.game.views.base import Observations, View
from rollouts.game.views.frame import corner_of, offset, to_snake
from rollouts.game.views.surroundings import (
    FAR_BLOCKS,
    PER_BLOCK,
    PER_CELL,
    PER_RAY,
    RAYS,
    encode_blocks,
    encode_cells,
    encode_rays,
)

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


@compiled
def clipped(value: float, limit: float) -> float:
    return max(-limit, min(value, limit))


@compiled
def encode_facts(game: Game, size: int, features: Observations) -> None:
    features[HEAD_CORNER + corner_of(game.direction, size, game.head)] = 1.0
    twice_x, twice_y = size - 1 - 2 * (game.head % size), size - 1 - 2 * (game.head // size)
    centre, tail = (
        to_snake(game.direction, twice_x, twice_y),
        offset(game.direction, size, game.head, game.tail),
    )
    for axis in range(2):
        features[CENTRE + axis] = centre[axis] / size
        features[TAIL + axis] = tail[axis] / size
        features[TAIL + 2 + axis] = clipped(tail[axis] / 6, 1.0)
    features[COVERAGE] = game.length / size**2
    features[HUNGER] = min(game.hunger / (2 * size**2), 2.0)
    # An even board looks the same from all four sides. An odd one's blocks and cycle do not.
    features[COMPASS + game.direction] = size % 2


@compiled
def encode_bearings(game: Game, size: int, features: Observations) -> None:
    """Along each axis: the food's offset at several scales and one-hot, and the tail's from the food."""
    cells = offset(game.direction, size, game.head, game.food)
    tail = offset(game.direction, size, game.food, game.tail)
    blocks_x, blocks_y = (
        game.food % size // 2 - game.head % size // 2,
        game.food // size // 2 - game.head // size // 2,
    )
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
def encode_game(game: Game, cells: Cells, size: int, features: Observations) -> None:
    for slot in range(HEAD_CORNER, FEATURES):
        features[slot] = 0.0
    encode_cells(game, cells, size, CELL_REACH, features[NEAR_CELLS:])
    encode_blocks(game, cells, size, game.head, HEAD_REACH, features[HEAD_BLOCKS:])
    encode_rays(game, cells, size, game.head, features[HEAD_RAYS:])
    encode_facts(game, size, features)
    if game.food != NOWHERE:
        encode_blocks(game, cells, size, game.food, FOOD_REACH, features[FOOD_BLOCKS:])
        encode_rays(game, cells, size, game.food, features[FOOD_RAYS:])
        features[FOOD_CORNER + corner_of(game.direction, size, game.food)] = 1.0
        encode_bearings(game, size, features)


@compiled
def encode_all(games: Games, entered_at: Cells, size: int, observations: Observations) -> None:
    for index in range(len(games)):
        encode_game(games[index], entered_at[index], size, observations[index])


def _encode(boards: Boards, observations: Observations) -> None:
    encode_all(boards.games, boards.entered_at, boards.size, observations)


AHEAD = View(shape=lambda size: (FEATURES,), bounds=(-2.0, 2.0), encode=_encode, home=f"{__name__}:AHEAD")
