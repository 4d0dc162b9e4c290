"""A bot at one board: its process, which plays a game at a time, and starts again after it is killed."""

import base64
import json
import os
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import orjson

from rollouts.states import State
from stages.errors import MissingData
from stages.storage.paths import PROJECT_ROOT
from stages.terms import as_text, unquoted
from training.policies.outside import bot_host
from training.policies.outside.answers import LOAD_SECONDS, SLOW_TO_LOAD, Fault, action_of, too_slow
from training.policies.outside.bot_code import Code, Pickled, Program
from training.policies.outside.bot_log import BotLog
from training.policies.outside.process import Ended, Process

GRACE_SECONDS = 2  # after a Python bot's own alarm, before its process is killed
HOST = f"import sys; sys.path.insert(0, {str(PROJECT_ROOT)!r}); from {bot_host.__name__} import main; main()"
# The order of a set then repeats, and no character that it prints can fail.
PYTHON = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:backslashreplace", "PYTHONUNBUFFERED": "1"}
# The other cores have games of their own, and a fork would lose a pool of threads.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Seat(ABC):
    def __init__(self, log: BotLog) -> None:
        self.own_seconds = 0.0  # spent on moves
        self._log = log
        self._process: Process | None = None

    @abstractmethod
    def begin(self, seed: int) -> Fault | None:
        """A new game."""

    @abstractmethod
    def move(self, state: State, seconds: float) -> int | Fault: ...

    def resume(self, seed: int, past: Iterable[State], step: int, seconds: float) -> Fault | None:
        """A game in which it has been shown `past`, which ends at `step`."""
        fault = self.begin(seed)
        answers = (self.move(state, seconds) for state in past)
        return fault or next((answer for answer in answers if isinstance(answer, Fault)), None)

    def pass_on(self, heading: str = "") -> None:
        """What it has printed goes to its log."""
        if self._process and self._process.printed:
            self._log.add(self._process.printed, heading)
            self._process.printed.clear()

    def close(self) -> None:
        self.pass_on()
        if self._process:
            self._process.close()
        self._process = None

    def _start(
        self, command: Sequence[str], home: os.PathLike[str] | None, variables: Mapping[str, str]
    ) -> Fault | None:
        self.close()
        try:
            self._process = Process(command, os.fspath(home) if home else None, PYTHON | dict(variables))
        except OSError as error:
            return Fault("raised", as_text(f"Cannot run {command[0]}: {error.strerror}."))
        return None

    @property
    def _is_running(self) -> bool:
        return self._process is not None and self._process.close.alive

    def _exchange(self, line: bytes, seconds: float, late: Fault, is_first: bool = False) -> bytes | Fault:
        """A first line's time counts from when it is read. A process that gives no answer is ended."""
        assert self._process
        answer, fault = None, SLOW_TO_LOAD
        try:
            self._process.send(line)
            if is_first:
                self._process.wait_until_read(LOAD_SECONDS)
            fault, began = late, time.monotonic()
            answer = self._process.receive(seconds)
            self._waited = time.monotonic() - began
        except TimeoutError:
            self.own_seconds += seconds * (fault != SLOW_TO_LOAD)
        except Ended as ending:
            fault = Fault("raised", f"Its process ended {ending}.")
        finally:
            if answer is None:
                self._process.close()
        return fault if answer is None else answer


class ProgramSeat(Seat):
    """The program is told of each new game, and must forget the last one itself."""

    def __init__(self, log: BotLog, program: Program) -> None:
        super().__init__(log)
        self._program, self._has_moved = program, False
        self._opening: dict[str, object] = {}

    def begin(self, seed: int) -> Fault | None:
        self._opening = {"new_game": True, "seed": seed}
        if self._is_running:
            return None
        self._has_moved = False
        return self._start(self._program.command, self._program.home, ONE_THREAD)

    def move(self, state: State, seconds: float) -> int | Fault:
        line, self._opening = orjson.dumps({**state, **self._opening}), {}
        late = too_slow(seconds)
        if not self._has_moved:
            late = late._replace(cause=f"{late.cause} A program must end its line, and flush it.")
        answer = self._exchange(line, seconds, late, is_first=not self._has_moved)
        if isinstance(answer, Fault):
            return answer
        self._has_moved = True
        self.own_seconds += self._waited
        action = action_of(unquoted(answer.decode(errors="backslashreplace")), state["dir"])
        if not isinstance(action, Fault):
            return action
        assert self._process
        self._process.close()  # its next line may be this state's move
        return action._replace(cause=f"{action.cause} A program prints all else to standard error.")


class PythonSeat(Seat):
    """Each game has a fork of the loaded bot, so that not even its module's globals reach the next."""

    def __init__(self, log: BotLog, code: Code | Pickled, variables: Mapping[str, str] = ONE_THREAD) -> None:
        super().__init__(log)
        self._code, self._variables = code, variables
        self.kind: bot_host.Kind | None = None
        self.is_watched = False  # for the files that it opens
        self._forks = 0
        self._kept: tuple[int, int] | None = None  # the seed and step at which its first fork waits

    def load(self) -> Fault | None:
        if self._is_running:
            return None
        code, self._forks, self._kept = self._code, 0, None
        fault = self._start([sys.executable, "-P", "-c", HOST], code.home, self._variables)
        fault = fault or (self.call("watch") if self.is_watched else None)
        if isinstance(code, Pickled):
            loaded = fault or self.call("unpickle", base64.b64encode(code.content).decode(), sys.path)
        else:
            loaded = fault or self.call("load", code.source, code.attribute, code.home is not None)
        if isinstance(loaded, str):
            self.kind = loaded  # type: ignore[assignment]
            self.pass_on()
            return None
        self.close()
        if loaded is None and isinstance(code, Code):
            raise MissingData("checkpoint_missing", f"There is no module {code.source}.")
        return loaded

    def begin(self, seed: int) -> Fault | None:
        self._kept = None
        if self.kind == "forks":
            self._end_forks(but=0)
        else:
            self.close()
        return self.load() or self._fork() or self.call("begin", seed)

    def resume(self, seed: int, past: Iterable[State], step: int, seconds: float) -> Fault | None:
        """The bot as it is there is kept, and a fork of that plays on."""
        self._end_forks(but=1)
        if not (self._is_running and self._kept == (seed, step)):
            fault = super().resume(seed, past, step, seconds)
            if fault:
                return fault
            self._kept = (seed, step) if self.kind == "forks" else None
        return self._fork()

    def move(self, state: State, seconds: float) -> int | Fault:
        return self.ask(orjson.dumps(["move", state, float(seconds)]), seconds)

    def ask(self, request: bytes, seconds: float) -> Any:
        """For one move or many, on its own time."""
        answer, took = self._reply(request, seconds, too_slow(seconds))
        self.own_seconds += took
        return answer

    def call(self, method: str, *arguments: object) -> Any:
        """What that method of its `Host` returns."""
        return self._reply(json.dumps([method, *arguments]).encode(), LOAD_SECONDS, SLOW_TO_LOAD)[0]

    def _reply(self, request: bytes, seconds: float, late: Fault) -> tuple[Any, float]:
        if not self._is_running:
            return Fault("raised", "Its process has ended."), 0
        line = self._exchange(request, seconds + GRACE_SECONDS, late)
        if isinstance(line, Fault):
            return line, 0
        is_fault, answer, took = json.loads(line)
        return Fault(answer[0], as_text(answer[1])) if is_fault else answer, took

    def _fork(self) -> Fault | None:
        if self.kind != "forks":
            return None
        fault = self.call("fork")
        self._forks += fault is None
        return fault

    def _end_forks(self, but: int) -> None:
        while self._forks > but:
            self._forks -= 1
            self.call("end")


def seat_for(log: BotLog, code: Code | Pickled | Program) -> Seat:
    return ProgramSeat(log, code) if isinstance(code, Program) else PythonSeat(log, code)
