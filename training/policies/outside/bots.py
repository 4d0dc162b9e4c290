"""What all bots share, and the bot whose `act` takes a batch of games."""

import random
import time
import zlib
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision
from rollouts.game.terms import ACTIONS, BACK, PLAYED_MOVES
from rollouts.states import State
from training.policies.outside.answers import Fault, too_slow
from training.policies.outside.base import OutsidePolicy
from training.policies.outside.bot_code import Code
from training.policies.outside.bot_forms import act_of, ask
from training.policies.outside.bot_log import BotLog
from training.policies.outside.seats import PythonSeat

States = list[dict[str, Any]]
HOPELESS = 10  # a bot that overruns this often before its first move is not asked again


class Bot(OutsidePolicy):
    own_seconds: float = 0.0
    _overruns, _has_moved = 0, False

    @abstractmethod
    def _answers(self, boards: Boards) -> list[int | Fault]: ...

    def attempt(self, boards: Boards) -> Decision:
        moves = [self.forfeit(*move) if isinstance(move, Fault) else move for move in self._answers(boards)]
        return np.array(moves, np.int64), None

    def moves(self, boards: Boards) -> NDArray[np.int64]:
        """As it gives them, so that some may be `BACK`."""
        return super().decide(boards)[0]

    def decide(self, boards: Boards) -> Decision:
        """A turn into the neck gives no action any share. Whoever needs one is given one that is allowed."""
        moves = self.moves(boards)
        if BACK not in moves:
            return moves, None
        shares = np.eye(len(PLAYED_MOVES), len(ACTIONS), dtype=np.float32)[moves]
        return np.where(moves == BACK, boards.action_masks().argmax(axis=1), moves), shares

    def act(self, states: Sequence[State]) -> list[str]:
        """Or "B", where it turns into its neck."""
        return [PLAYED_MOVES[row.argmax() if row.any() else BACK] for row in self.probabilities(states)]

    @property
    def _is_hopeless(self) -> bool:
        return self._overruns >= HOPELESS and not self._has_moved

    def _note(self, answer: object) -> None:
        if isinstance(answer, Fault):
            self._overruns += answer.ending == "too_slow"
        else:
            self._has_moved = True


def seed_of(boards: Boards) -> int:
    """From the games' own generators and positions, so that it repeats when they do."""
    fields = ("random", "steps", "head", "tail", "food")
    return zlib.crc32(b"".join(boards.games[name].tobytes() for name in fields))


class BatchBot(Bot):
    _at_once = 1024

    @abstractmethod
    def _ask(self, states: States, seed: int) -> list[int] | Fault: ...

    def _answers(self, boards: Boards) -> list[int | Fault]:
        answers: list[int | Fault] = []
        while len(answers) < len(boards):
            answers += self._of_batch(boards.part(slice(len(answers), len(answers) + self._at_once)))
        return answers

    def _of_batch(self, boards: Boards) -> list[int | Fault]:
        """After a fault, each game is asked about alone, so that only those at fault are lost."""
        count = len(boards)
        if self._is_hopeless:
            return [too_slow(self.move_seconds)] * count
        answer = self._ask([boards.state(game) for game in range(count)], seed_of(boards))
        self._note(answer)
        if not isinstance(answer, Fault):
            return list(answer)
        if count == 1:
            return [answer]
        alone = [self._of_batch(boards.part(slice(game, game + 1)))[0] for game in range(count)]
        if any(isinstance(own, Fault) for own in alone):
            return alone
        if answer.ending != "too_slow":
            return [answer] * count
        self._at_once = max(1, count // 4)  # no one move was too slow: there were too many
        return alone


class BotObject(BatchBot):
    """A function or object of the calling program. Its time is judged when it returns."""

    def __init__(self, name: str, bot: object) -> None:
        super().__init__(name)
        self._act = act_of(bot)

    def _ask(self, states: States, seed: int) -> list[int] | Fault:
        pythons, numpys, began = random.getstate(), np.random.get_state(legacy=False), time.monotonic()
        try:
            return ask(self._act, states, seed, self.move_seconds)
        finally:  # the program's own random numbers go on as they were
            self.own_seconds += time.monotonic() - began
            random.setstate(pythons)
            np.random.set_state(numpys)


class BotProcess(BatchBot):
    """One that is named runs in a process of its own, where it can be timed."""

    plays_in_one_process = True

    def __init__(self, name: str, code: Code, log: BotLog) -> None:
        super().__init__(name)
        self._parts, self._seat = (name, code, log), PythonSeat(log, code, variables={})

    def __reduce__(self) -> tuple[Any, ...]:
        return BotProcess, self._parts

    def close(self) -> None:
        self._seat.close()

    def _ask(self, states: States, seed: int) -> list[int] | Fault:
        seat, request = self._seat, orjson.dumps(["act", states, seed, float(self.move_seconds)])
        answer = seat.load() or seat.ask(request, self.move_seconds)
        self.own_seconds = seat.own_seconds
        seat.pass_on()
        return answer
