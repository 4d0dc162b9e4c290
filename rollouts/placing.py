"""The boards on which games begin, when their starts are not the usual one."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.positions import boards_from_states
from rollouts.game.teachers.cycle import cycle_places
from rollouts.game.terms import STEP_X, STEP_Y, Rules
from rollouts.schema import Rollout
from rollouts.starts import Starts

Points = NDArray[np.int64]  # (cells, 2): the [x, y] of each


def start_boards(starts: Starts, rules: Rules, seeds: Sequence[int], first: int = 0) -> Boards:
    """The games from number `first` on. They take the positions in turn, and their seeds decide the rest."""
    size, positions = rules.size, starts.positions
    boards, cell_of = Boards.blank(rules, len(seeds)), np.array([1, size])
    for index, seed in enumerate(seeds):
        # Not from the game's own generator, whose first draw is for the second food.
        place, symmetry, draw = np.random.SeedSequence(seed).generate_state(3).tolist()
        given = positions[(first + index) % len(positions)] if positions else None
        snake = np.array(given.snake) if given else _random_snake(starts.longest, size, place, symmetry)
        free = np.delete(np.arange(size**2), snake @ cell_of)
        food = given.food @ cell_of if given and given.food else free[draw % len(free)]
        direction = list(zip(STEP_X, STEP_Y, strict=True)).index(tuple(snake[0] - snake[1]))
        boards.place(index, snake @ cell_of, int(food), direction)
    boards.reseed(seeds)
    return boards


def _random_snake(length: int, size: int, place: int, symmetry: int) -> Points:
    """Straight, and facing a free cell. One too long for that lies on a Hamiltonian cycle, so it can win."""
    if length < size:
        tail, row = divmod(place % ((size - length) * size), size)
        snake = np.array([[tail + along, row] for along in reversed(range(length))])
    else:
        cycle = _cycle(size)
        snake = cycle[(place - np.arange(length)) % len(cycle)]
    if symmetry & 1:
        snake = snake[:, ::-1]
    return np.where([symmetry & 2, symmetry & 4], size - 1 - snake, snake)


@cache
def _cycle(size: int) -> Points:
    y, x = np.divmod(np.unique(cycle_places(size), return_index=True)[1], size)
    return np.stack([x, y], axis=1)


def first_board(game: Rollout, rules: Rules) -> Boards:
    """A recorded game before its first move, with its generator as it was then."""
    meta, trace = game["meta"], game["trace"]
    if "starts" not in meta:
        return Boards.new(rules, [meta["seed"]])
    boards = boards_from_states(rules, [{"size": rules.size, **trace["start"], "food": trace["foods"][0]}])
    boards.reseed(meta["seed"])
    return boards
