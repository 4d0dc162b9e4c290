"""The games that training draws its samples from: the teacher's whole ones, and those in progress."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.playing import RolloutBatch
from rollouts.game.seeds import draw_seeds
from rollouts.game.teachers.base import Teacher
from rollouts.game.terms import WAIT, PlayedGame, Rules
from training.monitoring import Monitor, check_in

STEPS_BETWEEN_CHECKS = 16
# A snake may start against the teacher's plan, and no later step looks like these.
OPENING_STEPS = 4
# Whole games start too seldom to teach openings, so one game in this many starts again for each collection.
GAMES_PER_OPENER = 16
MOST_SKIPS = 8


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
    boards = Boards.joined(
        [
            Boards.during(game, np.sort(random.integers(game.steps, size=len(share))))
            for game, share in zip(games, shares, strict=False)
        ]
    )
    boards.reseed(draw_seeds(random, count))
    return boards


def step_past_forced_moves(
    boards: Boards,
    actions: NDArray[np.int64],
    teacher: Teacher,
    skip_share: float,
    random: np.random.Generator,
) -> NDArray[np.float64]:
    """Play `actions`, then skip each forced move with the chance `skip_share`. Returns the summed rewards.

    Under the tree teacher most moves are forced, and samples are better spent on choices.
    The forced moves that are not skipped are what teaches the network to make them by itself.
    """
    rewards = boards.step(actions)
    skipping = boards.games["steps"] >= OPENING_STEPS
    for _ in range(MOST_SKIPS):
        safe = teacher.safe_moves(boards)
        is_forced = safe.view(np.uint8) @ np.ones(3, np.uint8) == 1
        skipping &= is_forced & (random.random(len(boards)) < skip_share)
        if not skipping.any():
            break
        rewards += boards.step(np.where(skipping, safe.argmax(axis=1), WAIT))
    return rewards


def restart(boards: Boards, which: NDArray[np.int64], random: np.random.Generator) -> None:
    if len(which):
        boards.restart(which, draw_seeds(random, len(which)))


def restart_openers(boards: Boards, random: np.random.Generator) -> None:
    restart(boards, np.arange(len(boards) // GAMES_PER_OPENER) * GAMES_PER_OPENER, random)
