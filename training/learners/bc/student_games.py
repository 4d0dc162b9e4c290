"""DAgger: the student drives, held to safe moves, and the teacher labels the positions that it gets into."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.seeds import draw_seeds
from rollouts.game.teachers.base import Teacher
from training.learners.bc.lessons import OPENING_STEPS, Lessons
from training.learners.progress import Progress
from training.policies.policy import Policy
from training.settings import BcSettings

# One mistake loses a game of thousands of moves, so every position with this much risk is kept.
RISK_WORTH_KEEPING = 0.02
# Whole games start too seldom to teach openings, so one game in this many starts again after a few steps.
GAMES_PER_OPENER, OPENER_STEPS = 64, 16


@dataclass
class StudentGames:
    boards: Boards
    teacher: Teacher
    settings: BcSettings
    random: np.random.Generator

    def collect(self, student: Policy | None, progress: Progress) -> tuple[Lessons, int]:
        """A pass's fresh lessons, and the steps played for them. With no student, the teacher drives."""
        parts: list[Lessons] = []
        while progress.done < self.settings.student_samples:
            parts.append(self._step(student))
            progress.advance(len(parts[-1]))
        return Lessons.joined(parts), len(parts) * len(self.boards)

    def _step(self, student: Policy | None) -> Lessons:
        boards = self.boards
        safe = self.teacher.safe_moves(boards)
        keep = self._chance(self.settings.keep_share) | (boards.games["steps"] < OPENING_STEPS)
        probabilities = student.decide(boards)[1] if student else None
        if probabilities is None:
            actions = self.teacher.best_moves(boards)
        else:
            actions = np.where(safe, probabilities, -1.0).argmax(axis=1)
            keep |= np.where(safe, 0.0, probabilities).sum(axis=1) > RISK_WORTH_KEEPING
        lessons = Lessons.labelled(boards.take(np.flatnonzero(keep)), self.teacher)
        any_safe_move = (self.random.random(safe.shape) + safe).argmax(axis=1)
        boards.step(np.where(self._chance(self.settings.random_move_share), any_safe_move, actions))
        self._restart_finished()
        return lessons

    def _chance(self, share: float) -> NDArray[np.bool_]:
        return self.random.random(len(self.boards)) < share

    def _restart_finished(self) -> None:
        over = self.boards.finished
        openers = len(self.boards) // GAMES_PER_OPENER
        over[:openers] |= self.boards.games["steps"][:openers] >= OPENER_STEPS
        if over.any():
            self.boards.restart(np.flatnonzero(over), draw_seeds(self.random, int(over.sum())))
