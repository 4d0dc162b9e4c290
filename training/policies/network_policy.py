"""A network as a player: its bare argmax. On a CPU, an MLP plays compiled, and a ViT by ONNX Runtime."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision, Segment, one_step
from rollouts.game.terms import MIN_SIZE, Rewards
from rollouts.game.views.ahead import AHEAD, AHEAD2
from training.kernels.cores import cores, on_every_core
from training.kernels.perceptron import Layer, play_segment
from training.monitoring import check_not_cancelled
from training.policies.checkpoints import learned_seeds_in, network_of, read_checkpoint
from training.policies.devices import choose_device, micro_batch_for, without_tf32
from training.policies.export.onnx_model import INPUT, traced
from training.policies.networks.base import Network, check_serves
from training.policies.outside.onnx_policy import onnx_session
from training.policies.policy import Policy
from training.settings.recipes import preferred_device

# An export takes a second or two, which games that end at once would not win back.
STEPS_BEFORE_EXPORT = 32
STEPS_PER_SEGMENT = 2**13  # on each core: progress is reported between segments
CELLS_AT_ONCE = 8192  # a batch of this many stays in the processor's cache
LONGEST_SEGMENT = 64


class NetworkPolicy(Policy):
    """Plays with `network` as it is now: a learner may go on changing it."""

    size: int

    def __init__(self, network: Network, size: int, rewards: Rewards) -> None:
        self.network = network
        self.size = size
        self.rewards = rewards
        self._device = network.device

    @classmethod
    def read(cls, path: Path) -> "NetworkPolicy":
        checkpoint = read_checkpoint(path)
        network = network_of(checkpoint)
        network.to(choose_device(preferred_device(), network.architecture, checkpoint["size"]))
        policy = cls(network, checkpoint["size"], Rewards(**checkpoint["rewards"]))
        policy.learned_seeds = learned_seeds_in(checkpoint)
        return policy

    def check_plays_on(self, size: int) -> None:
        check_serves(self.network.architecture.name, [self.size, size])

    def games_at_once(self, size: int) -> int:
        return micro_batch_for(self.network.architecture, size, self._device)

    @torch.inference_mode()
    def logits(self, boards: Boards) -> torch.Tensor:
        """(games, 3), on the CPU."""
        check_not_cancelled()
        at_once = self.games_at_once(boards.size)
        if len(boards) > at_once:
            parts = np.array_split(np.arange(len(boards)), -(-len(boards) // at_once))
            return torch.cat([self.logits(boards.take(part)) for part in parts])
        if self.network.extractor.training:
            self.network.eval()
        observations = self.network.architecture.view.observe(boards)
        with without_tf32(self._device):
            return self.network(torch.from_numpy(observations).to(self._device)).cpu()

    def decide(self, boards: Boards) -> Decision:
        logits = self.logits(boards)
        return logits.numpy().argmax(axis=1), logits.softmax(dim=1).numpy()

    def player(self) -> Callable[[Boards], Segment]:
        if self.network.architecture.vit and self._device.type == "cpu":
            return partial(self._play_on_cpu, {})
        return compiled_player(self.network) or super().player()

    def _play_on_cpu(self, exported: dict[int, "OnnxPlayer"], boards: Boards) -> Segment:
        size = boards.size
        if boards.games["steps"].max() < STEPS_BEFORE_EXPORT:
            return one_step(self.decide, boards)
        if size not in exported:
            exported[size] = OnnxPlayer(self.network, size, self.games_at_once(size), len(boards))
        return exported[size](boards)


def compiled_player(network: Network) -> Callable[[Boards], Segment] | None:
    layers = perceptron_of(network)
    return partial(_play, layers) if layers else None


def perceptron_of(network: Network) -> tuple[Layer, ...] | None:
    """None unless the extractor is linear layers on an `ahead` view, each followed by a ReLU."""
    if network.architecture.view not in (AHEAD, AHEAD2) or type(network.extractor) is not nn.Sequential:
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
