"""A user's loss term: a function of the batch, whose weight is a setting."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from rollouts.fields import Positions, packed, unpacked
from rollouts.game.boards import Boards
from training.algorithms.base import Setup
from training.algorithms.losses.base import Batch, Loss
from training.algorithms.round_log import figure_name
from training.policies.outside.parts import Bound
from training.registry import Part
from training.settings.plugged import weight_of


class Samples(NamedTuple):
    """What a plug-in is handed."""

    observations: Tensor
    logits: Tensor
    games: Positions
    logits_of: Callable[[Tensor], Tensor]  # for observations of its own


class PluggedLoss(Loss):
    """It keeps each sample's whole position, since it cannot know what the function will ask for."""

    def __init__(self, part: Part, setup: Setup) -> None:
        values, section = setup.settings.plug_ins, setup.settings
        self.metric, self.weight = figure_name(f"{part.name}_loss"), weight_of(part, setup.phase, values)
        self._loss = Bound(part, values, {setup.size: setup.teacher})
        self._rules = setup.rules(
            section.bc.train_rollout_max_steps if setup.phase == "bc" else section.ppo.rollout_max_steps
        )

    def targets(self, boards: Boards) -> NDArray[np.int32]:
        return packed(boards)

    def __call__(self, batch: Batch, targets: Tensor) -> Tensor:
        part, games = self._loss.part, Positions(unpacked(self._rules, targets.cpu().numpy()))
        loss = self._loss(Samples(batch.observations, batch.logits, games, batch.logits_of))
        if not isinstance(loss, Tensor) or loss.ndim or not loss.requires_grad:
            raise part.fault(f"must give one number, as a tensor with a gradient, not {loss!r:.60}")
        if not torch.isfinite(loss):
            raise part.fault("gave NaN or an infinity")
        return loss.float()
