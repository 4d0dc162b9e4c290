"""Whole games by a CNN → ViT in ONNX Runtime, which on a CPU takes a fraction of torch's time for a step."""

import os
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision, Stretch, one_step
from training.policies.export.onnx_model import INPUT, traced
from training.policies.halves import in_halves
from training.policies.networks.base import Network

CELLS_AT_ONCE = 8192  # a batch of this many stays in the processor's cache
LONGEST_STRETCH = 16


class OnnxPlayer:
    """Plays one board size, with the weights that `network` has now."""

    def __init__(self, network: Network, size: int, passes_a_stretch: int) -> None:
        # Its official builds report usage to their makers, unless this is set before they load.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = max(1, torch.get_num_threads() // 2)  # for each half of the games
        self._session = onnxruntime.InferenceSession(traced(network, size), options, ["CPUExecutionProvider"])
        self._view, self._passes_a_stretch = network.architecture.view, passes_a_stretch

    def __call__(self, boards: Boards) -> Stretch:
        until_the_cap = boards.rules.max_steps - int(boards.games["steps"].min())
        steps = max(1, min(self._passes_a_stretch // len(boards), LONGEST_STRETCH, until_the_cap))
        halves = in_halves(partial(self._play, steps), boards, steps * boards.size**2)
        return Stretch(*(np.concatenate(parts) for parts in zip(*halves, strict=True)))

    def _play(self, steps: int, boards: Boards) -> Stretch:
        stretch = Stretch.blank(len(boards), steps)
        for step in range(steps):
            actions, foods, probabilities, rewards = one_step(self._decide, boards)
            stretch.actions[:, step], stretch.foods[:, step] = actions[:, 0], foods[:, 0]
            stretch.probabilities[:, step] = probabilities[:, 0]
            stretch.rewards[:] += rewards
        return stretch

    def _decide(self, boards: Boards) -> Decision:
        at_once = max(1, CELLS_AT_ONCE // boards.size**2)
        observations = self._view.observe(boards)
        parts = [self._run(observations[first : first + at_once]) for first in range(0, len(boards), at_once)]
        actions, probabilities = (np.concatenate(outputs) for outputs in zip(*parts, strict=True))
        return actions, probabilities

    def _run(self, observations: NDArray[np.float32]) -> list[NDArray[np.generic]]:
        return self._session.run(["action", "probabilities"], {INPUT: observations})
