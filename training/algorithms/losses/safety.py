"""The safety term: −log(the probability given to all the teacher's safe moves together).

One wrong move in tens of thousands loses a game. So unsafe moves count as if their logits were higher by a
margin, which keeps near misses in the loss.
"""

from dataclasses import dataclass

from torch import Tensor

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Mask, Teacher
from training.algorithms.base import Setup
from training.algorithms.losses.base import Batch, Loss
from training.algorithms.sampling.masks import only


def safety_loss(logits: Tensor, safe: Tensor, margin: float) -> Tensor:
    log_probabilities = (logits + margin * ~safe).log_softmax(dim=1)
    return -only(safe, log_probabilities).logsumexp(dim=1).mean()


@dataclass
class SafetyLoss(Loss):
    teacher: Teacher
    margin: float
    weight: float
    metric = "safety_loss"

    def targets(self, boards: Boards) -> Mask:
        return self.teacher.safe_moves(boards)

    def __call__(self, batch: Batch, targets: Tensor) -> Tensor:
        return safety_loss(batch.logits, targets, self.margin)


def build(setup: Setup) -> Loss | None:
    weight = setup.settings.of(setup.phase).safety_weight
    return SafetyLoss(setup.teacher, setup.settings.snake.safety_margin, weight) if weight else None
