"""Behaviour cloning (Pomerleau, 1989, "ALVINN: An Autonomous Land Vehicle in a Neural Network").

A round takes an expert's games, and makes passes of supervised learning over them. Each pass is an episode,
and may add fresh samples from DAgger.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch

from rollouts.game.terms import Rules
from training.algorithms.base import Algorithm
from training.algorithms.bc.dagger import Dagger
from training.algorithms.bc.sources import Dataset, Source
from training.algorithms.losses.base import Batch, Loss, with_losses
from training.algorithms.losses.imitation import imitation_loss
from training.algorithms.optimization import Indices, Optimizer, Schedule, Terms, batches_of, in_turns
from training.algorithms.round_log import RoundLog
from training.algorithms.timing import Pace, SpeedTrial
from training.kernels.cores import observed
from training.policies.network_policy import NetworkPolicy
from training.settings.phase import BcSettings


@dataclass(frozen=True)
class Lessons:
    """BC's parts for one board."""

    source: Source
    dagger: Dagger | None
    losses: Sequence[Loss]
    rules: Rules
    micro_batch: int


class BehaviourCloning(Algorithm):
    def __init__(
        self,
        student: NetworkPolicy,
        lessons: Sequence[Lessons],
        schedule: Schedule,
        settings: BcSettings,
        random: np.random.Generator,
        bf16: bool,
    ) -> None:
        self.student, self.lessons, self.schedule, self.settings = student, lessons, schedule, settings
        self.optimizer = Optimizer(
            student.network,
            settings.weight_decay,
            settings.max_grad_norm,
            settings.beta2,
            settings.optimizer == "muon",
        )
        self.batch_size, self._random = settings.batch_size, random
        self._logits_of = partial(student.network, bf16=bf16)

    def train_round(self, log: RoundLog) -> None:
        log.plan(1 + 2 * self.schedule.passes_left)
        log.next_part("collecting")
        kept = [self._expert_samples(board, log) for board in self.lessons]
        for number in range(self.schedule.passes_left):
            if number:
                log.end_episode()
            self._learn(self._samples_of_a_pass(kept, log), log)
            self.schedule.passes_done += 1
        self.lessons[-1].source.end_round(self.student, log)

    def _expert_samples(self, board: Lessons, log: RoundLog) -> Dataset:
        games = board.source.games(log)
        if board.dagger:
            board.dagger.begin(games)
        return board.source.sampled(games, log)

    def _samples_of_a_pass(self, kept: list[Dataset], log: RoundLog) -> list[Dataset]:
        driver = self.student if self.schedule.budget_used >= self.settings.teacher_drives_share else None
        progress, datasets = log.next_part("collecting", len(kept) * self.settings.student_samples), []
        for board, dataset in zip(self.lessons, kept, strict=True):
            own = board.source.for_a_pass(dataset)
            if board.dagger:
                own = Dataset.joined([own, *board.dagger.collect(driver, progress, log)])
            datasets.append(own)
        return datasets

    def _learn(self, datasets: list[Dataset], log: RoundLog) -> None:
        """One pass. Each batch is of one board, and the boards take turns."""
        self.student.network.train()
        progress = log.next_part("training", sum(map(len, datasets)))
        each = [
            [
                (board, dataset, batch)
                for batch in batches_of(self._random.permutation(len(dataset)), self.batch_size)
            ]
            for board, dataset in zip(self.lessons, datasets, strict=True)
        ]
        for board, dataset, batch in in_turns(each):
            means = self.optimizer.backward(
                batch, board.micro_batch, partial(self._terms, board, dataset), progress
            )
            self.optimizer.step(self.schedule.learning_rate)
            log.record_update(means, len(batch))
            log.count_samples(len(batch))

    def _terms(self, board: Lessons, dataset: Dataset, part: Indices) -> Terms:
        network, boards = self.student.network, dataset.boards.take(part)
        tensor = partial(torch.as_tensor, device=network.device)
        observations = tensor(observed(network.architecture.view, boards))
        labels = tensor(dataset.labels[part])
        log_probabilities = self._logits_of(observations).log_softmax(dim=1)
        agrees = log_probabilities.argmax(dim=1) == labels.argmax(dim=1)
        terms = {"loss": imitation_loss(log_probabilities, labels), "accuracy": agrees.float().mean()}
        batch = Batch(observations, log_probabilities, log_probabilities, self._logits_of)
        return with_losses(terms, ((loss, tensor(loss.targets(boards))) for loss in board.losses), batch)

    def state_dict(self) -> dict[str, Any]:
        return {"passes_done": self.schedule.passes_done, **self.optimizer.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.schedule.passes_done = state["passes_done"]
        self.optimizer.load_state_dict(state)

    def pace(self, trial: SpeedTrial) -> Pace:
        settings, seconds = self.settings, 0.0
        for board in self.lessons:
            samples = board.source.usual_samples() + settings.student_samples * (
                1 + settings.hard_position_share + settings.opening_share
            )
            seconds += samples * trial.training(board.rules, min(self.batch_size, board.micro_batch))
            if board.dagger and settings.teacher_drives_share < 1:
                driven = settings.student_samples * (1 - settings.teacher_drives_share)
                seconds += driven * trial.acting(board.rules, board.dagger.games)
        return Pace(self.schedule.passes_per_round * seconds)
