"""What every teacher offers, and the last resort that they share."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.compiled import compiled
from rollouts.game.state import Cells, Game, can_enter, target_of
from rollouts.game.terms import LEFT, RIGHT, STRAIGHT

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
        """Roughly how many it takes to fill the board: a fit to measured games, for estimates of time."""

    @abstractmethod
    def distances(self, boards: Boards) -> Cells:
        """(games, cells): the moves that this teacher's route from the head to each cell takes."""


@compiled
def fall_back_to_survival(game: Game, entered_at: Cells, size: int, safe: Mask) -> None:
    """Where the plan allows nothing, as it may at the start, allow any move that does not die at once."""
    if safe[LEFT] or safe[STRAIGHT] or safe[RIGHT]:
        return
    for action in range(3):
        safe[action] = can_enter(game, entered_at, target_of(game, action, size))
    if not (safe[LEFT] or safe[STRAIGHT] or safe[RIGHT]):
        safe[:] = True
