"""A bot with a memory, as it was at any move of a recorded game: it is shown that game up to there."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.terms import BACK, PlayedGame
from rollouts.states import State
from training.policies.outside.answers import Fault
from training.policies.outside.bots import Bot, seed_of
from training.policies.outside.game_bots import Game, GameBot
from training.policies.outside.seats import Seat
from training.policies.policy import Policy

POSITIONS_AT_ONCE = 1024


class Memory(Bot):
    """As a policy, it answers for the game's own positions, which it knows by their step."""

    def __init__(self, bot: GameBot, game: PlayedGame, start: Boards, positions: int) -> None:
        """`start` has the generator that the game began with, from which the bot is seeded."""
        super().__init__(bot.name)
        self._bot, self._game, self._seed = bot, game, seed_of(start)
        self._own = bot.each(lambda seat, _: self._follow(seat, positions), 1)[0]

    def _past(self, positions: int) -> Iterator[State]:
        for first in range(0, positions, POSITIONS_AT_ONCE):
            boards = Boards.during(self._game, range(first, min(first + POSITIONS_AT_ONCE, positions)))
            yield from map(boards.state, range(len(boards)))

    def _follow(self, seat: Seat, positions: int) -> list[int]:
        """Its move in each position. From a fault on it has none, which is as fatal as `BACK`."""
        fault, moves = seat.begin(self._seed), list[int]()
        for state in self._past(positions):
            move = fault or seat.move(state, self._bot.move_seconds)
            if isinstance(move, Fault) and not moves:
                raise self.gave_no_move(move.cause)
            if isinstance(move, Fault):
                break
            moves.append(move)
        return [*moves, BACK]

    def _answers(self, boards: Boards) -> list[int | Fault]:
        return np.take(self._own, boards.games["steps"], mode="clip").tolist()

    def play_on(
        self, boards: Boards, first: NDArray[np.int64], is_over: Callable[[Game], bool]
    ) -> list[Game]:
        """From each of the game's positions: the `first` move, and then the bot's own."""
        bot = self._bot

        def play(seat: Seat, index: int) -> Game:
            game = Game.at(boards, index)
            step = int(game.record["steps"])
            game.play(int(first[index]))
            if not (game.board.finished[0] or is_over(game)):
                resume = partial(seat.resume, self._seed, self._past(step + 1), step, bot.move_seconds)
                bot.play_on(seat, game, resume, lambda: is_over(game))
                seat.pass_on(f"another move at step {step}")
            return game

        return bot.each(play, len(boards))


def following(policy: Policy, game: PlayedGame, positions: int) -> Policy:
    """The policy, for a game's first `positions`. The game may be anyone's, with any start and foods."""
    if not isinstance(policy, GameBot):
        return policy
    start = Boards.during(game, [0])
    if start.state(0) != Boards.new(game.rules, [game.seed]).state(0):
        start.reseed(game.seed)
    return Memory(policy, game, start, positions)
