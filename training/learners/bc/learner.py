"""A BC round: collect the teacher's games, then make passes over them and over the student's own."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch

from training.learners.base import NetworkLearner
from training.learners.bc.admission import collect_teacher_batch
from training.learners.bc.lessons import Lessons
from training.learners.bc.student_games import StudentGames
from training.learners.contracts import EpisodeMetrics, Monitor, Pace, RunSpec, TeacherBatch
from training.learners.descent import (
    Averages,
    Indices,
    Terms,
    accumulate_gradient,
    adamw_options,
    batches_of,
    safety_loss,
    set_learning_rate,
)
from training.learners.pace import SpeedTrial
from training.learners.progress import Progress, Stopped
from training.learners.teacher_games import staggered_starts
from training.policies.networks.base import Network


class BcLearner(NetworkLearner):
    def __init__(self, spec: RunSpec, network: Network, random: np.random.Generator) -> None:
        super().__init__(spec, network, random)
        self.settings = spec.settings.bc
        options = adamw_options(self.device, self.settings.weight_decay)
        self.optimizer = torch.optim.AdamW(network.parameters(), lr=self.settings.lr, **options)
        self._student_games: StudentGames | None = None
        self._averages = Averages()

    def train_round(self, monitor: Monitor) -> Iterator[TeacherBatch | EpisodeMetrics]:
        try:
            batch = collect_teacher_batch(
                self.spec, self.teacher, self.counters.episode + 1, self.random, monitor
            )
            yield batch
            lessons = self._take_in(batch)
            for passes_left in reversed(range(self.budget.passes_per_round)):
                self._make_pass(self._with_student_lessons(lessons, monitor), monitor)
                self.passes_done += 1
                self.counters.rounds += passes_left == 0
                ends_round = passes_left == 0 or monitor.stop_requested()
                yield self._end_episode(cut_short=False, ends_round=ends_round)
                if ends_round:
                    return
        except Stopped:
            if self._averages.samples("loss"):  # else the last episode's weights still stand
                yield self._end_episode(cut_short=True, ends_round=True)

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

    def _take_in(self, batch: TeacherBatch) -> Lessons:
        settings = self.settings
        self.counters.env_steps += sum(game.steps for game in batch.games)
        if settings.student_samples and self._student_games is None:
            count = min(settings.student_games, settings.student_samples, self.micro_batch)
            boards = staggered_starts(batch.games, count, self.random)
            self._student_games = StudentGames(boards, self.teacher, settings, self.random)
        return Lessons.joined(
            [
                Lessons.of_game(game, self.teacher, settings.samples_per_game, self.random)
                for game in batch.games
            ]
        )

    def _with_student_lessons(self, lessons: Lessons, monitor: Monitor) -> Lessons:
        if self._student_games is None:
            return lessons
        student = self.policy if self.budget_used >= self.settings.teacher_drives_share else None
        progress = Progress(monitor, "collecting", self.settings.student_samples)
        fresh = self._student_games.collect(student, progress)
        self.counters.env_steps += self._student_games.steps_played
        return Lessons.joined([lessons, *fresh])

    def _make_pass(self, lessons: Lessons, monitor: Monitor) -> None:
        self.network.train()
        set_learning_rate(self.optimizer, self.learning_rate)
        progress = Progress(monitor, "training", len(lessons))
        for batch in batches_of(self.random.permutation(len(lessons)), self.settings.batch_size):
            self.optimizer.zero_grad()
            means = accumulate_gradient(batch, self.micro_batch, partial(self._terms, lessons), progress)
            self.optimizer.step()
            self._averages.add(means, len(batch))

    def _terms(self, lessons: Lessons, part: Indices) -> Terms:
        observations = self.network.architecture.view.observe(lessons.boards.take(part))
        inputs, best, safe = (
            torch.from_numpy(array).to(self.device)
            for array in (observations, lessons.best[part], lessons.safe[part])
        )
        log_probabilities = self.network(inputs, self.bf16).log_softmax(dim=1)
        loss = -log_probabilities.gather(1, best[:, None]).mean()
        if self.settings.safety_weight:
            loss = loss + self.settings.safety_weight * safety_loss(
                log_probabilities, safe, self.spec.settings.snake.safety_margin
            )
        return {"loss": loss, "accuracy": (log_probabilities.argmax(dim=1) == best).float().mean()}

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
