"""The cross-entropy with the teacher's labels.

Within PPO it is kickstarting (Schmitt et al., 2018), at a constant weight.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Teacher
from training.algorithms.base import Setup
from training.algorithms.losses.base import Batch, Loss


def imitation_loss(log_probabilities: Tensor, labels: Tensor) -> Tensor:
    return -(labels * log_probabilities).sum(dim=1).mean()


@dataclass
class ImitationLoss(Loss):
    teacher: Teacher
    weight: float
    metric = "imitation_loss"

    def targets(self, boards: Boards) -> NDArray[np.float32]:
        return self.teacher.labels(boards)

    def __call__(self, batch: Batch, targets: Tensor) -> Tensor:
        return imitation_loss(batch.log_probabilities, targets)


def build(setup: Setup) -> Loss | None:
    """BC has it as its own loss."""
    weight = setup.settings.ppo.imitation_weight
    return ImitationLoss(setup.teacher, weight) if setup.phase == "ppo" and weight else None
