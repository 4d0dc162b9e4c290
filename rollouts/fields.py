"""A batch of games as NumPy arrays with named fields: what plug-ins are written on."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.state import GAME, NOWHERE
from rollouts.game.terms import ACTIONS, STEP_X, STEP_Y, STRAIGHT, Rules

Numbers = NDArray[np.int32]
STEPS = np.array([STEP_X, STEP_Y], np.int32).T  # (directions, 2)


class Positions:
    """Each array has a row for each game, and is made when it is first asked for. None is the game's own."""

    def __init__(self, boards: Boards) -> None:
        self.boards, self.size = boards, boards.size
        self.max_steps = boards.rules.max_steps
        self.hunger_grace_steps = boards.rules.rewards.hunger_grace_steps
        games = boards.games
        self.direction: Numbers = games["direction"].copy()  # 0 to 3: up, right, down, left
        self.length: Numbers = games["length"].copy()
        self.steps: Numbers = games["steps"].copy()
        self.hunger: Numbers = games["hunger"].copy()  # steps since the last food

    def __len__(self) -> int:
        return len(self.boards)

    @cached_property
    def head(self) -> Numbers:
        """(games, 2): x and y, from the top left."""
        return self.boards.points(self.boards.games["head"])

    @cached_property
    def tail(self) -> Numbers:
        return self.boards.points(self.boards.games["tail"])

    @cached_property
    def food(self) -> Numbers:
        """A full board has none, and gives the head's cell."""
        games = self.boards.games
        return self.boards.points(np.where(games["food"] == NOWHERE, games["head"], games["food"]))

    @cached_property
    def body(self) -> Numbers:
        """(games, y, x): the snake's length at its head, falling to 1 at its tail, and 0 elsewhere."""
        games = self.boards.games
        order = self.boards.entered_at + (games["length"] - games["moves"])[:, None]
        return np.maximum(order, 0, out=order).reshape(len(self), self.size, self.size)

    @cached_property
    def next_cells(self) -> Numbers:
        """(games, 3, 2): where each move leads, which may be off the board."""
        directions = (self.direction[:, None] + np.arange(len(ACTIONS)) - STRAIGHT) % len(STEPS)
        return self.head[:, None] + STEPS[directions]

    @cached_property
    def collides(self) -> NDArray[np.bool_]:
        """(games, 3). The head may enter the cell that the tail is leaving."""
        inside = self.next_cells.clip(0, self.size - 1)
        is_taken = self.body[np.arange(len(self))[:, None], inside[..., 1], inside[..., 0]] > 1
        return is_taken | (inside != self.next_cells).any(axis=2)


def packed(boards: Boards) -> Numbers:
    """A row for each game, for wherever only an array of numbers can be kept."""
    return np.hstack([boards.games.view(np.int32).reshape(len(boards), -1), boards.entered_at])


def unpacked(rules: Rules, rows: Numbers) -> Boards:
    games, entered_at = (part.copy() for part in np.hsplit(rows, [-(rules.size**2)]))
    return Boards(rules, games.view(GAME).ravel(), entered_at)
