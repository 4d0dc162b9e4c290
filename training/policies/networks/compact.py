"""The compact network: a small MLP over the view from the snake's head."""

from torch import nn

from rollouts.game.views.ahead import AHEAD, FEATURES
from training.policies.networks.base import Architecture
from training.settings.phase import VitSettings

HIDDEN, OUTPUT = 256, 128


def _extractor() -> nn.Module:
    return nn.Sequential(
        nn.Linear(FEATURES, HIDDEN), nn.ReLU(inplace=True), nn.Linear(HIDDEN, OUTPUT), nn.ReLU(inplace=True)
    )


def _activation_bytes(size: int) -> int:
    return 4 * (FEATURES + HIDDEN + OUTPUT)


COMPACT = Architecture("compact", AHEAD, _extractor, OUTPUT, _activation_bytes)


def compact_of(shape: VitSettings) -> Architecture:
    return COMPACT
