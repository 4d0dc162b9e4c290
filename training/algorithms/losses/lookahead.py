"""A loss from rollouts of both safe moves, where PPO itself sees the outcome of only one.

It is rollout classification policy iteration (Lagoudakis and Parr, 2003, "Reinforcement Learning as
Classification"), with rollouts that end at the next food and a fitted price for the shape that they leave.
"""

import logging
import math
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from rollouts.game.boards import Boards
from rollouts.game.seeds import draw_seeds
from rollouts.game.teachers.streets import Streets
from rollouts.game.teachers.tree import TreeTeacher
from training.algorithms.base import Setup
from training.algorithms.losses.base import Batch, Loss
from training.algorithms.losses.safety import safety_loss
from training.algorithms.losses.shape_prices import FEWEST_GAMES, first_prices, fitted_prices, meals_of_wins
from training.algorithms.round_log import RoundLog
from training.algorithms.sampling.replay_buffer import NearMisses, ReplayBuffer
from training.algorithms.sampling.starts import restart_finished
from training.algorithms.timing import SpeedTrial
from training.kernels.cores import cores, on_every_core
from training.kernels.lookahead import Findings, look_ahead
from training.kernels.masked import play_meals
from training.kernels.perceptron import Layer
from training.monitoring import Progress
from training.policies.players import perceptron_of

logger = logging.getLogger(__name__)

CYCLES_KEPT = 4
MOST_SAMPLES = 2**16  # in a cycle, which bounds the memory
GAMES_AT_ONCE = 128  # on each core. A stop is heeded between these
MOST_COST_SIDES = 4  # in board sides. A larger difference comes from a hole, and would drown the others
NEAR_MISSES_KEPT = 4096
SAMPLES_PER_NEAR_MISS = 8
PASSES_PER_SIDE = 1.5  # of the network, for a sample, times the board's side: a fit for estimates of time


class LookaheadLoss(Loss):
    metric = "lookahead_loss"

    def __init__(self, setup: Setup, streets: Streets) -> None:
        self._settings = settings = setup.settings.ppo
        self._network, self._random, self._streets = setup.network, setup.random, streets
        self._margin = setup.settings.snake.safety_margin
        self._samples = min(math.ceil(settings.lookahead_share * settings.rollout_steps), MOST_SAMPLES)
        self._whole_game = setup.rules("auto")._replace(starving=True)
        self.prices = self._first_prices = first_prices(setup.size, settings.lookahead_outlook)
        self._choices = ReplayBuffer(CYCLES_KEPT * self._samples)  # observations, moves and extra costs
        self._near_misses = NearMisses(NEAR_MISSES_KEPT, self._margin)
        # Compiling takes seconds on a first run, which a stop must not wait for.
        look_ahead(self._layers(), streets, 1, self.prices, Boards.new(setup.rules(1), [0]))
        play_meals(self._layers(), streets, 1, Boards.new(setup.rules(1), [0]))

    def begin_round(self, cycles: int, log: RoundLog) -> None:
        """Fit the prices to whole games of the policy as it is now."""
        meals = self._settings.lookahead_fit_share * self._samples * cycles
        if meals:
            games = max(math.ceil(meals / self._whole_game.size**2), FEWEST_GAMES)
            boards = Boards.new(self._whole_game, draw_seeds(self._random, games))
            won = meals_of_wins(self._layers(), self._streets, boards, Progress(log, "collecting", 1))
            self.prices = fitted_prices(won, self._first_prices)
            log.count_steps(boards.steps)

    def begin_cycle(self, boards: Boards, progress: Progress, log: RoundLog) -> None:
        """Its steps count too: it leaves each game just after a meal, when the next is furthest off."""
        steps_before, each = boards.steps, math.ceil(self._samples / len(boards))
        work = partial(look_ahead, self._layers(), self._streets, each, self.prices)
        at_once, reward = GAMES_AT_ONCE * cores(), 0.0
        for first in range(0, len(boards), at_once):
            progress.advance()
            for found in on_every_core(work, boards.part(slice(first, first + at_once)), each * boards.size):
                self._keep(found, boards.size)
                reward += float(found.rewards.sum())
        log.count_steps(boards.steps - steps_before, reward)
        restart_finished(boards, self._random)

    def __call__(self, batch: Batch, targets: Tensor) -> Tensor:
        loss, settings = batch.logits.new_zeros(()), self._settings
        if not (self._choices or self._near_misses):
            return loss
        count = math.ceil(settings.lookahead_share * len(targets))
        seen, moves, costs = self._choices.draw(count, self._random, loss.device)
        missed, safe = self._near_misses.draw(
            math.ceil(count / SAMPLES_PER_NEAR_MISS), self._random, loss.device
        )
        logits = batch.logits_of(torch.cat([seen, missed]))
        if len(seen):
            first, second = logits[: len(seen)].gather(1, moves).unbind(1)
            # Weighted by the stakes, this is least where the move that is cheaper on average leads.
            wrong_way = softplus(costs.sign() * (second - first))
            loss = loss + settings.lookahead_weight * (costs.abs() * wrong_way).sum() / costs.abs().sum()
        if len(missed):
            weight = settings.safety_weight * len(missed) / count
            loss = loss + weight * safety_loss(logits[len(seen) :], safe, self._margin)
        return loss

    def seconds(self, trial: SpeedTrial, games: int, training: float) -> float:
        playing = PASSES_PER_SIDE * self._whole_game.size * trial.playing(self._whole_game, games)
        return self._samples * ((1 + self._settings.lookahead_fit_share) * playing + training)

    def _layers(self) -> tuple[Layer, ...]:
        return perceptron_of(self._network) or ()

    def _keep(self, found: Findings, size: int) -> None:
        telling, most = found.extra_costs != 0, MOST_COST_SIDES * size
        costs = found.extra_costs[telling].clip(-most, most).astype(np.float32)
        self._choices.add(found.observations[telling], found.moves[telling], costs)
        self._near_misses.keep(
            *map(torch.from_numpy, (found.closest, found.closest_safe, found.closest_margin))
        )


def build(setup: Setup) -> Loss | None:
    """A sample takes dozens of the network's passes, which only compiled code can afford."""
    if setup.phase != "ppo" or not setup.settings.ppo.lookahead_share:
        return None
    if setup.settings.ppo.masking and isinstance(setup.teacher, TreeTeacher) and perceptron_of(setup.network):
        return LookaheadLoss(setup, setup.teacher.streets)
    logger.warning(
        "PPO has no lookahead here: it needs ppo.masking, the streets or tree teacher, and a compact network."
    )
    return None
