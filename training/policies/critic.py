"""PPO's critic: its privileged part, and the whole of it as a checkpoint keeps it.

A privileged critic sees the teacher's routes, and the policy does not. That is an asymmetric actor-critic
(Pinto et al., 2018).
"""

from copy import deepcopy
from typing import TypedDict

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Teacher
from training.kernels.routes import survey
from training.policies.networks.base import Network
from training.registry import teacher_for

HINTS, HIDDEN = 6, 64
ROUTE_SIDES = 2  # the unit of a route, in board sides. Stored critics were fitted to it


def route_hints(teacher: Teacher, boards: Boards) -> NDArray[np.float32]:
    """(games, HINTS)."""
    outlook = survey(boards, teacher)
    routes = np.stack([outlook.to_food, outlook.to_any_cell], axis=1) / (ROUTE_SIDES * boards.size)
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


def own_parts(network: Network, *, shared: bool, privileged: bool) -> nn.ModuleDict:
    """What a critic has besides `network`'s value head. A separate extractor starts as the policy's."""
    parts = nn.ModuleDict()
    if not shared:
        parts["extractor"] = nn.ModuleDict({"module": deepcopy(network.extractor)})
    if privileged:
        parts["hinted_value"] = PrivilegedValue(network.architecture.features).to(network.device)
    return parts


class StoredCritic(TypedDict):
    """A checkpoint has one only if its value head has been trained."""

    weights: dict[str, Tensor]  # of `own_parts`
    teacher: str | None  # whose routes it sees


class Critic(nn.Module):
    def __init__(self, network: Network, stored: StoredCritic) -> None:
        super().__init__()
        self.network, self._teacher = network, stored["teacher"]
        shared = not any(name.startswith("extractor.") for name in stored["weights"])
        with torch.random.fork_rng(devices=[]):
            self.parts = own_parts(network, shared=shared, privileged=self._teacher is not None)
        self.parts.load_state_dict(stored["weights"])
        self.extractor = network.extractor if shared else self.parts.get_submodule("extractor.module")
        self.eval()

    def forward(self, boards: Boards, observations: Tensor) -> Tensor:
        """(games,)."""
        features = self.extractor(observations)
        values = self.network.value_head(features).flatten()
        if self._teacher is None:
            return values
        hints = route_hints(teacher_for(self._teacher, boards.size), boards)
        return values + self.parts["hinted_value"](features, torch.from_numpy(hints).to(features.device))
