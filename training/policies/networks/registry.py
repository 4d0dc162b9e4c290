"""The networks by name."""

from training.policies.networks.base import Architecture
from training.policies.networks.compact import COMPACT
from training.policies.networks.vit import VIT, vit_of
from training.settings import VitSettings

ARCHITECTURES = {architecture.name: architecture for architecture in (VIT, COMPACT)}


def architecture_of(name: str, shape: VitSettings) -> Architecture:
    return vit_of(shape) if name == VIT.name else ARCHITECTURES[name]
