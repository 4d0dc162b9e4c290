"""What PPO practises beside its own steps: hard positions, and its near misses."""

import math
from collections import deque
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Teacher
from rollouts.game.views.base import View
from training.learners.descent import UNSAFE_LOGIT, safety_loss
from training.learners.hard_positions import hard_positions
from training.settings import Settings

NEAR_MISSES_KEPT = 512
HARD_POSITIONS_PER_REPLAY = 3


class Drills:
    def __init__(self, settings: Settings, view: View, teacher: Teacher, random: np.random.Generator) -> None:
        self._share, self._weight = settings.ppo.hard_position_share, settings.ppo.safety_weight
        self._margin = settings.snake.safety_margin
        self._view, self._teacher, self._random = view, teacher, random
        self._hard: list[Boards] = []  # those of this collection
        self._near_misses: deque[tuple[Tensor, Tensor]] = deque(maxlen=NEAR_MISSES_KEPT)

    def begin_collection(self) -> None:
        self._hard = []

    def collect(self, boards: Boards) -> None:
        if len(made := hard_positions(boards, self._teacher, self._share, self._random)):
            self._hard.append(made)

    def keep_near_misses(self, observations: Tensor, logits: Tensor, safe: Tensor) -> None:
        """Those in which an unsafe move came within the safety margin of being chosen."""
        best_safe, best_unsafe = (logits.masked_fill(~moves, UNSAFE_LOGIT).amax(1) for moves in (safe, ~safe))
        for index in torch.nonzero(best_safe - best_unsafe < self._margin).flatten().tolist():
            self._near_misses.append((observations[index].clone(), safe[index].clone()))

    def loss(self, logits_of: Callable[[Tensor], Tensor], samples: int, device: torch.device) -> Tensor:
        """What the drills add to the loss of `samples` steps."""
        if not self._hard:
            return torch.zeros((), device=device)
        count = math.ceil(self._share * samples)
        observations, safe, best = (torch.from_numpy(array).to(device) for array in self._draw_hard(count))
        replays = self._draw_near_misses(count // HARD_POSITIONS_PER_REPLAY)
        all_safe = torch.cat([safe, *(moves[None] for _, moves in replays)])
        logits = logits_of(torch.cat([observations, *(seen[None] for seen, _ in replays)]))
        self.keep_near_misses(observations, logits[:count], safe)
        # With the safety term alone, short snakes would learn the move that is always safe: to circle.
        imitation = cross_entropy(logits[:count], best)
        return self._share * (self._weight * safety_loss(logits, all_safe, self._margin) + imitation)

    def _draw_hard(self, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        if len(self._hard) > 1:
            self._hard = [Boards.joined(self._hard)]
        drawn = self._hard[0].take(self._random.integers(len(self._hard[0]), size=count))
        return self._view.observe(drawn), self._teacher.safe_moves(drawn), self._teacher.best_moves(drawn)

    def _draw_near_misses(self, count: int) -> list[tuple[Tensor, Tensor]]:
        return [
            self._near_misses[index] for index in self._random.permutation(len(self._near_misses))[:count]
        ]
