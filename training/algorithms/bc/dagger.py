"""DAgger: the student drives, with unsafe moves masked, and the teacher labels the positions that it reaches.

It follows Ross et al., 2011, "A Reduction of Imitation Learning and Structured Prediction to No-Regret Online
Learning", but learns from each pass's fresh samples once, and does not aggregate them.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Teacher
from rollouts.game.terms import PlayedGame
from training.algorithms.bc.sources import Dataset
from training.algorithms.round_log import RoundLog
from training.algorithms.sampling.hard_positions import hard_positions, openings
from training.algorithms.sampling.masks import ActionMask, random_among
from training.algorithms.sampling.starts import put, restart_finished, restart_openers, staggered_starts
from training.algorithms.sampling.strangers import Strangers
from training.monitoring import Progress
from training.policies.policy import Policy
from training.settings.phase import BcSettings


@dataclass
class Dagger:
    """Its games go on from round to round."""

    games: int
    teacher: Teacher
    mask: ActionMask
    strangers: Strangers
    settings: BcSettings
    random: np.random.Generator
    _boards: Boards | None = None

    def begin(self, played: list[PlayedGame]) -> None:
        """The first time, take up positions from all through these."""
        if self._boards is None:
            self._boards = staggered_starts(played, self.games, self.random)

    def collect(self, student: Policy | None, progress: Progress, log: RoundLog) -> list[Dataset]:
        """A pass's fresh samples. With no student, the teacher drives."""
        boards, hard_share, parts = self._boards, self.settings.hard_position_share, []
        assert boards is not None
        restart_openers(boards, self.random)
        self._take_over(boards)
        for _ in range(0, self.settings.student_samples, len(boards)):
            now = self._labelled(boards.copy())
            self.mask.step(boards, self._moves(student, now))
            log.count_steps(boards.steps - now.boards.steps)
            restart_finished(boards, self.random)
            parts.append(now)
            if hard_share:
                parts.append(self._labelled(hard_positions(boards, self.teacher, hard_share, self.random)))
            progress.advance(len(boards))
        count = math.ceil(self.settings.opening_share * self.settings.student_samples)
        if count:
            parts.append(self._labelled(openings(boards.rules, count, self.teacher, self.random)))
        return parts

    def _take_over(self, boards: Boards) -> None:
        """Always in the same games, so that the others can grow long."""
        count = int(self.settings.handover_share * len(boards))
        if count:
            put(self.strangers.positions(boards.rules, count), boards, -1 - np.arange(count), self.random)

    def _labelled(self, boards: Boards) -> Dataset:
        return Dataset(boards, self.teacher.labels(boards))

    def _moves(self, student: Policy | None, now: Dataset) -> NDArray[np.int64]:
        allowed = self.mask.allowed(now.boards)
        probabilities = student.decide(now.boards)[1] if student else None
        chosen = now.best if probabilities is None else np.where(allowed, probabilities, -1.0).argmax(axis=1)
        any_allowed = random_among(allowed, self.random)
        return np.where(self.random.random(len(now)) < self.settings.random_move_share, any_allowed, chosen)
