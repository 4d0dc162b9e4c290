"""The plain states that a user writes, checked here because compiled code checks nothing."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from rollouts.game.terms import DIRECTIONS, MAX_STEPS, STEP_X, STEP_Y, check_size
from stages.errors import BadParameter

State = Mapping[str, Any]
Point = tuple[int, int]


class CheckedState(NamedTuple):
    size: int
    snake: list[Point]
    food: Point
    direction: int
    steps: int
    hunger: int


def size_of(state: State) -> int:
    if not isinstance(state, Mapping):
        raise bad_state(f"it must be a mapping, not {type(state).__name__}")
    if missing := [key for key in ("size", "snake", "food", "dir") if key not in state]:
        raise bad_state(f"it has no {missing[0]!r}")
    return check_size(state["size"])


def read_state(state: State) -> CheckedState:
    size = size_of(state)
    snake, food = _snake(state["snake"], size), read_point(state["food"], size, "the food")
    if food in snake:
        raise bad_state("the food is on the snake")
    direction = _direction(state["dir"], snake)
    return CheckedState(size, snake, food, direction, _count(state, "t"), _count(state, "steps_since_food"))


def _snake(cells: Any, size: int) -> list[Point]:
    if not isinstance(cells, list | tuple | np.ndarray) or len(cells) < 2:
        raise bad_state("the snake must be a list of at least two cells")
    snake = [read_point(cell, size, "a snake cell") for cell in cells]
    if len(set(snake)) < len(snake):
        raise bad_state("the snake crosses itself")
    if any(abs(x - next_x) + abs(y - next_y) != 1 for (x, y), (next_x, next_y) in pairwise(snake)):
        raise bad_state("the snake's cells do not join up")
    return snake


def read_point(cell: Any, size: int, what: str) -> Point:
    is_pair = isinstance(cell, list | tuple | np.ndarray) and len(cell) == 2
    if not is_pair or not all(isinstance(part, int | np.integer) and 0 <= part < size for part in cell):
        raise bad_state(f"{what}, {cell!r}, is not an [x, y] on a board of size {size}")
    return int(cell[0]), int(cell[1])


def _direction(name: Any, snake: list[Point]) -> int:
    (x, y), (neck_x, neck_y) = snake[:2]
    direction = list(zip(STEP_X, STEP_Y, strict=True)).index((x - neck_x, y - neck_y))
    if name != DIRECTIONS[direction]:
        raise bad_state(f"'dir' is {name!r}, but the snake faces {DIRECTIONS[direction]!r}")
    return direction


def _count(state: State, key: str) -> int:
    value = state.get(key, 0)
    if not isinstance(value, int | np.integer) or not 0 <= value <= MAX_STEPS:
        raise bad_state(f"{key!r} must be a whole number from 0 to {MAX_STEPS}, not {value!r}")
    return int(value)


def bad_state(why: str) -> BadParameter:
    return BadParameter("bad_state", f"Not a valid game state: {why}.")
