"""Timing a few passes of a network, to estimate how long training will take."""

import time
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch

from rollouts.game.boards import Boards
from rollouts.game.terms import Rules
from training.policies.networks.base import Network
from training.policies.policy import Policy

SHORTEST_SECONDS = 0.05


@dataclass(frozen=True)
class Pace:
    round_seconds: float
    once_seconds: float = 0.0  # the work still to come that no later round repeats: PPO's warm-up


def seconds_for(work: Callable[[], object]) -> float:
    work()  # the first call also sets kernels up
    began, calls, seconds = time.perf_counter(), 0, 0.0
    while seconds < SHORTEST_SECONDS:
        work()
        calls, seconds = calls + 1, time.perf_counter() - began
    return seconds / calls


class SpeedTrial:
    """Each method gives the seconds that one sample takes. It uses a copy, and draws no random number."""

    def __init__(self, network: Network, policy: Policy, bf16: bool) -> None:
        self._network, self._policy, self._bf16 = deepcopy(network), policy, bf16

    def training(self, rules: Rules, batch: int) -> float:
        network, observations = self._network.train(), self._observations(rules, batch)

        def both_passes() -> float:
            loss = network(observations, self._bf16).sum()
            loss.backward()
            return loss.item()  # which waits for an accelerator

        with torch.random.fork_rng(devices=[]):  # dropout draws
            return seconds_for(both_passes) / batch

    @torch.no_grad()
    def acting(self, rules: Rules, batch: int) -> float:
        network, observations = self._network.eval(), self._observations(rules, batch)
        return seconds_for(lambda: network(observations, self._bf16).cpu()) / batch

    def playing(self, rules: Rules, batch: int) -> float:
        """A step of whole games, by the policy's quickest player."""
        play, played = self._policy.player(), []

        def one_segment() -> None:
            boards = Boards.new(rules, np.arange(batch))
            boards.games["steps"] = begun = rules.max_steps // 2  # a game's first steps may be slower
            play(boards)
            played.append(int(boards.games["steps"].sum()) - batch * begun)

        return seconds_for(one_segment) / played[-1]

    def _observations(self, rules: Rules, batch: int) -> torch.Tensor:
        observations = self._network.architecture.view.observe(Boards.new(rules, np.arange(batch)))
        return torch.from_numpy(observations).to(self._network.device)
