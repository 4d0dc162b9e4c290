"""The compact networks: a small MLP over a view from the snake's head."""

from functools import partial

from torch import Tensor, nn

from rollouts.game.views.ahead import AHEAD, AHEAD2, FEATURES, FEATURES2
from training.policies.networks.base import Architecture
from training.settings.phase import VitSettings

HIDDEN, OUTPUT = 256, 128


def _extractor(inputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, HIDDEN), nn.ReLU(inplace=True), nn.Linear(HIDDEN, OUTPUT), nn.ReLU(inplace=True)
    )


def _activation_bytes(size: int) -> int:
    return 4 * (FEATURES + HIDDEN + OUTPUT)


COMPACT = Architecture(
    "compact", AHEAD, partial(_extractor, FEATURES), OUTPUT, _activation_bytes, gains_from_bf16=True
)
COMPACT2 = Architecture(
    "compact2", AHEAD2, partial(_extractor, FEATURES2), OUTPUT, _activation_bytes, gains_from_bf16=True
)


def compact_of(shape: VitSettings) -> Architecture:
    return COMPACT


def compact2_of(shape: VitSettings) -> Architecture:
    return COMPACT2


def widened(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """`compact`'s weights as `compact2`'s, which play an even board just as they did."""
    first = "extractor.0.weight"
    return weights | {first: nn.functional.pad(weights[first], (0, FEATURES2 - FEATURES))}
