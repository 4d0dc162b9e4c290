"""Whole games by a plain MLP, without torch: several times quicker for a few long games."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import nn

from rollouts.game.boards import Boards
from rollouts.game.perceptron import Layer, play_stretch
from rollouts.game.playing import Stretch
from rollouts.game.views.ahead import AHEAD, FEATURES
from training.policies.halves import in_halves
from training.policies.networks.base import Network

STEPS_A_STRETCH = 2**13  # over all the games: progress is reported between stretches


def compiled_player(network: Network) -> Callable[[Boards], Stretch] | None:
    """None unless the extractor is linear layers on the `ahead` view, each followed by a ReLU."""
    if network.architecture.view is not AHEAD or type(network.extractor) is not nn.Sequential:
        return None
    parts = list(network.extractor)
    if [type(part) for part in parts] != [nn.Linear, nn.ReLU] * (len(parts) // 2):
        return None
    linears = [part for part in parts if isinstance(part, nn.Linear)]
    layers = tuple(_layer(linear) for linear in [*linears, network.policy_head])
    widths = [FEATURES, *(len(layer.biases) for layer in layers[:-1])]
    if widths != [len(layer.weights) for layer in layers]:  # compiled code checks no bounds
        return None
    return partial(_play, layers)


def _layer(linear: nn.Linear) -> Layer:
    biases = torch.zeros(linear.out_features) if linear.bias is None else linear.bias
    # Copied by torch, which aligns its memory for vector loads.
    copies = (
        torch.empty(tensor.shape).copy_(tensor.detach()).numpy() for tensor in (linear.weight.T, biases)
    )
    return Layer(*copies)


def _play(layers: tuple[Layer, ...], boards: Boards) -> Stretch:
    until_the_cap = boards.rules.max_steps - int(boards.games["steps"].min())
    steps = max(1, min(STEPS_A_STRETCH // len(boards), until_the_cap))
    halves = in_halves(partial(play_stretch, layers, steps), boards, steps)
    return Stretch(*(np.concatenate(parts) for parts in zip(*halves, strict=True)))
