"""An auxiliary loss from rollouts of both safe moves, where PPO itself sees the outcome of only one."""

import logging
import math
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from rollouts.game.boards import Boards
from rollouts.game.lookahead import Findings, look_ahead
from rollouts.game.seeds import draw_seeds
from rollouts.game.teachers.base import Teacher
from rollouts.game.teachers.tree import TreeTeacher
from training.algorithms.descent import safety_loss
from training.algorithms.games import restart
from training.algorithms.ppo.shape_prices import FEWEST_GAMES, first_prices, fitted_prices, meals_of_wins
from training.algorithms.replay_buffer import ReplayBuffer
from training.cores import cores, on_every_core
from training.monitoring import Progress
from training.policies.networks.base import Network
from training.policies.players import perceptron_of
from training.settings.phase import Settings

log = logging.getLogger(__name__)

CYCLES_KEPT = 4
MOST_SAMPLES = 2**16  # in a cycle, which bounds the memory
GAMES_AT_ONCE = 128  # on each core. A stop is heeded between these
MOST_COST_SIDES = 4  # in board sides. A larger difference comes from a hole, and would drown the others
NEAR_MISSES_KEPT = 4096
SAMPLES_PER_NEAR_MISS = 8
PASSES_PER_SIDE = 1.5  # of the network, for a sample, times the board's side: a fit for estimates of time


class LookaheadLoss:
    def __init__(self, settings: Settings, size: int, network: Network, random: np.random.Generator) -> None:
        self._settings, self._margin = settings.ppo, settings.snake.safety_margin
        self._network, self._random = network, random
        self.samples = min(math.ceil(settings.ppo.lookahead_share * settings.ppo.rollout_steps), MOST_SAMPLES)
        self._whole_game = settings.snake.rules(size, "auto")._replace(starving=True)
        self.prices = first_prices(size, self._settings.lookahead_outlook)
        self._choices = ReplayBuffer(CYCLES_KEPT * self.samples)  # observations, moves and extra costs
        self._near_misses = ReplayBuffer(NEAR_MISSES_KEPT)  # observations and safe moves

    def games_to_fit(self, cycles: int) -> int:
        meals = self._settings.lookahead_fit_share * self.samples * cycles
        return max(math.ceil(meals / self._whole_game.size**2), FEWEST_GAMES) if meals else 0

    def fit_prices(self, cycles: int, progress: Progress) -> int:
        """For the next `cycles`, from whole games of the policy as it is now. Returns their steps."""
        if not (games := self.games_to_fit(cycles)):
            return 0
        boards = Boards.new(self._whole_game, draw_seeds(self._random, games))
        meals = meals_of_wins(perceptron_of(self._network) or (), boards, progress)
        self.prices = fitted_prices(meals, first_prices(boards.size, self._settings.lookahead_outlook))
        return int(boards.games["steps"].sum())

    def collect(self, boards: Boards, progress: Progress) -> tuple[int, float]:
        """Play `boards` on, and return the steps that they took and the reward that they earned."""
        steps_before, each = int(boards.games["steps"].sum()), math.ceil(self.samples / len(boards))
        work = partial(look_ahead, perceptron_of(self._network) or (), each, self.prices)
        at_once, reward = GAMES_AT_ONCE * cores(), 0.0
        for first in range(0, len(boards), at_once):
            progress.advance()
            part = boards.part(slice(first, first + at_once))
            for found in on_every_core(work, part, each * boards.size):
                self._keep(found, boards.size)
                reward += float(found.rewards.sum())
        steps = int(boards.games["steps"].sum()) - steps_before
        restart(boards, np.flatnonzero(boards.finished), self._random)
        return steps, reward

    def _keep(self, found: Findings, size: int) -> None:
        telling, most = found.extra_costs != 0, MOST_COST_SIDES * size
        costs = found.extra_costs[telling].clip(-most, most).astype(np.float32)
        self._choices.add(found.observations[telling], found.moves[telling], costs)
        near = found.closest_margin < self._margin
        self._near_misses.add(found.closest[near], found.closest_safe[near])

    def loss(self, logits_of: Callable[[Tensor], Tensor], steps: int, device: torch.device) -> Tensor:
        """What is added to the loss of `steps` of PPO's own."""
        if not (self._choices or self._near_misses):
            return torch.zeros((), device=device)
        settings = self._settings
        count = math.ceil(settings.lookahead_share * steps)
        seen, moves, costs = self._choices.draw(count, self._random, device)
        missed, safe = self._near_misses.draw(math.ceil(count / SAMPLES_PER_NEAR_MISS), self._random, device)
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


def lookahead_for(
    settings: Settings, size: int, network: Network, teacher: Teacher, random: np.random.Generator
) -> LookaheadLoss | None:
    """A sample takes dozens of the network's passes, which only compiled code can afford."""
    if not settings.ppo.lookahead_share:
        return None
    if settings.ppo.guided and isinstance(teacher, TreeTeacher) and perceptron_of(network):
        return LookaheadLoss(settings, size, network, random)
    log.warning("PPO has no lookahead here: that needs ppo.guided, the tree teacher and a compact network.")
    return None
