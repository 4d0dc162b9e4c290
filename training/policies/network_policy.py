"""A network as a player: its bare argmax, which is a move or else a skill that makes one."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision, Segment, one_step
from rollouts.game.terms import Rewards
from stages.errors import BadParameter, MissingData
from training.monitoring import check_not_cancelled
from training.policies.checkpoints import learned_seeds_in, network_of, read_checkpoint
from training.policies.critic import Critic, StoredCritic
from training.policies.devices import choose_device, micro_batch_for, without_tf32
from training.policies.networks.base import Network
from training.policies.networks.layers import Attentive
from training.policies.players import OnnxPlayer, compiled_player
from training.policies.policy import Policy
from training.settings.recipes import preferred_device

# An export takes a second or two, which games that end at once would not win back.
STEPS_BEFORE_EXPORT = 32
NO_CRITIC = (
    "These weights come with no trained critic, so they give no values."
    " BC's and the pretrained ones have none. PPO's have one after episode 0, so try the phase's `latest`."
)


class NetworkPolicy(Policy):
    """Plays with `network` as it is now: a learner may go on changing it."""

    size: int
    stored_critic: StoredCritic | None = None
    has_q_values = False

    def __init__(self, network: Network, size: int, rewards: Rewards) -> None:
        self.network = network
        self.size = size
        self.rewards = rewards
        self._device = network.device
        self._skills = network.architecture.skills
        self.assisted = self._skills is not None
        self.has_attention = isinstance(network.extractor, Attentive) and not self._skills

    @classmethod
    def read(cls, path: Path) -> "NetworkPolicy":
        checkpoint = read_checkpoint(path)
        network = network_of(checkpoint)
        network.to(choose_device(preferred_device(), network.architecture, checkpoint["size"]))
        policy = cls(network, checkpoint["size"], Rewards(**checkpoint["rewards"]))
        policy.learned_seeds = learned_seeds_in(checkpoint)
        policy.stored_critic, policy.has_q_values = checkpoint.get("critic"), "q_values" in checkpoint
        return policy

    def check_plays_on(self, size: int) -> None:
        self.network.architecture.check_serves(size)

    def games_at_once(self, size: int) -> int:
        return micro_batch_for(self.network.architecture, size, self._device)

    def _observed(self, boards: Boards) -> Iterator[tuple[Boards, torch.Tensor]]:
        """The games with their observations, in parts that fit on the device."""
        if self.network.extractor.training:
            self.network.eval()
        count = -(-len(boards) // self.games_at_once(boards.size))
        parts = map(boards.take, np.array_split(np.arange(len(boards)), count)) if count > 1 else [boards]
        for part in parts:
            check_not_cancelled()
            yield part, torch.from_numpy(self.network.architecture.view.observe(part)).to(self._device)

    @torch.inference_mode()
    def logits(self, boards: Boards) -> torch.Tensor:
        """(games, 3), or a column for each skill. On the CPU."""
        with without_tf32(self._device):
            return torch.cat([self.network(seen).cpu() for _, seen in self._observed(boards)])

    @torch.inference_mode()
    def attend(self, boards: Boards) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        if self._skills or not isinstance(self.network.extractor, Attentive):
            return super().attend(boards)
        with without_tf32(self._device):
            passes = [self.network.extractor.attend(seen) for _, seen in self._observed(boards)]
            features, attention = map(torch.cat, zip(*passes, strict=True))
            return self.network.policy_head(features).softmax(dim=1).cpu().numpy(), attention.cpu().numpy()

    @torch.inference_mode()
    def estimate(self, boards: Boards) -> NDArray[np.float32]:
        if self.has_q_values:
            return self.logits(boards).amax(dim=1).numpy()
        if self.stored_critic is None:
            raise BadParameter("no_values", NO_CRITIC)
        try:
            critic = Critic(self.network, self.stored_critic)
        except (AttributeError, KeyError, RuntimeError, TypeError) as failure:
            message = "The checkpoint's critic does not fit its network."
            raise MissingData("checkpoint_damaged", message) from failure
        with without_tf32(self._device):
            return torch.cat([critic(part, seen) for part, seen in self._observed(boards)]).cpu().numpy()

    def decide(self, boards: Boards) -> Decision:
        logits = self.logits(boards)
        if self._skills:
            return self._skills.decide(boards, logits.softmax(dim=1).numpy())
        return logits.numpy().argmax(axis=1), logits.softmax(dim=1).numpy()

    def player(self) -> Callable[[Boards], Segment]:
        if self.network.architecture.vit and self._device.type == "cpu" and not self._skills:
            return partial(self._play_on_cpu, {})
        return compiled_player(self.network) or super().player()

    def _play_on_cpu(self, exported: dict[int, OnnxPlayer], boards: Boards) -> Segment:
        size = boards.size
        if boards.games["steps"].max() < STEPS_BEFORE_EXPORT:
            return one_step(self.decide, boards)
        if size not in exported:
            exported[size] = OnnxPlayer(self.network, size, self.games_at_once(size), len(boards))
        return exported[size](boards)
