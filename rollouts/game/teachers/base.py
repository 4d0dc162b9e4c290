"""What every teacher offers, and the last resort that they share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.compiled import compiled
from rollouts.game.playing import Segment, one_step
from rollouts.game.state import Cells, Game, can_enter, target_of
from rollouts.game.terms import ACTIONS, LEFT, RIGHT, STRAIGHT

Mask = NDArray[np.bool_]  # (3,) for a game, (games, 3) for a batch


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

    def labels_of_own(self, boards: Boards, moves: NDArray[np.uint8]) -> NDArray[np.float32]:
        """Likewise, for positions from its own games, in which it made `moves`."""
        return self.labels(boards)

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
