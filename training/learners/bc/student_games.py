"""DAgger: the student drives, held to safe moves, and the teacher labels the positions that it gets into."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Teacher
from training.learners.bc.lessons import Lessons
from training.learners.hard_positions import hard_positions
from training.learners.progress import Progress
from training.learners.skipping import restart, restart_openers, step_past_forced_moves
from training.policies.policy import Policy
from training.settings import BcSettings


@dataclass
class StudentGames:
    boards: Boards
    teacher: Teacher
    settings: BcSettings
    random: np.random.Generator
    steps_played: int = 0

    def collect(self, student: Policy | None, progress: Progress) -> list[Lessons]:
        """A pass's fresh lessons. With no student, the teacher drives."""
        restart_openers(self.boards, self.random)
        parts: list[Lessons] = []
        self.steps_played = 0
        while progress.done < self.settings.student_samples:
            parts.append(Lessons.labelled(self.boards.take(np.arange(len(self.boards))), self.teacher))
            self._play(self._moves(student, parts[-1]))
            if self.settings.hard_position_share:
                hard = hard_positions(
                    self.boards, self.teacher, self.settings.hard_position_share, self.random
                )
                parts.append(Lessons.labelled(hard, self.teacher))
            progress.advance(len(self.boards))
        return parts

    def _moves(self, student: Policy | None, now: Lessons) -> NDArray[np.int64]:
        probabilities = student.decide(now.boards)[1] if student else None
        chosen = now.best if probabilities is None else np.where(now.safe, probabilities, -1.0).argmax(axis=1)
        any_safe_move = (self.random.random(now.safe.shape) + now.safe).argmax(axis=1)
        return np.where(self.random.random(len(now)) < self.settings.random_move_share, any_safe_move, chosen)

    def _play(self, moves: NDArray[np.int64]) -> None:
        boards, steps_before = self.boards, int(self.boards.games["steps"].sum())
        step_past_forced_moves(boards, moves, self.teacher, self.settings.skip_forced_share, self.random)
        self.steps_played += int(boards.games["steps"].sum()) - steps_before
        restart(boards, np.flatnonzero(boards.finished), self.random)
