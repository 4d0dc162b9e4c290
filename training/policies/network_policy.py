"""A network as a player: its bare argmax."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision, Segment, one_step
from rollouts.game.terms import Rewards
from training.monitoring import check_not_cancelled
from training.policies.checkpoints import learned_seeds_in, network_of, read_checkpoint
from training.policies.devices import choose_device, micro_batch_for, without_tf32
from training.policies.networks.base import Network, check_serves
from training.policies.players import OnnxPlayer, compiled_player
from training.policies.policy import Policy
from training.settings.recipes import preferred_device

# An export takes a second or two, which games that end at once would not win back.
STEPS_BEFORE_EXPORT = 32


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

    def _play_on_cpu(self, exported: dict[int, OnnxPlayer], boards: Boards) -> Segment:
        size = boards.size
        if boards.games["steps"].max() < STEPS_BEFORE_EXPORT:
            return one_step(self.decide, boards)
        if size not in exported:
            exported[size] = OnnxPlayer(self.network, size, self.games_at_once(size), len(boards))
        return exported[size](boards)
