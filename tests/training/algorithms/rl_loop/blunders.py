"""Teacher games with one planted blunder. The benchmark uses them too."""

from typing import NamedTuple

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.playing import RolloutBatch
from rollouts.game.terms import BODY, WALL
from training import load_policy
from training.evaluation.scoring import play_games
from training.policies.policy import Policy
from training.registry import teacher_for
from training.runs.explainer import Explainer

SIZE = 10
LEAST_DELAY = 5  # steps between the blunder and the death
OTHER_FOODS = 8
TEACHER = load_policy("teacher:tree")
RULES = TEACHER.whole_game_rules(SIZE)


class Planted(NamedTuple):
    seed: int
    step: int  # the blunder's
    actions: np.ndarray


class Wanderer(Policy):
    """The teacher, but a `share` of its moves are drawn from those that it holds safe."""

    def __init__(self, share, random):
        self._share, self._random = share, random

    def decide(self, boards):
        safe = teacher_for("tree", SIZE).safe_moves(boards)
        drawn = (safe * self._random.uniform(1, 2, safe.shape)).argmax(axis=1)
        wanders = self._random.random(len(boards)) < self._share
        return np.where(wanders, drawn, TEACHER.decide(boards)[0]), None


class Blunderer(Policy):
    """The teacher, but in the position of the blunder, the blunder is its own move."""

    def __init__(self, game):
        self._move, self._position = game.actions[game.step], Boards.new(RULES, [game.seed])
        for action in game.actions[: game.step]:
            self._position.step([action])

    def decide(self, boards):
        there = (boards.entered_at == self._position.entered_at).all(axis=1)
        there &= boards.games["food"] == self._position.games["food"]
        return np.where(there, self._move, TEACHER.decide(boards)[0]), None


def _play_on(player, start):
    """Play copies for as long as a trap can take. Returns the moves, and the steps to each crash, or 0."""
    boards, moves = start.take(np.arange(len(start))), []
    for _ in range(SIZE**2):
        moves.append(player.decide(boards)[0])
        boards.step(moves[-1])
    crashed = np.isin(boards.games["ending"], (WALL, BODY))
    return np.array(moves), crashed * (boards.games["steps"] - start.games["steps"])


def _kills_the_teacher(board, other_foods, random):
    """On the game's own foods, and on so many other draws of them."""
    copies = board.take(np.zeros(other_foods, int))
    copies.reseed(random.integers(2**40, size=other_foods))
    return _play_on(TEACHER, Boards.joined([board, copies]))[1].all()


def _plant(game, player, other_foods, random):
    """Try other moves at many steps at once, play on, and take one after which the snake dies."""
    steps = np.sort(random.choice(game.steps, min(100, game.steps), replace=False))
    blunders = (game.actions[steps] + random.integers(1, 3, len(steps))) % 3
    after_blunder = Boards.during(game, steps)
    after_blunder.step(blunders)
    moves, delays = _play_on(player, after_blunder)
    for index in random.permutation(np.flatnonzero(delays >= LEAST_DELAY)):
        if _kills_the_teacher(after_blunder.take(np.array([index])), other_foods, random):
            parts = (game.actions[: steps[index]], [blunders[index]], moves[: delays[index], index])
            return Planted(game.seed, int(steps[index]), np.concatenate(parts))
    return None


def planted_games(count, seed, *, fatal=True, wandering=0.0):
    """Unless it is `fatal`, a blunder may have needed bad luck too."""
    random, planted = np.random.default_rng(seed), []
    player = Wanderer(wandering, random) if wandering else TEACHER
    while len(planted) < count:
        seeds = random.integers(2**40, size=count).tolist()
        for game in play_games(player, RULES, seeds, record=count).recorded:
            if len(planted) < count and (found := _plant(game, player, OTHER_FOODS * fatal, random)):
                planted.append(found)
    return planted


def explainer_of(game, policy=TEACHER):
    batch = RolloutBatch(RULES, [game.seed], record=1)
    while not batch.over:
        batch.advance(lambda boards: (game.actions[[batch.steps]], None))
    return Explainer(policy, batch.outcomes().recorded[0])


def blame(game, policy=TEACHER):
    """The move that is ranked first, when `policy` plays the continuations."""
    return explainer_of(game, policy).explain().attributions[0]


def last_deviation(game):
    """The step that a rule would blame which knew only whose moves they were."""
    boards = Boards.new(RULES, [game.seed])
    for step, action in enumerate(game.actions):
        if step >= game.step and action != TEACHER.decide(boards)[0][0]:
            last = step
        boards.step([action])
    return last
