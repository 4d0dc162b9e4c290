"""What every network is made of."""

from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor, nn

from rollouts.game.terms import ACTIONS
from rollouts.game.views.base import View


@dataclass(frozen=True)
class Architecture:
    name: str
    view: View
    build_extractor: Callable[[], nn.Module]  # observations → (batch, features)
    features: int
    activation_bytes: Callable[[int], int]  # kept for the backward pass of one sample, by board size


class Network(nn.Module):
    """An extractor with both heads. BC leaves the value head alone, and saves it with the rest."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.extractor = architecture.build_extractor()
        self.policy_head = nn.Linear(architecture.features, len(ACTIONS))
        self.value_head = nn.Linear(architecture.features, 1)

    def forward(self, observations: Tensor) -> Tensor:
        """The logits of the three actions."""
        return self.policy_head(self.extractor(observations))
