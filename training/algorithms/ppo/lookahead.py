"""An auxiliary loss from rollouts of both safe moves, where PPO itself sees the outcome of only one."""

import logging
import math
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import chain

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from rollouts.game.boards import Boards
from rollouts.game.lookahead import Findings, look_ahead
from rollouts.game.teachers.base import Teacher
from rollouts.game.teachers.tree import TreeTeacher
from training.algorithms.descent import safety_loss
from training.algorithms.games import restart
from training.monitoring import Progress
from training.policies.networks.base import Network
from training.policies.players import in_halves, perceptron_of
from training.settings.phase import Settings

log = logging.getLogger(__name__)

CYCLES_KEPT = 4
MOST_SAMPLES = 2**16  # in a cycle, which bounds the memory
GAMES_AT_ONCE = 128  # a stop is heeded between these
MOST_COST_SIDES = 4  # in board sides. A larger difference comes from a hole, and would drown the others
NEAR_MISSES_KEPT = 4096
SAMPLES_PER_NEAR_MISS = 8
PASSES_PER_SIDE = 1.5  # of the network, for a sample, times the board's side: a fit for estimates of time


class LookaheadLoss:
    def __init__(self, settings: Settings, network: Network, random: np.random.Generator) -> None:
        self._settings, self._margin = settings.ppo, settings.snake.safety_margin
        self._network, self._random = network, random
        self.samples = min(self._settings.lookahead_share * self._settings.rollout_steps, MOST_SAMPLES)
        self._cycles: deque[list[np.ndarray]] = deque(maxlen=CYCLES_KEPT)
        self._kept: list[np.ndarray] = []  # observations, moves and extra costs, of those cycles
        self._near_misses: list[np.ndarray] = []  # observations and safe moves

    def collect(self, boards: Boards, progress: Progress) -> int:
        """Play `boards` on, and return the number of steps that they took."""
        settings, steps_before = self._settings, int(boards.games["steps"].sum())
        each = math.ceil(self.samples / len(boards))
        work = partial(look_ahead, perceptron_of(self._network) or (), each, settings.lookahead_outlook)
        parts = []
        for first in range(0, len(boards), GAMES_AT_ONCE):
            progress.advance()
            parts.append(
                in_halves(work, boards.part(slice(first, first + GAMES_AT_ONCE)), each * boards.size)
            )
        self._keep(Findings(*map(np.concatenate, zip(*chain(*parts), strict=True))), boards.size)
        steps = int(boards.games["steps"].sum()) - steps_before
        restart(boards, np.flatnonzero(boards.finished), self._random)
        return steps

    def _keep(self, found: Findings, size: int) -> None:
        telling, most = found.extra_costs != 0, MOST_COST_SIDES * size
        costs = found.extra_costs[telling].clip(-most, most)
        self._cycles.append([found.observations[telling], found.moves[telling], costs])
        self._kept = [np.concatenate(column) for column in zip(*self._cycles, strict=True)]
        near = found.closest_margin < self._margin
        new = [found.closest[near], found.closest_safe[near]]
        columns = zip(*filter(None, (self._near_misses, new)), strict=True)
        self._near_misses = [np.concatenate(column)[-NEAR_MISSES_KEPT:] for column in columns]

    def loss(self, logits_of: Callable[[Tensor], Tensor], steps: int, device: torch.device) -> Tensor:
        """What is added to the loss of `steps` of PPO's own."""
        if not self._cycles:
            return torch.zeros((), device=device)
        settings = self._settings
        count = math.ceil(settings.lookahead_share * steps)
        seen, moves, costs = self._draw(self._kept, count, device)
        missed, safe = self._draw(self._near_misses, math.ceil(count / SAMPLES_PER_NEAR_MISS), device)
        logits, loss = logits_of(torch.cat([seen, missed])), torch.zeros((), device=device)
        if len(seen):
            first, second = logits[: len(seen)].gather(1, moves).unbind(1)
            # Weighted by the stakes, this is least where the move that is cheaper on average leads.
            wrong_way = softplus(costs.sign() * (second - first))
            loss = loss + settings.lookahead_weight * (costs.abs() * wrong_way).sum() / costs.abs().sum()
        if len(missed):
            weight = settings.safety_weight * len(missed) / count
            loss = loss + weight * safety_loss(logits[len(seen) :], safe, self._margin)
        return loss

    def _draw(self, columns: list[np.ndarray], count: int, device: torch.device) -> list[Tensor]:
        rows = self._random.choice(len(columns[0]), min(count, len(columns[0])), replace=False)
        return [torch.from_numpy(column.take(rows, axis=0)).to(device) for column in columns]


def lookahead_for(
    settings: Settings, network: Network, teacher: Teacher, random: np.random.Generator
) -> LookaheadLoss | None:
    """A sample takes dozens of the network's passes, which only compiled code can afford."""
    if not settings.ppo.lookahead_share:
        return None
    if settings.ppo.guided and isinstance(teacher, TreeTeacher) and perceptron_of(network):
        return LookaheadLoss(settings, network, random)
    log.warning("PPO has no lookahead here: that needs ppo.guided, the tree teacher and a compact network.")
    return None
