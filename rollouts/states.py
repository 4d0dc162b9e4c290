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


def size_of(state: State, needed: tuple[str, ...] = ("snake", "food", "dir")) -> int:
    if not isinstance(state, Mapping):
        raise bad_state(f"it must be a mapping, not {type(state).__name__}")
    for key in ("size", *needed):
        if key not in state:
            raise bad_state(f"it has no {key!r}")
    return check_size(state["size"])


def read_state(state: State) -> CheckedState:
    size = size_of(state)
    snake = _snake(state["snake"], size)
    food, direction = _food(state["food"], snake, size), _direction(state, snake)
    return CheckedState(size, snake, food, direction, _count(state, "t"), _count(state, "steps_since_food"))


def read_start(state: Any) -> dict[str, Any]:
    """A position for a new game. It needs no `food` or `dir`, and its counts of steps are dropped."""
    size = size_of(state, needed=("snake",))
    snake = _snake(state["snake"], size)
    if len(snake) == size**2:
        raise bad_state("the snake fills the board")
    food = None if state.get("food") is None else _food(state["food"], snake, size)
    return {"size": size, "snake": snake, "dir": DIRECTIONS[_direction(state, snake)], "food": food}


def whole_if_possible(text: str) -> float:
    """For a JSON reader's `parse_float`: NumPy and spreadsheets write a cell as [3.0, 4.0]."""
    number = float(text)
    return int(number) if number.is_integer() else number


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
        raise bad_state(f"{what}, {cell!r:.60}, is not an [x, y] on a board of size {size}")
    return int(cell[0]), int(cell[1])


def _food(cell: Any, snake: list[Point], size: int) -> Point:
    food = read_point(cell, size, "the food")
    if food in snake:
        raise bad_state("the food is on the snake")
    return food


def _direction(state: State, snake: list[Point]) -> int:
    (x, y), (neck_x, neck_y) = snake[:2]
    direction = list(zip(STEP_X, STEP_Y, strict=True)).index((x - neck_x, y - neck_y))
    if state.get("dir", DIRECTIONS[direction]) != DIRECTIONS[direction]:
        raise bad_state(f"'dir' is {state['dir']!r:.40}, but the snake faces {DIRECTIONS[direction]!r}")
    return direction


def _count(state: State, key: str) -> int:
    value = state.get(key, 0)
    if not isinstance(value, int | np.integer) or not 0 <= value <= MAX_STEPS:
        raise bad_state(f"{key!r} must be a whole number from 0 to {MAX_STEPS}, not {value!r}")
    return int(value)


def bad_state(why: str) -> BadParameter:
    return BadParameter("bad_state", f"Not a valid game state: {why}.")
