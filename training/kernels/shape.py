"""The shape that a snake has as it eats, in a few numbers that say how long its next foods will take."""

import math

import numpy as np

from rollouts.game.compiled import compiled
from rollouts.game.state import Cells, Game, moves_until_free
from rollouts.game.teachers.streets import Streets
from rollouts.game.teachers.tree import Search, measure
from training.kernels.perceptron import Floats

# MEAN_ROUTE and DETOURS are over the free cells: the teacher's route, and whether it is a long way round.
# SEAMS adds up how far apart in time neighbouring cells come free, and ROOT_SEAMS its square root. Both
# are small where the body lies in neat folds. SHORE and WALL are the free cells' border with each.
# SPREAD is how widely the room lies that is free, or soon will be.
MEAN_ROUTE, DETOURS, SEAMS, ROOT_SEAMS, SHORE, WALL, SPREAD = range(7)
SHAPE_FEATURES = SPREAD + 1


@compiled
def describe_free_cells(game: Game, entered_at: Cells, size: int, routes: Cells, shape: Floats) -> None:
    head_y, head_x = divmod(game.head, size)
    total = detours = wall = 0
    for y in range(size):
        for x in range(size):
            cell = np.uint32(y * size + x)
            is_free = moves_until_free(game, entered_at, cell) <= 0  # type: ignore[arg-type]
            total += is_free * routes[cell]
            detours += is_free & (routes[cell] > abs(x - head_x) + abs(y - head_y) + size)
            wall += is_free * ((x == 0) + (y == 0) + (x == size - 1) + (y == size - 1))
    free = max(size * size - game.length, 1)
    shape[MEAN_ROUTE], shape[DETOURS], shape[WALL] = total / free, detours / free, wall


@compiled
def describe_seams(game: Game, entered_at: Cells, size: int, shape: Floats) -> None:
    seams, root_seams, shore = 0, 0.0, 0
    for y in range(size):
        for x in range(size):
            cell = y * size + x
            here = max(moves_until_free(game, entered_at, cell), 0)
            for neighbour in (cell + (x + 1 < size), cell + size * (y + 1 < size)):
                there = max(moves_until_free(game, entered_at, neighbour), 0)
                seams += abs(here - there)
                root_seams += math.sqrt(abs(here - there))
                shore += (here == 0) != (there == 0)
    shape[SEAMS], shape[ROOT_SEAMS] = seams / game.length, root_seams / math.sqrt(game.length)
    shape[SHORE] = shore


@compiled
def spread_of(game: Game, entered_at: Cells, size: int) -> float:
    """The standard deviation of the cells' places. A cell weighs the more, the sooner it is free."""
    total = sum_x = sum_y = squares = 0
    for y in range(size):
        for x in range(size):
            weight = game.length - max(moves_until_free(game, entered_at, y * size + x), 0)
            total, squares = total + weight, squares + weight * (x * x + y * y)
            sum_x, sum_y = sum_x + weight * x, sum_y + weight * y
    return math.sqrt(max(squares / total - (sum_x / total) ** 2 - (sum_y / total) ** 2, 0.0))


@compiled
def describe_shape(
    game: Game, entered_at: Cells, size: int, streets: Streets, search: Search, shape: Floats
) -> None:
    """It leaves the route to each cell in `search.moves`."""
    measure(game, entered_at, streets, search, search.moves)
    describe_free_cells(game, entered_at, size, search.moves, shape)
    describe_seams(game, entered_at, size, shape)
    shape[SPREAD] = spread_of(game, entered_at, size)
