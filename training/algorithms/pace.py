"""A quick trial of the device's speed. It works on a copy of the network, and draws no random number."""

import time
from collections.abc import Callable
from copy import deepcopy

import numpy as np
import torch

from rollouts.game.boards import Boards
from rollouts.game.terms import Rules
from training.policies.networks.base import Network
from training.policies.policy import Policy

SHORTEST_SECONDS = 0.05


def seconds_for(work: Callable[[], object]) -> float:
    work()  # the first call also sets kernels up
    began, calls = time.perf_counter(), 0
    while (seconds := time.perf_counter() - began) < SHORTEST_SECONDS or not calls:
        work()
        calls += 1
    return seconds / calls


class SpeedTrial:
    """Each method gives the seconds that one sample takes, in batches of `batch`."""

    def __init__(self, network: Network, rules: Rules, bf16: bool) -> None:
        self._network, self._rules, self._bf16 = deepcopy(network), rules, bf16

    def training(self, batch: int) -> float:
        network, observations = self._network.train(), self._observations(batch)

        def both_passes() -> float:
            loss = network(observations, self._bf16).sum()
            loss.backward()
            return loss.item()  # which waits for an accelerator

        return seconds_for(both_passes) / batch

    @torch.no_grad()
    def acting(self, batch: int) -> float:
        network, observations = self._network.eval(), self._observations(batch)
        return seconds_for(lambda: network(observations, self._bf16).cpu()) / batch

    def evaluating(self, policy: Policy, batch: int) -> float:
        play, played = policy.player(), []

        def one_segment() -> None:
            boards = Boards.new(self._rules, np.arange(batch))
            boards.games["steps"] = begun = self._rules.max_steps // 2  # a game's first steps may be slower
            play(boards)
            played.append(int(boards.games["steps"].sum()) - batch * begun)

        return seconds_for(one_segment) / played[-1]

    def _observations(self, batch: int) -> torch.Tensor:
        observations = self._network.architecture.view.observe(Boards.new(self._rules, np.arange(batch)))
        return torch.from_numpy(observations).to(self._network.policy_head.weight.device)
