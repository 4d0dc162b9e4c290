"""Action masking: training games that keep to a teacher's safe moves, and skip most of the forced ones."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Mask, Teacher
from rollouts.game.terms import WAIT
from training.algorithms.sampling.starts import OPENING_STEPS

MOST_SKIPS = 8
MASKED_LOGIT = -1e9


def only(allowed: Tensor, logits: Tensor) -> Tensor:
    return logits.masked_fill(~allowed, MASKED_LOGIT)


def random_among(allowed: Mask, random: np.random.Generator) -> NDArray[np.int64]:
    """One of the allowed moves for each game, all equally likely."""
    return (random.random(allowed.shape) + allowed).argmax(axis=1)


@dataclass(frozen=True)
class ActionMask:
    teacher: Teacher
    skip_forced_share: float
    random: np.random.Generator

    def allowed(self, boards: Boards) -> Mask:
        return self.teacher.safe_moves(boards)

    def step(self, boards: Boards, actions: NDArray[np.int64]) -> NDArray[np.float64]:
        """Play `actions`, and then some of the forced moves that follow. Returns the summed rewards.

        Under a planner most moves are forced, and samples are better spent on choices.
        The forced moves that are not skipped are what teaches the network to make them by itself.
        """
        rewards = boards.step(actions)
        skipping = boards.games["steps"] >= OPENING_STEPS
        for _ in range(MOST_SKIPS):
            allowed = self.allowed(boards)
            is_forced = allowed.view(np.uint8) @ np.ones(3, np.uint8) == 1
            skipping &= is_forced & (self.random.random(len(boards)) < self.skip_forced_share)
            if not skipping.any():
                break
            rewards += boards.step(np.where(skipping, allowed.argmax(axis=1), WAIT))
        return rewards
