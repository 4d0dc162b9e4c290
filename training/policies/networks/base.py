"""What every network is made of."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

import torch
from torch import Tensor, nn

from rollouts.game.terms import ACTIONS
from rollouts.game.views.base import View
from training.registry import NETWORKS
from training.settings.phase import VitSettings


@dataclass(frozen=True)
class Architecture:
    name: str
    view: View
    build_extractor: Callable[[], nn.Module]  # observations → (batch, features)
    features: int
    activation_bytes: Callable[[int], int]  # kept for the backward pass of one sample, by board size
    gains_from_bf16: bool = False  # where the processor has it
    gains_from_accelerator: bool = False
    vit: VitSettings | None = None  # the shape, for a network that has one


class Network(nn.Module):
    """An extractor with both heads. BC leaves the value head alone, and saves it with the rest."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.extractor = architecture.build_extractor()
        self.policy_head = nn.Linear(architecture.features, len(ACTIONS))
        self.value_head = nn.Linear(architecture.features, 1)

    def forward(self, observations: Tensor, bf16: bool = False) -> Tensor:
        """The logits of the three actions."""
        return self.policy_head(features_of(self.extractor, observations, bf16))


def features_of(extractor: nn.Module, observations: Tensor, bf16: bool) -> Tensor:
    """Only the extractor's passes use bf16: weights, heads, losses and every score stay fp32."""
    if not bf16:
        return extractor(observations)
    with torch.autocast(observations.device.type, torch.bfloat16):
        return extractor(observations).float()


def architecture_of(name: str, shape: VitSettings) -> Architecture:
    return resolve_name(NETWORKS[name])(shape)
