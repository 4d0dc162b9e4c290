"""Boards from the plain states that a user writes, checked first because compiled code checks nothing."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.terms import DIRECTIONS, MAX_STEPS, STEP_X, STEP_Y, Rules, check_size
from stages.errors import BadParameter

State = Mapping[str, Any]
Point = tuple[int, int]


def size_of(state: State) -> int:
    if not isinstance(state, Mapping):
        raise _bad_state(f"it must be a mapping, not {type(state).__name__}")
    if missing := [key for key in ("size", "snake", "food", "dir") if key not in state]:
        raise _bad_state(f"it has no {missing[0]!r}")
    return check_size(state["size"])


def boards_from_states(rules: Rules, states: Sequence[State]) -> Boards:
    boards = Boards.blank(rules, len(states))
    for index, state in enumerate(states):
        if size_of(state) != rules.size:
            raise _bad_state(f"its size is {state['size']}, not {rules.size}")
        _place(boards, index, state)
    return boards


def restart_at(boards: Boards, index: int, state: State) -> None:
    """The game keeps its generator, so its seed still decides the foods to come."""
    placed, random = boards_from_states(boards.rules, [state]), boards.games["random"][index]
    if placed.games["steps"][0] >= boards.rules.max_steps:
        raise _bad_state(f"'t' has reached the step cap of {boards.rules.max_steps}")
    boards.games[index], boards.entered_at[index] = placed.games[0], placed.entered_at[0]
    boards.games["random"][index] = random


def _place(boards: Boards, index: int, state: State) -> None:
    size = boards.size
    snake = _snake(state["snake"], size)
    food = _point(state["food"], size, "the food")
    if food in snake:
        raise _bad_state("the food is on the snake")
    body = [y * size + x for x, y in snake]
    boards.entered_at[index, body] = -np.arange(len(body))
    game = boards.games[index]
    game["head"], game["tail"], game["length"] = body[0], body[-1], len(body)
    game["food"] = food[1] * size + food[0]
    game["direction"] = _direction(state["dir"], snake)
    game["steps"] = _count(state, "t")
    game["hunger"] = _count(state, "steps_since_food")


def _snake(cells: Any, size: int) -> list[Point]:
    if not isinstance(cells, list | tuple | np.ndarray) or len(cells) < 2:
        raise _bad_state("the snake must be a list of at least two cells")
    snake = [_point(cell, size, "a snake cell") for cell in cells]
    if len(set(snake)) < len(snake):
        raise _bad_state("the snake crosses itself")
    if any(abs(x - next_x) + abs(y - next_y) != 1 for (x, y), (next_x, next_y) in pairwise(snake)):
        raise _bad_state("the snake's cells do not join up")
    return snake


def _point(cell: Any, size: int, what: str) -> Point:
    is_pair = isinstance(cell, list | tuple | np.ndarray) and len(cell) == 2
    if not is_pair or not all(isinstance(part, int | np.integer) and 0 <= part < size for part in cell):
        raise _bad_state(f"{what}, {cell!r}, is not an [x, y] on a board of size {size}")
    return int(cell[0]), int(cell[1])


def _direction(name: Any, snake: list[Point]) -> int:
    (x, y), (neck_x, neck_y) = snake[:2]
    direction = list(zip(STEP_X, STEP_Y, strict=True)).index((x - neck_x, y - neck_y))
    if name != DIRECTIONS[direction]:
        raise _bad_state(f"'dir' is {name!r}, but the snake faces {DIRECTIONS[direction]!r}")
    return direction


def _count(state: State, key: str) -> int:
    value = state.get(key, 0)
    if not isinstance(value, int | np.integer) or not 0 <= value <= MAX_STEPS:
        raise _bad_state(f"{key!r} must be a whole number from 0 to {MAX_STEPS}, not {value!r}")
    return int(value)


def _bad_state(why: str) -> BadParameter:
    return BadParameter("bad_state", f"Not a valid game state: {why}.")
