"""The snake's own frame, in which it faces up: offsets in it are (right, down)."""

from rollouts.game.compiled import compiled
from rollouts.game.terms import STEP_X, STEP_Y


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
def corner_of(direction: int, size: int, cell: int) -> int:
    """The cell's corner of its 2×2 block, clockwise from the top left as the snake sees it."""
    odd_x, odd_y = cell % size & 1, cell // size & 1
    return ((3 - odd_x if odd_y else odd_x) - direction) & 3
