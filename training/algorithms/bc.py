"""Behaviour cloning. A round collects teacher games, and makes passes over them and the samples of DAgger."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

import numpy as np
import torch
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Teacher, one_hot
from rollouts.game.terms import PlayedGame
from stages.errors import TrainingFailed
from training.algorithms.contracts import EpisodeMetrics, Pace, RunSpec, TeacherBatch
from training.algorithms.descent import (
    Averages,
    Indices,
    Terms,
    accumulate_gradient,
    adamw_options,
    batches_of,
    clipped_step,
    imitation_loss,
    in_turns,
    safety_loss,
    set_learning_rate,
)
from training.algorithms.games import (
    OPENING_STEPS,
    play_teacher_games,
    restart,
    restart_openers,
    staggered_starts,
    step_past_forced_moves,
)
from training.algorithms.hard_positions import hard_positions
from training.algorithms.learner import Learner, SpeedTrial
from training.algorithms.policy_teachers import PolicyTeacher
from training.monitoring import Monitor, Progress, Stopped
from training.policies.networks.base import Network
from training.policies.policy import Policy
from training.settings.phase import BcSettings

ATTEMPTS_PER_GAME = 5
BETA1 = 0.9  # AdamW's usual


@dataclass(frozen=True)
class Dataset:
    """Positions with the teacher's labels. Encoded, they would take eleven times the memory."""

    boards: Boards
    labels: NDArray[np.float32]  # (samples, 3): the probability of each move
    safe: NDArray[np.bool_]  # (samples, 3)

    @classmethod
    def labelled(cls, boards: Boards, teacher: Teacher) -> "Dataset":
        return cls(boards, teacher.labels(boards), teacher.safe_moves(boards))

    @classmethod
    def of_game(
        cls, game: PlayedGame, teacher: Teacher, at_most: int, random: np.random.Generator
    ) -> "Dataset":
        """The opening, and a uniform sample of the rest."""
        opening = min(OPENING_STEPS, game.steps)
        preferred = np.concatenate([np.arange(opening), opening + random.permutation(game.steps - opening)])
        steps = np.sort(preferred[:at_most])
        boards = Boards.during(game, steps)
        if isinstance(teacher, PolicyTeacher):  # it may have a memory or draw lots, so it is not asked again
            return cls(boards, one_hot(game.actions[steps]), teacher.safe_moves(boards))
        return cls.labelled(boards, teacher)

    @classmethod
    def joined(cls, parts: Sequence["Dataset"]) -> "Dataset":
        return cls(
            Boards.joined([part.boards for part in parts]),
            np.concatenate([part.labels for part in parts]),
            np.concatenate([part.safe for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def best(self) -> NDArray[np.int64]:
        return self.labels.argmax(axis=1)


class BcLearner(Learner):
    def __init__(self, spec: RunSpec, network: Network, random: np.random.Generator) -> None:
        super().__init__(spec, network, random)
        self.settings = spec.settings.bc
        options = adamw_options(self.device, self.settings.weight_decay)
        betas = (BETA1, self.settings.beta2)
        self.optimizer = torch.optim.AdamW(network.parameters(), self.settings.lr, betas, **options)
        self._dagger_games: DaggerGames | None = None
        self._averages = Averages()

    def _round(self, monitor: Monitor) -> Iterator[TeacherBatch | EpisodeMetrics]:
        try:
            collected = [one._collect(monitor) for one in self.team]
            if own_games := collected[-1][1]:
                yield own_games
            for passes_left in reversed(range(self.budget.passes_per_round)):
                pairs = zip(self.team, collected, strict=True)
                self._make_pass(
                    [one._samples_of_a_pass(dataset, monitor) for one, (dataset, _) in pairs], monitor
                )
                self._count_a_pass()
                self.counters.rounds += passes_left == 0
                ends_round = passes_left == 0 or monitor.stop_requested()
                yield self._end_episode(cut_short=False, ends_round=ends_round)
                if ends_round:
                    return
        except Stopped:
            if self._averages.samples("loss"):  # else the last episode's weights still stand
                yield self._end_episode(cut_short=True, ends_round=True)

    def has_outgrown(self, games: int, wins: int, steps: int) -> bool:
        if not self.settings.skip_if_outgrown or self.spec.teacher or self.spec.demos:
            return False
        return wins == games and steps < fmean(one.teacher.usual_steps(one.spec.size) for one in self.team)

    def _training_pace(self, trial: SpeedTrial) -> Pace:
        settings, size = self.settings, self.spec.size
        cap = self.spec.settings.snake.rules(size, settings.train_rollout_max_steps).max_steps
        of_a_game = min(self.teacher.usual_steps(size), cap, settings.samples_per_game)
        samples = settings.train_rollout_count * of_a_game + settings.student_samples * (
            1 + settings.hard_position_share
        )
        seconds = samples * trial.training(min(settings.batch_size, self.micro_batch))
        if driven := settings.student_samples * (1 - settings.teacher_drives_share):
            seconds += driven * trial.acting(min(settings.student_games, self.micro_batch))
        return Pace(self.budget.passes_per_round * seconds)

    def _collect(self, monitor: Monitor) -> tuple[Dataset, TeacherBatch | None]:
        settings = self.settings
        batch = collect_teacher_batch(
            self.spec, self.teacher, self.counters.episode + 1, self.random, monitor
        )
        self.counters.env_steps += sum(game.steps for game in batch.games)
        self._start_dagger_games(batch.games)
        parts = [
            Dataset.of_game(it, self.teacher, settings.samples_per_game, self.random) for it in batch.games
        ]
        return Dataset.joined(parts), batch

    def _start_dagger_games(self, games: list[PlayedGame]) -> None:
        settings = self.settings
        if settings.student_samples and self._dagger_games is None:
            count = min(settings.student_games, settings.student_samples, self.micro_batch)
            boards = staggered_starts(games, count, self.random)
            self._dagger_games = DaggerGames(boards, self.teacher, settings, self.random)

    def _samples_of_a_pass(self, dataset: Dataset, monitor: Monitor) -> Dataset:
        if self._dagger_games is None:
            return dataset
        student = self.policy if self.budget_used >= self.settings.teacher_drives_share else None
        progress = Progress(monitor, "collecting", self.settings.student_samples)
        fresh = self._dagger_games.collect(student, progress)
        self.counters.env_steps += self._dagger_games.steps_played
        return Dataset.joined([dataset, *fresh])

    def _make_pass(self, datasets: list[Dataset], monitor: Monitor) -> None:
        """Each batch is of one board, and the boards take turns."""
        self.network.train()
        set_learning_rate(self.optimizer, self.learning_rate)
        progress, size = Progress(monitor, "training", sum(map(len, datasets))), self.settings.batch_size
        each = [
            [(it, batch) for batch in batches_of(self.random.permutation(len(it)), size)] for it in datasets
        ]
        for dataset, batch in in_turns(each):
            self.optimizer.zero_grad()
            means = accumulate_gradient(batch, self.micro_batch, partial(self._terms, dataset), progress)
            clipped_step(self.optimizer, self.settings.max_grad_norm)
            self._averages.add(means, len(batch))

    def _terms(self, dataset: Dataset, part: Indices) -> Terms:
        observations = self.network.architecture.view.observe(dataset.boards.take(part))
        inputs, labels, safe = (
            torch.from_numpy(array).to(self.device)
            for array in (observations, dataset.labels[part], dataset.safe[part])
        )
        log_probabilities = self.network(inputs, self.bf16).log_softmax(dim=1)
        loss = imitation_loss(log_probabilities, labels)
        if self.settings.safety_weight:
            loss = loss + self.settings.safety_weight * safety_loss(
                log_probabilities, safe, self.spec.settings.snake.safety_margin
            )
        agrees = log_probabilities.argmax(dim=1) == labels.argmax(dim=1)
        return {"loss": loss, "accuracy": agrees.float().mean()}

    def _end_episode(self, cut_short: bool, ends_round: bool) -> EpisodeMetrics:
        averages, self._averages = self._averages, Averages()
        self.counters.episode += 1
        return EpisodeMetrics(
            episode=self.counters.episode,
            env_steps=self.counters.env_steps,
            step_count=averages.samples("loss"),
            partial=cut_short,
            ends_round=ends_round,
            values=averages.means(loss_name="bc_loss"),
        )


def collect_teacher_batch(
    spec: RunSpec, teacher: Teacher, episode_start: int, random: np.random.Generator, monitor: Monitor
) -> TeacherBatch:
    bc = spec.settings.bc
    rules = spec.settings.snake.rules(spec.size, bc.train_rollout_max_steps)
    wanted, gate = bc.train_rollout_count, bc.train_min_rollout_coverage
    max_attempts = ATTEMPTS_PER_GAME * wanted
    played: list[PlayedGame] = []
    admitted: list[PlayedGame] = []
    while missing := min(wanted - len(admitted), max_attempts - len(played)):
        played += play_teacher_games(teacher, rules, missing, random, monitor)
        admitted = [game for game in played if game.coverage >= gate]
    if not admitted:
        raise TrainingFailed(
            "no_teacher_game",
            f"None of {len(played)} teacher games reached coverage {gate:g} in {rules.max_steps} steps "
            f"(the best reached {max(game.coverage for game in played):.2f}). "
            "Raise BC_TRAIN_ROLLOUT_MAX_STEPS or lower BC_TRAIN_MIN_ROLLOUT_COVERAGE.",
        )
    rejected = len(played) - len(admitted)
    return TeacherBatch(episode_start, admitted, rejected, wanted, gate, rules.max_steps, max_attempts)


@dataclass
class DaggerGames:
    """The student drives, with unsafe moves masked, and the teacher labels the positions that it reaches."""

    boards: Boards
    teacher: Teacher
    settings: BcSettings
    random: np.random.Generator
    steps_played: int = 0

    def collect(self, student: Policy | None, progress: Progress) -> list[Dataset]:
        """A pass's fresh samples. With no student, the teacher drives."""
        restart_openers(self.boards, self.random)
        parts: list[Dataset] = []
        self.steps_played = 0
        while progress.done < self.settings.student_samples:
            parts.append(Dataset.labelled(self.boards.take(np.arange(len(self.boards))), self.teacher))
            self._play(self._moves(student, parts[-1]))
            if self.settings.hard_position_share:
                hard = hard_positions(
                    self.boards, self.teacher, self.settings.hard_position_share, self.random
                )
                parts.append(Dataset.labelled(hard, self.teacher))
            progress.advance(len(self.boards))
        return parts

    def _moves(self, student: Policy | None, now: Dataset) -> NDArray[np.int64]:
        probabilities = student.decide(now.boards)[1] if student else None
        chosen = now.best if probabilities is None else np.where(now.safe, probabilities, -1.0).argmax(axis=1)
        any_safe_move = (self.random.random(now.safe.shape) + now.safe).argmax(axis=1)
        return np.where(self.random.random(len(now)) < self.settings.random_move_share, any_safe_move, chosen)

    def _play(self, moves: NDArray[np.int64]) -> None:
        boards, steps_before = self.boards, int(self.boards.games["steps"].sum())
        step_past_forced_moves(boards, moves, self.teacher, self.settings.skip_forced_share, self.random)
        self.steps_played += int(boards.games["steps"].sum()) - steps_before
        restart(boards, np.flatnonzero(boards.finished), self.random)
