"""What every network is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import cast

import torch
from torch import Tensor, nn

from rollouts.game.env import view_named
from rollouts.game.terms import ACTIONS
from rollouts.game.views.base import View
from stages.errors import UnknownNetwork
from stages.terms import DEFAULT_SIZES
from training.kernels.cores import in_shards
from training.policies.networks import plugged
from training.policies.outside.plugins import load_plugins
from training.registry import NETWORKS, PlugIn, is_built_in
from training.settings.phase import VitSettings

HEAVY_BYTES = 2**18  # of activations a sample. Below this, an accelerator is no quicker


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


class Shardable(nn.Module):
    """An extractor that treats each sample by itself, and alike in training and in play."""

    shard_samples: Callable[[int], int]  # the fewest worth a thread, by board size


class Network(nn.Module):
    """An extractor with both heads. BC leaves the value head alone, and saves it with the rest."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.extractor = architecture.build_extractor()
        self.policy_head = nn.Linear(architecture.features, len(ACTIONS))
        self.value_head = nn.Linear(architecture.features, 1)

    @property
    def device(self) -> torch.device:
        return self.policy_head.weight.device

    def forward(self, observations: Tensor, bf16: bool = False) -> Tensor:
        """The logits of the three actions."""
        return self.policy_head(features_of(self.extractor, observations, bf16))


def features_of(extractor: nn.Module, observations: Tensor, bf16: bool) -> Tensor:
    """Only the extractor's passes use bf16: weights, heads, losses and every score stay fp32."""
    if bf16:
        with torch.autocast(observations.device.type, torch.bfloat16):
            return extractor(observations).float()
    return in_shards(extractor, observations) if isinstance(extractor, Shardable) else extractor(observations)


def architecture_of(name: str, shape: VitSettings, size: int = DEFAULT_SIZES[0]) -> Architecture:
    """A plug-in is measured on a board of `size`."""
    if name not in NETWORKS:
        load_plugins()
    if (entry := NETWORKS.get(name)) is None:
        message = f"The network {name!r} is not registered: name its plug-in in SNAKE_PLUGINS, or install it."
        raise UnknownNetwork("unknown_network", message)
    if isinstance(entry, str):
        return resolve_name(entry)(shape)
    tried = plugged.try_out(name, entry, size)
    return Architecture(
        name,
        view_named(entry.view),
        partial(plugged.built, entry, size),
        tried.features,
        partial(plugged.activation_bytes, name, entry),
        gains_from_accelerator=tried.activation_bytes > HEAVY_BYTES,
    )


def check_serves(name: str, sizes: Sequence[int]) -> None:
    """Refuse a plug-in whose weights, made for the first of these boards, cannot play on the others."""
    if not is_built_in(name):
        architecture_of(name, VitSettings(), sizes[0])
        for size in sizes[1:]:
            plugged.check_carries_over(name, cast(PlugIn, NETWORKS[name]), sizes[0], size)
