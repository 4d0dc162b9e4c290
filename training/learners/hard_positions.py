"""Hard positions made from ordinary ones, for the safety term to learn from.

Nearly every game that a network loses ends where one cell of the body, or the tail, makes an inviting
move unsafe. Games meet such a position too seldom to teach it.
"""

import math

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.state import Cells
from rollouts.game.teachers.base import Teacher

REACH = np.arange(-2, 3)  # cells from the head, along each axis
LURE_SHARE = 0.5  # of the hard positions, those whose food is moved to beside the head


def hard_positions(boards: Boards, teacher: Teacher, share: float, random: np.random.Generator) -> Boards:
    """Up to about `share` times as many as `boards` has games. There may be none."""
    each = math.ceil(share * len(boards) / 3)
    longer, shorter = _tail_pairs(boards, teacher)
    pairs = random.permutation(len(longer))[:each]
    blocked = random.permutation(_with_a_blocked_way(boards, teacher))[:each]
    found = Boards.joined([longer.take(pairs), shorter.take(pairs), boards.take(blocked)])
    _move_food_beside_the_head(found, random)
    return found


def _tail_pairs(boards: Boards, teacher: Teacher) -> tuple[Boards, Boards]:
    """Snakes cut short near their heads, at two lengths one cell apart whose safe moves differ."""
    _, places = _near_the_head(boards)
    on_body = (places > 2) & (places <= boards.games["length"][:, None])
    games, lengths = np.nonzero(on_body)[0], places[on_body]
    longer, shorter = (_shortened(boards.take(games), lengths - less) for less in (0, 1))
    differing = np.flatnonzero((teacher.safe_moves(longer) != teacher.safe_moves(shorter)).any(axis=1))
    return longer.take(differing), shorter.take(differing)


def _with_a_blocked_way(boards: Boards, teacher: Teacher) -> NDArray[np.int64]:
    """The games in which a move to a free cell is unsafe, though it would be safe for a short snake."""
    short = _shortened(boards.take(np.arange(len(boards))), np.full(len(boards), 2, np.int32))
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


def _shortened(boards: Boards, lengths: NDArray[np.int32]) -> Boards:
    games = boards.games
    games["length"] = lengths
    games["tail"] = (boards.entered_at == (games["moves"] - lengths + 1)[:, None]).argmax(axis=1)
    return boards
