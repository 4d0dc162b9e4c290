"""Hard positions made from ordinary ones, for the safety term to learn from.

Nearly every game that a network loses ends where one cell of the body, or the tail, makes an inviting
move unsafe. Games meet such a position too seldom to teach it.
"""

import math

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.seeds import draw_seeds
from rollouts.game.state import Cells
from rollouts.game.teachers.base import Teacher
from rollouts.game.terms import WAIT, Rules
from training.algorithms.sampling.masks import random_among
from training.algorithms.sampling.starts import OPENING_STEPS
from training.kernels.tails import find_next_towards_heads

REACH = np.arange(-2, 3)  # cells from the head, along each axis
LURE_SHARE = 0.5  # of the hard positions, those whose food is moved to beside the head


def hard_positions(boards: Boards, teacher: Teacher, share: float, random: np.random.Generator) -> Boards:
    """Up to about `share` times as many as `boards` has games. There may be none."""
    each = math.ceil(share * len(boards) / 3)
    games, lengths = _telling_lengths(boards, teacher)
    pairs = random.permutation(len(games))[:each]
    longer, shorter = (_shortened(boards.take(games[pairs]), lengths[pairs] - less) for less in (0, 1))
    blocked = random.permutation(_with_a_blocked_way(boards, teacher))[:each]
    found = Boards.joined([longer, shorter, boards.take(blocked)])
    _move_food_beside_the_head(found, random)
    return found


def openings(rules: Rules, count: int, teacher: Teacher, random: np.random.Generator) -> Boards:
    """New games after a few safe moves, or none. Only here does a snake go against the teacher's plan."""
    boards, moves = Boards.new(rules, draw_seeds(random, count)), random.integers(OPENING_STEPS, size=count)
    for step in range(OPENING_STEPS - 1):
        any_safe_move = random_among(teacher.safe_moves(boards), random)
        boards.step(np.where(step < moves, any_safe_move, WAIT))
    return boards


def _telling_lengths(boards: Boards, teacher: Teacher) -> tuple[NDArray[np.int64], Cells]:
    """Games, and lengths that end the snake near its head, where one cell less changes the safe moves."""
    cells, places = _near_the_head(boards)
    telling = (places > 2) & (places <= boards.games["length"][:, None])
    tails = np.where(telling, cells, boards.games["tail"][:, None])
    lengths = np.where(telling, places, boards.games["length"][:, None])
    next_tails = np.zeros_like(tails)
    find_next_towards_heads(boards.entered_at, tails, boards.size, next_tails)
    for slot in np.flatnonzero(telling.any(axis=0)):
        longer = teacher.safe_moves(_cut(boards, lengths[:, slot], tails[:, slot]))
        shorter = teacher.safe_moves(_cut(boards, lengths[:, slot] - 1, next_tails[:, slot]))
        telling[:, slot] &= (longer != shorter).any(axis=1)
    return np.nonzero(telling)[0], places[telling]


def _with_a_blocked_way(boards: Boards, teacher: Teacher) -> NDArray[np.int64]:
    """The games in which a move to a free cell is unsafe, though it would be safe for a short snake."""
    short = _shortened(boards, np.full(len(boards), 2, np.int32))
    games, moves = np.nonzero(teacher.safe_moves(short) & ~teacher.safe_moves(boards))
    trial = boards.take(games)
    trial.step(moves)
    return games[~trial.finished]


def _move_food_beside_the_head(boards: Boards, random: np.random.Generator) -> None:
    cells, places = _near_the_head(boards)
    games = boards.games
    distances = np.abs(boards.points(cells) - boards.points(games["head"])[:, None]).sum(axis=2)
    appeal = (places > games["length"][:, None]) * random.random(cells.shape) / distances.clip(1)
    moved = appeal.any(axis=1) & (random.random(len(boards)) < LURE_SHARE)
    games["food"][moved] = cells[moved, appeal[moved].argmax(axis=1)]


def _near_the_head(boards: Boards) -> tuple[NDArray[np.int64], Cells]:
    """The cells within reach of each head, and each one's place in the body: 1 at the head, 2 at the neck.

    A free cell's place is beyond the snake's length.
    """
    last, games = boards.size - 1, boards.games
    x, y = ((axis[:, None] + REACH).clip(0, last) for axis in boards.points(games["head"]).T)
    cells = (y[:, :, None] * boards.size + x[:, None, :]).reshape(len(boards), len(REACH) ** 2)
    return cells, 1 + games["moves"][:, None] - np.take_along_axis(boards.entered_at, cells, axis=1)


def _cut(boards: Boards, lengths: Cells, tails: NDArray[np.integer]) -> Boards:
    """Shorter snakes that share their cells with `boards`, and so may only be looked at."""
    games = boards.games.take(np.arange(len(boards)))  # several times quicker than `copy`
    games["length"], games["tail"] = lengths, tails
    return Boards(boards.rules, games, boards.entered_at)


def _shortened(boards: Boards, lengths: Cells) -> Boards:
    entered = boards.games["moves"] - lengths + 1
    return _cut(boards, lengths, (boards.entered_at == entered[:, None]).argmax(axis=1))
