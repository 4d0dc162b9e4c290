"""The networks by name."""

from training.policies.networks.compact import COMPACT
from training.policies.networks.vit import VIT

ARCHITECTURES = {architecture.name: architecture for architecture in (VIT, COMPACT)}
