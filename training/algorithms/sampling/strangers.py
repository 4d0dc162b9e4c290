"""Positions from someone else's games, for training to take over."""

from dataclasses import dataclass

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.bots import greedy_moves
from rollouts.game.seeds import draw_seeds
from rollouts.game.terms import UNFINISHED, Rules
from training.algorithms.sampling.masks import random_among
from training.algorithms.sampling.starts import put, restart_finished

MOST_RANDOM_SHARE = 0.3  # of a player's moves. Half of the players make none
# Of the lost games, those that go on as a copy of another. Few snakes would grow long otherwise.
COPY_SHARE = 0.9
LONGEST = 50  # A network cannot see a longer tangle, and trying to learn one slows its own games.


@dataclass
class Strangers:
    """Players that head for the food with no plan. Their games go on from call to call."""

    random: np.random.Generator
    _games: Boards | None = None

    def positions(self, rules: Rules, count: int) -> Boards:
        if self._games is None or (self._games.rules, len(self._games)) != (rules, count):
            self._games = Boards.new(rules, draw_seeds(self.random, count))
        games, random = self._games, self.random
        random_shares = np.linspace(-MOST_RANDOM_SHARE, MOST_RANDOM_SHARE, count)
        for _ in range(rules.size**2 // 2):
            any_move, greedy_move = random_among(games.action_masks(), random), greedy_moves(games)[0]
            games.step(np.where(random.random(count) < random_shares, any_move, greedy_move))
            games.games["ending"][games.games["length"] > LONGEST] = UNFINISHED
            lost = np.flatnonzero(games.finished & (random.random(count) < COPY_SHARE))
            put(games.take(random.integers(count, size=len(lost))), games, lost, random)
            restart_finished(games, random)
        return games.copy()
