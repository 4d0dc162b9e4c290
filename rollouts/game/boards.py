"""A batch of games under one set of rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rollouts.game import engine
from rollouts.game.state import GAME, NEVER_ENTERED, NOWHERE, Cells, Games
from rollouts.game.terms import ACTIONS, DIRECTIONS, PLAYING, PlayedGame, Rules, check_size, step_reward
from stages.errors import BadParameter


@dataclass(frozen=True)
class Boards:
    rules: Rules
    games: Games  # (games,)
    entered_at: Cells  # (games, cells): the move at which the head last entered each cell

    @classmethod
    def blank(cls, rules: Rules, count: int) -> "Boards":
        cells = check_size(rules.size) ** 2
        return cls(rules, np.zeros(count, GAME), np.full((count, cells), NEVER_ENTERED, np.int32))

    @classmethod
    def new(cls, rules: Rules, seeds: Sequence[int] | NDArray[np.int64]) -> "Boards":
        boards = cls.blank(rules, len(seeds))
        boards.restart(np.arange(len(seeds)), seeds)
        return boards

    @classmethod
    def during(cls, game: PlayedGame, steps: ArrayLike) -> "Boards":
        """The positions of `game` after each of the ascending numbers of `steps`."""
        stops = np.asarray(steps, np.int64)
        if len(stops) == 0 or stops[0] < 0 or stops[-1] > game.steps or (np.diff(stops) < 0).any():
            raise BadParameter("bad_step", f"Steps must ascend from 0 to {game.steps}.")
        boards, cells = cls.blank(game.rules, len(stops)), np.array([1, game.rules.size], np.int32)
        boards.restart([0], [game.seed])
        foods = (game.foods @ cells).astype(np.int32)
        boards.place(0, game.start @ cells, foods[0], game.start_direction)
        engine.replay_in_turn(boards.games, boards.entered_at, game.actions, game.rules, stops, foods)
        return boards

    @classmethod
    def joined(cls, batches: Sequence["Boards"]) -> "Boards":
        games = np.concatenate([batch.games for batch in batches], dtype=GAME)
        return cls(batches[0].rules, games, np.concatenate([batch.entered_at for batch in batches]))

    def __len__(self) -> int:
        return len(self.games)

    @property
    def size(self) -> int:
        return self.rules.size

    @property
    def finished(self) -> NDArray[np.bool_]:
        return self.games["ending"] != PLAYING

    @property
    def steps(self) -> int:
        """Of all the games together."""
        return int(self.games["steps"].sum())

    def copy(self) -> "Boards":
        return self.take(np.arange(len(self)))  # several times quicker than NumPy's copy of records

    def take(self, which: NDArray[np.integer]) -> "Boards":
        """Copies of the games at the indices `which`."""
        return Boards(self.rules, self.games.take(which), self.entered_at.take(which, axis=0))

    def part(self, which: slice) -> "Boards":
        """These very games, not copies."""
        return Boards(self.rules, self.games[which], self.entered_at[which])

    def restart(self, which: ArrayLike, seeds: ArrayLike) -> None:
        indices = np.arange(len(self))[np.asarray(which, np.int64)]
        each_seed = np.array(np.broadcast_to(seeds, indices.shape), np.int64)
        engine.start_games(self.games, self.entered_at, self.size, indices, each_seed)

    def place(self, index: int, body: NDArray[np.integer], food: int, direction: int) -> None:
        """Put a snake, head first, and a food on a board that has made no move. Nothing is checked."""
        self.entered_at[index] = NEVER_ENTERED
        self.entered_at[index, body] = -np.arange(len(body))
        game = self.games[index]
        game["head"], game["tail"], game["length"] = body[0], body[-1], len(body)
        game["food"], game["direction"] = food, direction

    def rotated(self, quarters: NDArray[np.integer]) -> "Boards":
        """Copies, each turned clockwise so many times. Left and right stay the same moves."""
        grid, each = np.arange(self.size**2).reshape(self.size, self.size), np.arange(len(self))
        sources = np.stack([np.rot90(grid, -turn).ravel() for turn in range(len(DIRECTIONS))])
        targets, games = sources.argsort(axis=1), self.games.copy()
        for name in ("head", "tail", "food"):
            games[name] = np.where(games[name] == NOWHERE, NOWHERE, targets[quarters, games[name]])
        games["direction"] = (games["direction"] + quarters) % len(DIRECTIONS)
        return Boards(self.rules, games, self.entered_at[each[:, None], sources[quarters]])

    def reseed(self, seeds: ArrayLike) -> None:
        """Give the games other foods to come, so that copies of one position part ways."""
        self.games["random"] = seeds

    def step(self, actions: ArrayLike) -> NDArray[np.float64]:
        """Play one action in each unfinished game and return the rewards."""
        moves = np.ascontiguousarray(actions, np.int64)
        if moves.shape != self.games.shape:
            raise BadParameter("bad_action", f"Expected {len(self)} actions, not the shape {moves.shape}.")
        rewards = np.empty(len(self))
        engine.step_games(self.games, self.entered_at, moves, self.rules, rewards)
        return rewards

    def forfeit(self, index: int, ending: int) -> float:
        """End one game for want of a move, and return the reward."""
        game = self.games[index]
        game["steps"], game["hunger"], game["ending"] = game["steps"] + 1, game["hunger"] + 1, ending
        return step_reward(self.rules, ending, False, 0, int(game["hunger"]), int(game["length"]))

    def action_masks(self) -> NDArray[np.bool_]:
        """(games, 3): the moves that do not collide, or all three if each does."""
        moves = np.empty((len(self), len(ACTIONS)), np.bool_)
        engine.mark_survivable(self.games, self.entered_at, self.size, moves)
        return moves | ~moves.any(axis=1, keepdims=True)

    def points(self, cells: ArrayLike) -> NDArray[np.int32]:
        """The [x, y] of each cell."""
        y, x = np.divmod(np.asarray(cells, np.int32), self.size)
        return np.stack([x, y], axis=-1)

    def state(self, index: int) -> dict[str, Any]:
        """One game in the form that a policy's `act` takes. A full board has no `food`."""
        game = self.games[index]
        body = np.argsort(-self.entered_at[index])[: game["length"]]
        food = {} if game["food"] == NOWHERE else {"food": self.points(game["food"]).tolist()}
        return {
            "size": self.size,
            "snake": self.points(body).tolist(),
            **food,
            "dir": DIRECTIONS[game["direction"]],
            "t": int(game["steps"]),
            "steps_since_food": int(game["hunger"]),
        }
