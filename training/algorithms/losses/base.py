"""What every loss term offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from rollouts.game.boards import Boards
from training.algorithms.optimization import Terms
from training.algorithms.round_log import RoundLog
from training.algorithms.timing import SpeedTrial
from training.monitoring import Progress


class Batch(NamedTuple):
    """The samples that are in the network now."""

    observations: Tensor  # (samples, …), in the network's view
    logits: Tensor  # (samples, 3)
    log_probabilities: Tensor  # (samples, 3), among the moves that training's games may sample
    logits_of: Callable[[Tensor], Tensor]  # for observations of a term's own


class Loss(ABC):
    metric: str  # its name in the metrics
    weight = 1.0

    @abstractmethod
    def __call__(self, batch: Batch, targets: Tensor) -> Tensor:
        """A mean over the batch. `targets` has a row for each sample."""

    def targets(self, boards: Boards) -> NDArray[np.generic]:
        """What this term needs to know of each position, to be kept with its sample."""
        return np.empty((len(boards), 0))

    def begin_round(self, cycles: int, log: RoundLog) -> None:
        """PPO calls this and `begin_cycle`, for a term that finds samples of its own."""
        return

    def begin_cycle(self, boards: Boards, progress: Progress, log: RoundLog) -> None:
        """`boards` are the training games, which it may play on."""
        return

    def seconds(self, trial: SpeedTrial, games: int, training: float) -> float:
        """What its own samples add to a cycle of `games`. One takes `training` seconds over all epochs."""
        return 0.0


def with_losses(terms: Terms, losses: Iterable[tuple[Loss, Tensor]], batch: Batch) -> Terms:
    """Add each loss, given with its targets, to an algorithm's own."""
    for loss, targets in losses:
        terms[loss.metric] = loss(batch, targets)
        terms["loss"] = terms["loss"] + loss.weight * terms[loss.metric]
    return terms
