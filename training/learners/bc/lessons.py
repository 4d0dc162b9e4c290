"""Positions with the teacher's labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Teacher
from rollouts.game.terms import PlayedGame
from training.learners.skipping import OPENING_STEPS


@dataclass(frozen=True)
class Lessons:
    """Kept as boards and drawn a batch at a time: the grid's planes would take eleven times the memory."""

    boards: Boards
    best: NDArray[np.int64]  # (samples,)
    safe: NDArray[np.bool_]  # (samples, 3)

    @classmethod
    def labelled(cls, boards: Boards, teacher: Teacher) -> "Lessons":
        return cls(boards, teacher.best_moves(boards), teacher.safe_moves(boards))

    @classmethod
    def of_game(
        cls, game: PlayedGame, teacher: Teacher, at_most: int, random: np.random.Generator
    ) -> "Lessons":
        """The opening, and a uniform sample of the rest."""
        opening = min(OPENING_STEPS, game.steps)
        preferred = np.concatenate([np.arange(opening), opening + random.permutation(game.steps - opening)])
        steps = np.sort(preferred[:at_most])
        boards = Boards.during(game, steps)
        return cls(boards, game.actions[steps].astype(np.int64), teacher.safe_moves(boards))

    @classmethod
    def joined(cls, parts: Sequence["Lessons"]) -> "Lessons":
        return cls(
            Boards.joined([part.boards for part in parts]),
            np.concatenate([part.best for part in parts]),
            np.concatenate([part.safe for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.best)
