"""Real games from the engine, of a length and an ending that a test chooses."""

from functools import cache

import numpy as np

from rollouts.game.playing import RolloutBatch
from rollouts.game.terms import Rules
from training.registry import teacher_for


def play(rules, seeds, decide):
    batch = RolloutBatch(rules, list(seeds), record=len(seeds))
    while not batch.over:
        batch.advance(decide)
    return batch.outcomes()


@cache
def teacher_outcomes(size, max_steps, count=5, first_seed=0):
    teacher = teacher_for("tree", size)
    seeds = range(first_seed, first_seed + count)
    return play(Rules(size, max_steps), seeds, lambda boards: (teacher.best_moves(boards), None))


def teacher_games(size, max_steps, count=5, first_seed=0):
    return teacher_outcomes(size, max_steps, count, first_seed).recorded


def erratic_games(rules, count, blunder_share):
    """Games with probabilities, played by a teacher who now and then moves at random."""
    teacher, random = teacher_for("tree", rules.size), np.random.default_rng(rules.size)

    def decide(boards):
        blunders = random.random(len(boards)) < blunder_share
        actions = np.where(blunders, random.integers(3, size=len(boards)), teacher.best_moves(boards))
        return actions, random.dirichlet([1, 1, 1], len(boards)).astype(np.float32)

    return play(rules, range(count), decide).recorded
