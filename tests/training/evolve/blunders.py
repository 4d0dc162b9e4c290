"""Teacher games with one planted blunder. The benchmark uses them too."""

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.terms import BODY, WALL
from training import load_policy
from training.evolve.explanation import Explainer
from training.learners.evaluation import play_games

LEAST_DELAY = 5  # steps between the blunder and the death
OTHER_FOODS = 8
TEACHER = load_policy("teacher:tree")


def _play_on(boards):
    """Let the teacher play for as long as a trap can take. Returns its moves, and where it crashed."""
    moves = []
    for _ in range(boards.size**2):
        moves.append(TEACHER.decide(boards)[0])
        boards.step(moves[-1])
    return moves, np.isin(boards.games["ending"], (WALL, BODY))


def _kills_whatever_the_foods(board, random):
    copies = board.take(np.zeros(OTHER_FOODS, int))
    copies.reseed(random.integers(2**40, size=OTHER_FOODS))
    return _play_on(copies)[1].all()


def _plant(game, random, fatal):
    """Try other moves at many steps at once, let the teacher play on, and take one after which it dies."""
    steps = np.sort(random.choice(game.steps, min(300, game.steps), replace=False))
    blunders = (game.actions[steps] + random.integers(1, 3, len(steps))) % 3
    after_blunder = Boards.during(game, steps)
    after_blunder.step(blunders)
    boards = after_blunder.take(np.arange(len(steps)))
    moves, crashed = _play_on(boards)
    delays = boards.games["steps"] - 1 - steps
    for index in random.permutation(np.flatnonzero(crashed & (delays >= LEAST_DELAY))):
        if not fatal or _kills_whatever_the_foods(after_blunder.take(np.array([index])), random):
            ending = np.array([blunders, *moves])[: delays[index] + 1, index]
            return int(steps[index]), np.concatenate([game.actions[: steps[index]], ending])
    return None


def planted_games(size, count, seed, *, fatal=True):
    """(seed, the blunder's step, the actions) of each. Unless `fatal`, it may have needed bad luck too."""
    random, planted = np.random.default_rng(seed), []
    while len(planted) < count:
        seeds = random.integers(2**40, size=count).tolist()
        for game in play_games(TEACHER, TEACHER.whole_game_rules(size), seeds, record=count).recorded:
            if len(planted) < count and (found := _plant(game, random, fatal)):
                planted.append((game.seed, *found))
    return planted


def count_ranked_first(size, count, seed, *, fatal=True):
    explainer = Explainer(TEACHER, TEACHER.whole_game_rules(size))
    games = planted_games(size, count, seed, fatal=fatal)
    return sum(explainer.explain(seed, actions).attributions[0].step == step for seed, step, actions in games)
