"""Hard positions made from ordinary ones, for the safety term to learn from.

Nearly every game that a network loses ends where one cell of the body, or the tail, makes an inviting
move unsafe. Games meet such a position too seldom to teach it.
"""

import math
from collections import deque
from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy

from rollouts.game.boards import Boards
from rollouts.game.engine import find_next_towards_heads
from rollouts.game.state import Cells
from rollouts.game.teachers.base import Teacher
from rollouts.game.views.base import View
from training.algorithms.descent import UNSAFE_LOGIT, safety_loss
from training.settings.phase import Settings

REACH = np.arange(-2, 3)  # cells from the head, along each axis
LURE_SHARE = 0.5  # of the hard positions, those whose food is moved to beside the head
NEAR_MISSES_KEPT = 512
POSITIONS_AT_ONCE = 128
HARD_POSITIONS_PER_REPLAY = 3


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


class HardPositionLoss:
    """An auxiliary loss: the safety term and imitation, on hard positions and on replayed near misses."""

    def __init__(self, settings: Settings, view: View, teacher: Teacher, random: np.random.Generator) -> None:
        self._share, self._weight = settings.ppo.hard_position_share, settings.ppo.safety_weight
        self._margin = settings.snake.safety_margin
        self._view, self._teacher, self._random = view, teacher, random
        self._hard: list[Boards] = []  # those of this collection
        self._waiting: list[Boards] = []  # ordinary positions, since editing one costs as much as a hundred
        self._near_misses: deque[tuple[Tensor, Tensor]] = deque(maxlen=NEAR_MISSES_KEPT)

    def begin_collection(self) -> None:
        self._hard, self._waiting = [], []

    def collect(self, boards: Boards) -> None:
        self._waiting.append(boards.take(np.arange(len(boards))))
        if len(self._waiting) * len(boards) >= POSITIONS_AT_ONCE:
            self._edit_the_waiting()

    def _edit_the_waiting(self) -> None:
        if self._waiting:
            made = hard_positions(Boards.joined(self._waiting), self._teacher, self._share, self._random)
            self._waiting = []
            if len(made):
                self._hard.append(made)

    def keep_near_misses(self, observations: Tensor, logits: Tensor, safe: Tensor) -> None:
        """Those in which an unsafe move came within the safety margin of being chosen."""
        best_safe, best_unsafe = (logits.masked_fill(~moves, UNSAFE_LOGIT).amax(1) for moves in (safe, ~safe))
        for index in torch.nonzero(best_safe - best_unsafe < self._margin).flatten().tolist():
            self._near_misses.append((observations[index].clone(), safe[index].clone()))

    def loss(self, logits_of: Callable[[Tensor], Tensor], samples: int, device: torch.device) -> Tensor:
        """What is added to the loss of `samples` steps."""
        self._edit_the_waiting()
        if not self._hard:
            return torch.zeros((), device=device)
        count = math.ceil(self._share * samples)
        observations, safe, best = (torch.from_numpy(array).to(device) for array in self._draw_hard(count))
        replays = self._draw_near_misses(count // HARD_POSITIONS_PER_REPLAY)
        all_safe = torch.cat([safe, *(moves[None] for _, moves in replays)])
        logits = logits_of(torch.cat([observations, *(seen[None] for seen, _ in replays)]))
        self.keep_near_misses(observations, logits[:count], safe)
        # With the safety term alone, short snakes would learn the move that is always safe: to circle.
        imitation = cross_entropy(logits[:count], best)
        return self._share * (self._weight * safety_loss(logits, all_safe, self._margin) + imitation)

    def _draw_hard(self, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        if len(self._hard) > 1:
            self._hard = [Boards.joined(self._hard)]
        drawn = self._hard[0].take(self._random.integers(len(self._hard[0]), size=count))
        return self._view.observe(drawn), self._teacher.safe_moves(drawn), self._teacher.best_moves(drawn)

    def _draw_near_misses(self, count: int) -> list[tuple[Tensor, Tensor]]:
        return [
            self._near_misses[index] for index in self._random.permutation(len(self._near_misses))[:count]
        ]
