"""Whole games played by the teacher, and positions drawn from them."""

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.playing import Match
from rollouts.game.seeds import draw_seeds
from rollouts.game.teachers.base import Teacher
from rollouts.game.terms import PlayedGame, Rules
from training.learners.contracts import Monitor
from training.learners.progress import check_in

STEPS_BETWEEN_CHECKS = 16


def play_teacher_games(
    teacher: Teacher, rules: Rules, count: int, random: np.random.Generator, monitor: Monitor
) -> list[PlayedGame]:
    match = Match(rules, draw_seeds(random, count), record=count)
    while not match.over:
        if match.steps % STEPS_BETWEEN_CHECKS == 0:
            check_in(monitor, "collecting", *match.progress())
        match.advance(lambda boards: (teacher.best_moves(boards), None))
    return match.outcomes().recorded


def staggered_starts(games: list[PlayedGame], count: int, random: np.random.Generator) -> Boards:
    """`count` positions from all through `games`, each with foods of its own to come.

    A large board's game outlasts a round, so games that all started together would show one stage at a time.
    """
    shares = np.array_split(np.arange(count), min(len(games), count))
    boards = Boards.joined(
        [
            Boards.during(game, np.sort(random.integers(game.steps, size=len(share))))
            for game, share in zip(games, shares, strict=False)
        ]
    )
    boards.reseed(draw_seeds(random, count))
    return boards
