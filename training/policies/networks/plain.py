"""The network for any view: `compact`'s MLP, after two convolutions if the view is planes."""

import math

from torch import nn

from training.policies.networks.compact import HIDDEN, OUTPUT

CHANNELS = 16


def plain_extractor(shape: tuple[int, ...]) -> nn.Sequential:
    """`shape` is one observation's. Planes are (channels, height, width)."""
    layers = nn.Sequential()
    if len(shape) == 3:
        for channels in (shape[0], CHANNELS):
            layers.extend([nn.Conv2d(channels, CHANNELS, 3, padding=1), nn.ReLU()])
        shape = (CHANNELS, *shape[1:])
    if len(shape) > 1:
        layers.append(nn.Flatten())
    layers.extend([nn.Linear(math.prod(shape), HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, OUTPUT), nn.ReLU()])
    return layers
