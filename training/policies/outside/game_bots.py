"""A bot that plays one game at a time, in Python or as a program, and so may have a memory."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.playing import Segment
from rollouts.game.terms import PLAYING, STRAIGHT
from training.policies.outside.answers import SLOW_TO_LOAD, Fault, too_slow
from training.policies.outside.base import ENDINGS
from training.policies.outside.bot_code import Code, Pickled, Program
from training.policies.outside.bot_log import BotLog
from training.policies.outside.bots import Bot, seed_of
from training.policies.outside.seats import Seat, seat_for
from training.policies.outside.spreading import MOST_SEATS, Result, Spread, seat_count


@dataclass
class Game:
    """One board, and what has been played on it."""

    board: Boards
    actions: list[int] = field(default_factory=list)
    foods: list[int] = field(default_factory=list)  # as each step left it
    reward: float = 0.0
    fault: Fault | None = None

    @classmethod
    def at(cls, boards: Boards, index: int) -> "Game":
        return cls(boards.take(np.array([index])))

    def __post_init__(self) -> None:
        self.record = self.board.games[0]

    def play(self, answer: int | Fault) -> None:
        if isinstance(answer, Fault):
            self.fault = answer
            self.reward += self.board.forfeit(0, ENDINGS[answer.ending])
        else:
            self.reward += self.board.step([answer])[0]
        self.actions.append(STRAIGHT if isinstance(answer, Fault) else answer)
        self.foods.append(int(self.record["food"]))


class GameBot(Bot):
    def __init__(self, name: str, code: Code | Pickled | Program, log: BotLog) -> None:
        super().__init__(name)
        self._parts, self._is_program = (name, code, log), isinstance(code, Program)
        self.seats = [seat_for(log, code) for _ in range(seat_count())]
        self._spread: Spread[Any] | None = None
        self._never_loads = False
        self.games_begun = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return GameBot, self._parts

    def close(self) -> None:
        self._stop()
        for seat in self.seats:
            seat.close()

    def player(self, may_forfeit: bool = True) -> Callable[[Boards], Segment]:
        return _Match(self, may_forfeit)

    def play_on(
        self, seat: Seat, game: Game, begin: Callable[[], Fault | None], until: Callable[[], bool] = bool
    ) -> Game:
        """To the game's end, or `until`. `begin` makes the seat ready for it."""
        fault = self._refusal() or begin()
        while game.record["ending"] == PLAYING and not until():
            answer = fault or seat.move(game.board.state(0), self.move_seconds)
            self._note(answer)
            game.play(answer)
        self._never_loads |= game.fault == SLOW_TO_LOAD and not self._has_moved
        return game

    def _refusal(self) -> Fault | None:
        if self._never_loads:
            return SLOW_TO_LOAD
        return too_slow(self.move_seconds) if self._is_hopeless else None

    def spread(self, work: Callable[[Seat, int], Result], count: int, alone: bool = False) -> Spread[Result]:
        """A program may carry something from game to game, so its hands are the same on any machine.

        With `alone` it has only one, in the process that it has already.
        """
        self._stop()
        hands = min(1 if alone else MOST_SEATS, count) if self._is_program else count
        dealt = [range(first, count, hands) for first in range(hands)]
        self._spread = spread = Spread(self.seats, work, dealt, fresh=self._is_program and not alone)
        return spread

    def each(self, work: Callable[[Seat, int], Result], count: int, alone: bool = False) -> list[Result]:
        spread, done = self.spread(work, count, alone), dict[int, Result]()
        while len(done) < count:
            done |= spread.take()
        return [done[number] for number in range(count)]

    def _answers(self, boards: Boards) -> list[int | Fault]:
        """With no past to show it, each position is the first of a game."""

        def answer(seat: Seat, index: int) -> int | Fault:
            board = boards.part(slice(index, index + 1))
            move = seat.begin(seed_of(board)) or seat.move(board.state(0), self.move_seconds)
            seat.pass_on()
            if isinstance(move, Fault):  # no caller can do without it, so the rest are not asked
                raise self.gave_no_move(move.cause)
            return move

        return self.each(answer, len(boards), alone=True)

    def _stop(self) -> None:
        if self._spread:
            self._spread.stop()
        self._spread = None


class _Match:
    """The games are played whole, side by side. Each call hands over those that have ended since the last."""

    def __init__(self, bot: GameBot, may_forfeit: bool) -> None:
        self._bot, self._may_forfeit = bot, may_forfeit
        self._spread: Spread[Game] | None = None
        self._faults: dict[int, Fault] = {}
        self._live = np.arange(0)  # the number of the game in each row

    def __call__(self, boards: Boards) -> Segment:
        ended = (self._spread or self._begin(boards.copy())).take()
        shape = len(boards), max((len(game.actions) for game in ended.values()), default=1)
        segment = Segment(np.zeros(shape, np.uint8), np.zeros(shape, np.int32), None, np.zeros(len(boards)))
        for number, game in ended.items():
            row, steps = self._live.searchsorted(number), len(game.actions)
            boards.games[row], boards.entered_at[row] = game.record, game.board.entered_at[0]
            segment.actions[row, :steps], segment.foods[row, :steps] = game.actions, game.foods
            segment.rewards[row] = game.reward
            if game.fault:
                self._faults[number] = game.fault
        self._live = self._live[~boards.finished]
        if not len(self._live):
            self._end()
        return segment

    def _begin(self, starts: Boards) -> Spread[Game]:
        bot, before = self._bot, self._bot.games_begun

        def play(seat: Seat, number: int) -> Game:
            game = Game.at(starts, number)
            bot.play_on(seat, game, lambda: seat.begin(seed_of(game.board)))
            seat.pass_on(f"game {before + number + 1}")
            if game.fault and not self._may_forfeit:
                raise bot.gave_no_move(game.fault.cause)
            return game

        bot.games_begun += len(starts)
        self._live = np.arange(len(starts))
        self._spread = bot.spread(play, len(starts))
        return self._spread

    def _end(self) -> None:
        for number in sorted(self._faults):  # the first of each kind is quoted, whichever came first in time
            self._bot.forfeit(*self._faults[number])
        self._bot.own_seconds = sum(seat.own_seconds for seat in self._bot.seats)
