"""What every teacher offers, the last resort that they share, and how far one expects to go for a food."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.compiled import compiled
from rollouts.game.playing import Segment, one_step
from rollouts.game.state import NOWHERE, Cells, Game, Games, can_enter, moves_until_free, target_of
from rollouts.game.terms import ACTIONS, LEFT, RIGHT, STRAIGHT

Mask = NDArray[np.bool_]  # (3,) for a game, (games, 3) for a batch
# A cell this many board sides away is in a hole, or behind the body.
FAR_SIDES = 4


class Teacher(ABC):
    """A planner for boards of one size. It keeps no memory, so it can label any position."""

    @abstractmethod
    def safe_moves(self, boards: Boards) -> Mask:
        """The moves after which this teacher can still fill the board. Each game has at least one."""

    @abstractmethod
    def best_moves(self, boards: Boards) -> NDArray[np.int64]:
        """One of the safe moves for each game."""

    @abstractmethod
    def usual_steps(self, size: int) -> int:
        """Roughly how many it takes to fill the board: a fit to measured games."""

    @abstractmethod
    def distances(self, boards: Boards) -> Cells:
        """(games, cells): the moves that this teacher's route from the head to each cell takes."""

    def labels(self, boards: Boards) -> NDArray[np.float32]:
        """(games, 3): the probability that a student should give each move."""
        return one_hot(self.best_moves(boards))

    def player(self) -> Callable[[Boards], Segment]:
        """What plays this teacher's own games."""
        return partial(one_step, lambda boards: (self.best_moves(boards), None))


def one_hot(moves: NDArray[np.integer]) -> NDArray[np.float32]:
    return np.eye(len(ACTIONS), dtype=np.float32)[moves]


@compiled
def fall_back_to_survival(game: Game, entered_at: Cells, size: int, safe: Mask) -> None:
    """Where the plan allows nothing, as it may at the start, allow any move that does not die at once."""
    if safe[LEFT] or safe[STRAIGHT] or safe[RIGHT]:
        return
    for action in range(3):
        safe[action] = can_enter(game, entered_at, target_of(game, action, size))
    if not (safe[LEFT] or safe[STRAIGHT] or safe[RIGHT]):
        safe[:] = True


class Outlook(NamedTuple):
    """Each is (games,), and 0 on a full board."""

    to_food: NDArray[np.float32]
    to_any_cell: NDArray[np.float32]  # the mean over the free cells
    far_share: NDArray[np.float32]  # of the free cells


@compiled
def survey_all(games: Games, entered_at: Cells, size: int, distances: Cells, outlook: Outlook) -> None:
    for index in range(len(games)):
        game: Game = games[index]
        if game.food == NOWHERE:
            continue
        total = far = 0
        for cell in range(size * size):
            moves = distances[index, cell] * (moves_until_free(game, entered_at[index], cell) <= 0)
            total += moves
            far += moves > FAR_SIDES * size
        outlook.to_food[index] = distances[index, game.food]
        outlook.to_any_cell[index] = total / (size * size - game.length)
        outlook.far_share[index] = far / (size * size - game.length)


def survey(boards: Boards, teacher: Teacher) -> Outlook:
    outlook = Outlook(*np.zeros((len(Outlook._fields), len(boards)), np.float32))
    survey_all(boards.games, boards.entered_at, boards.size, teacher.distances(boards), outlook)
    return outlook
