"""Quicker ways than torch's to play whole games on a CPU: compiled for an MLP, and ONNX Runtime for a ViT."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import nn

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision, Segment, one_step
from rollouts.game.terms import MIN_SIZE
from rollouts.game.views.ahead import AHEAD, AHEAD2
from training.kernels.cores import cores, on_every_core
from training.kernels.perceptron import Layer, play_segment
from training.monitoring import check_not_cancelled
from training.policies.export.onnx_model import INPUT, traced
from training.policies.networks.base import Network
from training.policies.outside.onnx_policy import onnx_session

STEPS_PER_SEGMENT = 2**13  # on each core: progress is reported between segments
CELLS_AT_ONCE = 8192  # a batch of this many stays in the processor's cache
LONGEST_SEGMENT = 64


def compiled_player(network: Network) -> Callable[[Boards], Segment] | None:
    layers = perceptron_of(network)
    return partial(_play, layers) if layers else None


def perceptron_of(network: Network) -> tuple[Layer, ...] | None:
    """None unless the extractor is linear layers on an `ahead` view, each followed by a ReLU."""
    is_ahead = network.architecture.view in (AHEAD, AHEAD2)
    if not is_ahead or network.architecture.skills or type(network.extractor) is not nn.Sequential:
        return None
    parts = list(network.extractor)
    if [type(part) for part in parts] != [nn.Linear, nn.ReLU] * (len(parts) // 2):
        return None
    linears = [part for part in parts if isinstance(part, nn.Linear)]
    layers = tuple(_layer(linear) for linear in [*linears, network.policy_head])
    widths = [*network.architecture.view.shape(MIN_SIZE), *(len(layer.biases) for layer in layers[:-1])]
    if widths != [len(layer.weights) for layer in layers]:  # compiled code checks no bounds
        return None
    return layers


def _layer(linear: nn.Linear) -> Layer:
    biases = torch.zeros(linear.out_features) if linear.bias is None else linear.bias
    # Copied by torch, which aligns its memory for vector loads.
    copies = (
        torch.empty(tensor.shape).copy_(tensor.detach()).numpy() for tensor in (linear.weight.T, biases)
    )
    return Layer(*copies)


def _play(layers: tuple[Layer, ...], boards: Boards) -> Segment:
    until_the_cap = boards.rules.max_steps - int(boards.games["steps"].min())
    steps = max(1, min(STEPS_PER_SEGMENT * cores() // len(boards), until_the_cap))
    segments = on_every_core(partial(play_segment, layers, steps), boards, steps)
    return Segment(*(np.concatenate(parts) for parts in zip(*segments, strict=True)))


def onnx_logits(network: Network, size: int) -> Callable[[torch.Tensor], torch.Tensor]:
    """`network`'s forward pass, with the weights that it has now."""
    session = onnx_session(traced(network, size), cores())
    return lambda observations: torch.from_numpy(session.run(["logits"], {INPUT: observations.numpy()})[0])


class OnnxPlayer:
    """Plays one board size, with the weights that `network` has now."""

    def __init__(self, network: Network, size: int, passes_per_segment: int, games: int) -> None:
        threads = max(1, cores() // games)  # each core has games of its own, unless there are too few
        self._session = onnx_session(traced(network, size), threads)
        self._view, self._passes_per_segment = network.architecture.view, passes_per_segment

    def __call__(self, boards: Boards) -> Segment:
        check_not_cancelled()
        until_the_cap = boards.rules.max_steps - int(boards.games["steps"].min())
        steps = max(1, min(self._passes_per_segment * cores() // len(boards), LONGEST_SEGMENT, until_the_cap))
        segments = on_every_core(partial(self._play, steps), boards, steps * boards.size**2)
        return Segment(*(np.concatenate(parts) for parts in zip(*segments, strict=True)))

    def _play(self, steps: int, boards: Boards) -> Segment:
        segment = Segment.blank(len(boards), steps)
        for step in range(steps):
            actions, foods, probabilities, rewards = one_step(self._decide, boards)
            segment.actions[:, step], segment.foods[:, step] = actions[:, 0], foods[:, 0]
            segment.probabilities[:, step] = probabilities[:, 0]
            segment.rewards[:] += rewards
        return segment

    def _decide(self, boards: Boards) -> Decision:
        at_once = max(1, CELLS_AT_ONCE // boards.size**2)
        observations = self._view.observe(boards)
        batches = (observations[first : first + at_once] for first in range(0, len(boards), at_once))
        parts = [self._session.run(["action", "probabilities"], {INPUT: batch}) for batch in batches]
        actions, probabilities = (np.concatenate(outputs) for outputs in zip(*parts, strict=True))
        return actions, probabilities
