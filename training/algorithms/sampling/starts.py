"""Where training's games start: afresh, or part of the way through one of the teacher's."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.playing import RolloutBatch
from rollouts.game.seeds import draw_seeds
from rollouts.game.teachers.base import Teacher
from rollouts.game.terms import PlayedGame, Rules
from training.monitoring import Monitor, check_in

STEPS_BETWEEN_CHECKS = 16
# A snake may start against the teacher's plan, and no later step looks like these.
OPENING_STEPS = 4
# Whole games start too seldom to teach openings, so one game in this many starts again for each collection.
GAMES_PER_OPENER = 16
GAMES_TO_STAGGER_FROM = 4


def play_teacher_games(
    teacher: Teacher, rules: Rules, count: int, random: np.random.Generator, monitor: Monitor
) -> list[PlayedGame]:
    batch = RolloutBatch(rules, draw_seeds(random, count), record=count)
    player, next_check = teacher.player(), 0
    while not batch.over:
        if batch.steps >= next_check:
            check_in(monitor, "collecting", *batch.progress())
            next_check = batch.steps + STEPS_BETWEEN_CHECKS
        batch.play_on(player)
    return [replace(game, probabilities=None) for game in batch.outcomes().recorded]


def staggered_starts(games: list[PlayedGame], count: int, random: np.random.Generator) -> Boards:
    """`count` positions from all through `games`, each with foods of its own to come.

    A large board's game outlasts a round, so games that all started together would show one stage at a time.
    """
    shares = np.array_split(np.arange(count), min(len(games), count))
    parts = [
        Boards.during(game, np.sort(random.integers(game.steps, size=len(share))))
        for game, share in zip(games, shares, strict=False)
    ]
    boards = Boards.joined(parts)
    boards.reseed(draw_seeds(random, count))
    return boards


def new_games(random: np.random.Generator, rules: Rules, count: int, monitor: Monitor) -> Boards:
    return Boards.new(rules, draw_seeds(random, count))


def starts_from_teacher(
    teacher: Teacher, random: np.random.Generator, rules: Rules, count: int, monitor: Monitor
) -> Boards:
    """Staggered starts, or a new game if there is only one."""
    if count == 1:
        return new_games(random, rules, 1, monitor)
    games = play_teacher_games(teacher, rules, GAMES_TO_STAGGER_FROM, random, monitor)
    return staggered_starts(games, count, random)


def put(positions: Boards, boards: Boards, which: NDArray[np.int64], random: np.random.Generator) -> None:
    """Let the games `which` go on from `positions`, with foods of their own to come."""
    positions.reseed(draw_seeds(random, len(positions)))
    boards.games[which], boards.entered_at[which] = positions.games, positions.entered_at


def restart_finished(boards: Boards, random: np.random.Generator) -> None:
    _restart(boards, np.flatnonzero(boards.finished), random)


def restart_openers(boards: Boards, random: np.random.Generator) -> None:
    _restart(boards, np.arange(len(boards) // GAMES_PER_OPENER) * GAMES_PER_OPENER, random)


def _restart(boards: Boards, which: NDArray[np.int64], random: np.random.Generator) -> None:
    if len(which):
        boards.restart(which, draw_seeds(random, len(which)))
