"""How a game is held in memory, and the questions that compiled code asks of it.

A cell is `y * size + x`. The body is not a list: each cell remembers the move at which the head last
entered it, which makes a move, a collision test and "how long until this is free" all O(1).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollouts.game.compiled import compiled
from rollouts.game.terms import STEP_X, STEP_Y, STRAIGHT

GAME = np.dtype(
    [
        ("random", np.uint64),  # the state of the game's own generator
        ("head", np.int32),
        ("tail", np.int32),
        ("food", np.int32),  # NOWHERE once the board is full
        ("direction", np.int32),
        ("length", np.int32),
        ("moves", np.int32),  # the clock of `entered_at`; unlike `steps`, a collision does not advance it
        ("steps", np.int32),
        ("hunger", np.int32),  # steps since the last food
        ("ending", np.int32),
    ],
    align=True,
)

Game = Any  # one GAME record, whose fields compiled code reads as attributes
Games = NDArray[np.void]  # (games,) of GAME
Cells = NDArray[np.int32]  # (cells,), or (games, cells) for a batch

NOWHERE = -1
NEVER_ENTERED = -(2**29)


@compiled
def neighbour(cell: int, direction: int, size: int) -> int:
    """The next cell in `direction`, or NOWHERE beyond the wall."""
    x = cell % size + STEP_X[direction]
    y = cell // size + STEP_Y[direction]
    return y * size + x if 0 <= x < size and 0 <= y < size else NOWHERE


@compiled
def turned(direction: int, action: int) -> int:
    return (direction + action - STRAIGHT) & 3


@compiled
def target_of(game: Game, action: int, size: int) -> int:
    return neighbour(game.head, turned(game.direction, action), size)


@compiled
def moves_until_free(game: Game, entered_at: Cells, cell: int) -> int:
    """The snake's length at the head, 1 at the tail, and 0 or less for an empty cell."""
    return entered_at[cell] + game.length - game.moves


@compiled
def can_enter(game: Game, entered_at: Cells, cell: int) -> bool:
    """Whether the head survives moving to `cell`. It may take the cell that the tail is leaving."""
    return cell != NOWHERE and moves_until_free(game, entered_at, cell) <= 1


@compiled
def distance(first: int, second: int, size: int) -> int:
    return abs(first % size - second % size) + abs(first // size - second // size)


@compiled
def draw_below(game: Game, bound: int) -> int:
    """A uniform number from the game's SplitMix64 generator, so that a seed means the same everywhere."""
    game.random += np.uint64(0x9E3779B97F4A7C15)
    mixed = game.random
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return np.int64(mixed >> np.uint64(1)) % bound  # type: ignore[return-value]
