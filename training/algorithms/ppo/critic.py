"""A privileged critic: the value sees the teacher's routes, and the policy does not.

It is an asymmetric actor-critic (Pinto et al., 2018).
"""

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Teacher
from training.algorithms.rewards import SIDES_PER_FOOD
from training.kernels.routes import survey

HINTS, HIDDEN = 6, 64


def route_hints(teacher: Teacher, boards: Boards) -> NDArray[np.float32]:
    """(games, HINTS)."""
    outlook = survey(boards, teacher)
    routes = np.stack([outlook.to_food, outlook.to_any_cell], axis=1) / (SIDES_PER_FOOD * boards.size)
    coverage = boards.games["length"] / boards.size**2
    hints = np.column_stack([routes, np.log(routes + 0.02), 4 * outlook.far_share, 2 * coverage - 1])
    return hints.astype(np.float32)


class PrivilegedValue(nn.Module):
    """What the hints add to the value. It starts at 0, like the value head."""

    def __init__(self, features: int) -> None:
        super().__init__()
        # A layer each, so that the few hints are not drowned by the many features at the start.
        self.from_features, self.from_hints = nn.Linear(features, HIDDEN), nn.Linear(HINTS, HIDDEN)
        self.output = nn.Linear(HIDDEN, 1, bias=False)
        nn.init.zeros_(self.output.weight)

    def forward(self, features: Tensor, hints: Tensor) -> Tensor:
        return self.output((self.from_features(features) + self.from_hints(hints)).relu()).flatten()
