"""The safety term and imitation on hard positions, made from those that PPO meets, and on near misses."""

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Mask
from training.algorithms.base import Setup
from training.algorithms.losses.base import Batch, Loss
from training.algorithms.losses.safety import safety_loss
from training.algorithms.round_log import RoundLog
from training.algorithms.sampling.hard_positions import hard_positions, openings
from training.algorithms.sampling.masks import only
from training.algorithms.sampling.replay_buffer import NearMisses
from training.algorithms.timing import SpeedTrial
from training.monitoring import Progress

NEAR_MISSES_KEPT = 512
POSITIONS_AT_ONCE = 128
HARD_POSITIONS_PER_REPLAY = 3


class HardPositionLoss(Loss):
    metric = "drill_loss"

    def __init__(self, setup: Setup) -> None:
        self._settings, self._margin = setup.settings.ppo, setup.settings.snake.safety_margin
        self._view, self._teacher, self._random = setup.view, setup.teacher, setup.random
        self._hard: list[Boards] = []  # those of this cycle
        self._waiting: list[Boards] = []  # ordinary positions, since editing one costs as much as a hundred
        self._near_misses = NearMisses(NEAR_MISSES_KEPT, self._margin)

    def begin_cycle(self, boards: Boards, progress: Progress, log: RoundLog) -> None:
        count = math.ceil(self._settings.opening_share * self._settings.rollout_steps)
        self._hard = [openings(boards.rules, count, self._teacher, self._random)] if count else []
        self._waiting = []

    def targets(self, boards: Boards) -> Mask:
        self._waiting.append(boards.copy())
        if len(self._waiting) * len(boards) >= POSITIONS_AT_ONCE:
            self._edit_the_waiting()
        return self._teacher.safe_moves(boards)

    def __call__(self, batch: Batch, targets: Tensor) -> Tensor:
        self._keep_near_misses(batch.observations, batch.logits, targets)
        self._edit_the_waiting()
        if not self._hard:
            return batch.logits.new_zeros(())
        share, device = self._settings.hard_position_share, targets.device
        count = math.ceil(share * len(targets))
        observations, safe, best = (torch.from_numpy(array).to(device) for array in self._draw(count))
        missed, missed_safe = self._near_misses.draw(count // HARD_POSITIONS_PER_REPLAY, self._random, device)
        logits = batch.logits_of(torch.cat([observations, missed]))
        self._keep_near_misses(observations, logits[:count], safe)
        safety = safety_loss(logits, torch.cat([safe, missed_safe]), self._margin)
        # With the safety term alone, short snakes would learn the move that is always safe: to circle.
        return share * (self._settings.safety_weight * safety + cross_entropy(logits[:count], best))

    def seconds(self, trial: SpeedTrial, games: int, training: float) -> float:
        return self._settings.hard_position_share * self._settings.rollout_steps * training

    def _keep_near_misses(self, observations: Tensor, logits: Tensor, safe: Tensor) -> None:
        best_safe, best_unsafe = (only(moves, logits.detach()).amax(1) for moves in (safe, ~safe))
        self._near_misses.keep(observations, safe, best_safe - best_unsafe)

    def _edit_the_waiting(self) -> None:
        if self._waiting:
            share = self._settings.hard_position_share
            made = hard_positions(Boards.joined(self._waiting), self._teacher, share, self._random)
            self._waiting = []
            if len(made):
                self._hard.append(made)

    def _draw(self, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        if len(self._hard) > 1:
            self._hard = [Boards.joined(self._hard)]
        drawn = self._hard[0].take(self._random.integers(len(self._hard[0]), size=count))
        return self._view.observe(drawn), self._teacher.safe_moves(drawn), self._teacher.best_moves(drawn)


def build(setup: Setup) -> Loss | None:
    """BC has no need of it: its hard positions are samples like any other."""
    return (
        HardPositionLoss(setup) if setup.phase == "ppo" and setup.settings.ppo.hard_position_share else None
    )
