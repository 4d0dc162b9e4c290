"""What BC learns from: labelled positions, and the teacher's own games as one source of them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Teacher
from rollouts.game.terms import PlayedGame, Rules
from stages.errors import TrainingFailed
from training.algorithms.round_log import RoundLog, TeacherBatch
from training.algorithms.sampling.starts import OPENING_STEPS, play_teacher_games
from training.policies.policy import Policy
from training.settings.phase import BcSettings

ATTEMPTS_PER_GAME = 5


@dataclass(frozen=True)
class Dataset:
    """Positions with their labels. Encoded, they would take eleven times the memory."""

    boards: Boards
    labels: NDArray[np.float32]  # (samples, 3): the probability of each move

    @classmethod
    def joined(cls, parts: Sequence["Dataset"]) -> "Dataset":
        return cls(
            Boards.joined([part.boards for part in parts]), np.concatenate([part.labels for part in parts])
        )

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def best(self) -> NDArray[np.int64]:
        return self.labels.argmax(axis=1)


class Source(ABC):
    """An expert's whole games on one board."""

    @abstractmethod
    def games(self, log: RoundLog) -> list[PlayedGame]:
        """Those of a round."""

    @abstractmethod
    def sampled(self, games: list[PlayedGame], log: RoundLog) -> Dataset:
        """What a round keeps of them."""

    @abstractmethod
    def usual_samples(self) -> int:
        """In a pass, for estimates of time."""

    def for_a_pass(self, dataset: Dataset) -> Dataset:
        return dataset

    def end_round(self, student: Policy, log: RoundLog) -> None:
        return


@dataclass
class TeacherGames(Source):
    teacher: Teacher
    rules: Rules
    settings: BcSettings
    random: np.random.Generator

    def games(self, log: RoundLog) -> list[PlayedGame]:
        """New ones, of which those that pass the coverage gate are admitted."""
        wanted, gate = self.settings.train_rollout_count, self.settings.train_min_rollout_coverage
        max_attempts, max_steps = ATTEMPTS_PER_GAME * wanted, self.rules.max_steps
        played: list[PlayedGame] = []
        admitted: list[PlayedGame] = []
        while len(admitted) < wanted and len(played) < max_attempts:
            missing = min(wanted - len(admitted), max_attempts - len(played))
            played += play_teacher_games(self.teacher, self.rules, missing, self.random, log)
            admitted = [game for game in played if game.coverage >= gate]
        if not admitted:
            raise TrainingFailed(
                "no_teacher_game",
                f"None of {len(played)} teacher games reached coverage {gate:g} in {max_steps} steps "
                f"(the best reached {max(game.coverage for game in played):.2f}). "
                "Raise BC_TRAIN_ROLLOUT_MAX_STEPS or lower BC_TRAIN_MIN_ROLLOUT_COVERAGE.",
            )
        rejected = len(played) - len(admitted)
        log.keep_teacher_games(TeacherBatch(admitted, rejected, wanted, gate, max_steps, max_attempts))
        log.count_steps(sum(game.steps for game in admitted))
        return admitted

    def sampled(self, games: list[PlayedGame], log: RoundLog) -> Dataset:
        return Dataset.joined([self._sampled(game) for game in games])

    def _sampled(self, game: PlayedGame) -> Dataset:
        """The opening, and a uniform sample of the rest."""
        opening = min(OPENING_STEPS, game.steps)
        preferred = np.concatenate(
            [np.arange(opening), opening + self.random.permutation(game.steps - opening)]
        )
        steps = np.sort(preferred[: self.settings.samples_per_game])
        boards = Boards.during(game, steps)
        return Dataset(boards, self.teacher.labels_of_own(boards, game.actions[steps]))

    def usual_samples(self) -> int:
        steps = min(self.teacher.usual_steps(self.rules.size), self.rules.max_steps)
        return self.settings.train_rollout_count * min(steps, self.settings.samples_per_game)
