"""What every network is made of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from types import MappingProxyType
from typing import Any

import torch
from torch import Tensor, nn

from rollouts.game.terms import ACTIONS
from rollouts.game.views.base import View
from stages.errors import BadParameter
from stages.terms import DEFAULT_SIZES
from training.kernels.cores import in_shards
from training.policies.networks.plugged import Fitting
from training.policies.outside.parts import Skills, name_of, part_named, view_of
from training.registry import PLAIN
from training.settings.phase import VitSettings

HEAVY_BYTES = 2**18  # of activations a sample. Below this, an accelerator is no quicker


def _serves_any(size: int) -> None:
    return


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
    check_serves: Callable[[int], None] = _serves_any  # refuses a board that the weights do not fit
    fixed: Mapping[str, Any] = field(default_factory=dict)  # any other settings that they depend on
    skills: Skills | None = None  # what the policy's head chooses between, if not the moves


class Shardable(nn.Module):
    """An extractor that treats each sample by itself, and alike in training and in play."""

    shard_samples: Callable[[int], int]  # the fewest worth a thread, by board size


class Network(nn.Module):
    """An extractor with both heads. BC leaves the value head alone, and saves it with the rest."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.extractor = architecture.build_extractor()
        self.policy_head = nn.Linear(architecture.features, len(architecture.skills or ACTIONS))
        self.value_head = nn.Linear(architecture.features, 1)

    @property
    def device(self) -> torch.device:
        return self.policy_head.weight.device

    def forward(self, observations: Tensor, bf16: bool = False) -> Tensor:
        """The logits of the three actions."""
        return self.policy_head(features_of(self.extractor, observations, bf16))

    def logits_and_values(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        features = self.extractor(observations)
        return self.policy_head(features), self.value_head(features).flatten()


def features_of(extractor: nn.Module, observations: Tensor, bf16: bool) -> Tensor:
    """Only the extractor's passes use bf16: weights, heads, losses and every score stay fp32."""
    if bf16:
        with torch.autocast(observations.device.type, torch.bfloat16):
            return extractor(observations).float()
    return in_shards(extractor, observations) if isinstance(extractor, Shardable) else extractor(observations)


def architecture_of(
    name: str,
    shape: VitSettings,
    size: int = DEFAULT_SIZES[0],
    fixed: Mapping[str, Any] = MappingProxyType({}),
) -> Architecture:
    """The weights are made for a board of `size`. `fixed` has the other settings that they depend on."""
    part = part_named("network", name)
    view = view_of(fixed.get("snake.view", part.view), fixed)
    if isinstance(part.code, str) and name != PLAIN:
        architecture = _on_view(resolve_name(part.code)(shape), view, size)
    else:
        fitting = Fitting(part, fixed, view, size)
        features, activation_bytes = fitting.measures(size)
        architecture = Architecture(
            name,
            view,
            fitting.build,
            features,
            fitting.activation_bytes,
            gains_from_accelerator=activation_bytes > HEAVY_BYTES,
            check_serves=fitting.check_serves,
        )
    skills = part_named("algorithm", fixed.get("snake.algorithm", "ppo")).skills
    return replace(architecture, fixed=dict(fixed), skills=Skills(skills) if skills else None)


def _on_view(architecture: Architecture, view: View, size: int) -> Architecture:
    """One of ours takes any view of the same shape as its own."""
    own, given = architecture.view.shape(size), view.shape(size)
    if own != given:
        message = (
            f"The network {architecture.name!r} takes the shape {own}, but `{name_of(view)}` has {given}"
        )
        raise BadParameter("network_mismatch", f"{message}: leave snake.network out, or name one that fits.")
    return replace(architecture, view=view)
