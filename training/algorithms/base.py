"""What an algorithm is to the lab: it trains a network a round at a time, and tells a `RoundLog` how it goes.

The lab does all the rest. It scores the network's argmax, and keeps the checkpoints, curves and games.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rollouts.game.teachers.base import Teacher
from rollouts.game.terms import PlayedGame, Rules
from rollouts.game.views.base import View
from stages.terms import PhaseName
from training.algorithms.round_log import RoundLog
from training.algorithms.timing import Pace, SpeedTrial
from training.policies.network_policy import NetworkPolicy
from training.policies.networks.base import Network
from training.settings.phase import Settings
from training.settings.schema import Auto


@dataclass(frozen=True)
class Setup:
    """What the parts for one board are built from. The boards of a run share its network and generator."""

    size: int
    phase: PhaseName
    settings: Settings  # with this board's share of the samples
    policy: NetworkPolicy  # the network that is trained, as a player
    teacher: Teacher
    random: np.random.Generator
    micro_batch: int  # samples that fit on the device at once
    bf16: bool
    demos: Sequence[PlayedGame] = ()

    @property
    def network(self) -> Network:
        return self.policy.network

    @property
    def view(self) -> View:
        return self.network.architecture.view

    def rules(self, max_steps: int | Auto) -> Rules:
        return self.settings.snake.rules(self.size, max_steps)


class Algorithm(ABC):
    batch_size = 1  # samples in an optimizer step. Threads may share a large one
    learns_q_values = False  # whether the policy's head gives each move's value, and not its logit

    @abstractmethod
    def train_round(self, log: RoundLog) -> None:
        """Reporting progress raises `Stopped` after a stop, so do it where the weights are fit to save."""

    @abstractmethod
    def state_dict(self) -> dict[str, Any]:
        """What a resume needs besides the network's weights, as tensors and plain values."""

    @abstractmethod
    def load_state_dict(self, state: dict[str, Any]) -> None: ...

    @abstractmethod
    def pace(self, trial: SpeedTrial) -> Pace:
        """An estimate of a round's time, without its eval."""
