"""A Python bot as a player. One that is named runs in a process of its own, where it can be timed."""

import multiprocessing
import subprocess
import sys
import tempfile
import weakref
from abc import abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision
from rollouts.game.terms import RAISED, TOO_SLOW
from stages.errors import BadParameter
from stages.storage.paths import PROJECT_ROOT
from stages.terms import DEFAULT_SIZES
from training.policies.outside import bot_host
from training.policies.outside.base import OutsidePolicy
from training.policies.outside.bot_host import Fault

States = list[dict[str, Any]]
PATIENT_SECONDS = 60  # to load
GRACE_SECONDS = 2  # after its own alarm, before its process is killed
HOPELESS = 10  # a bot that overruns this often before its first move is not asked again
PROGRAM = f"import sys; sys.path.append({str(PROJECT_ROOT)!r}); from {bot_host.__name__} import main; main()"


class Bot(OutsidePolicy):
    _at_once, _overruns, _has_moved = 1024, 0, False

    @abstractmethod
    def _ask(self, states: States) -> list[int] | Fault: ...

    def attempt(self, boards: Boards) -> Decision:
        answers: list[int | Fault] = []
        while len(answers) < len(boards):
            answers += self._answers(
                boards, range(len(answers), min(len(answers) + self._at_once, len(boards)))
            )
        return np.array(
            [self.forfeit(*it) if isinstance(it, Fault) else it for it in answers], np.int64
        ), None

    def _answers(self, boards: Boards, games: range) -> list[int | Fault]:
        """After a fault, each game is asked about alone, so that only those at fault are lost."""
        if self._overruns >= HOPELESS and not self._has_moved:
            return [bot_host.too_slow(self.move_seconds)] * len(games)
        if not isinstance(answer := self._ask([boards.state(game) for game in games]), Fault):
            self._has_moved = True
            return list(answer)
        self._overruns += answer.ending == TOO_SLOW
        if len(games) == 1:
            return [answer]
        alone = [self._answers(boards, range(game, game + 1))[0] for game in games]
        if any(isinstance(one, Fault) for one in alone):
            return alone
        if answer.ending != TOO_SLOW:
            return [answer] * len(games)
        self._at_once = max(1, len(games) // 4)  # no one move was too slow: there were too many
        return alone


class BotObject(Bot):
    """A function or object of the calling program. Its time is judged when it returns."""

    def __init__(self, name: str, bot: object) -> None:
        super().__init__(name)
        self._act = bot_host.act_of(bot)

    def _ask(self, states: States) -> list[int] | Fault:
        return bot_host.ask(self._act, states, self.move_seconds)


class BotProcess(Bot):
    """The process starts when it is needed, and again after a kill."""

    def __init__(self, name: str, source: str, attribute: str = "", *, is_bundle: bool = False) -> None:
        super().__init__(name)
        self._where = source, attribute, is_bundle
        self._link: Any = None
        self._cannot_load: Fault | None = None
        self._end = lambda: None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_link": None, "_end": type(None)}

    def start(self) -> Fault | None:
        """A bot that is not there is refused. One that fails as it loads has a fault, at every move."""
        if self._link is None and self._cannot_load is None:
            self._link, theirs = multiprocessing.Pipe()
            command = [sys.executable, "-P", "-c", PROGRAM, str(theirs.fileno())]
            with theirs:
                process = subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=2, pass_fds=[theirs.fileno()]
                )
            self._end = weakref.finalize(self, _kill, process, self._link)
            loaded = self._exchange((list(filter(None, sys.path)), *self._where), PATIENT_SECONDS)
            if loaded is not None:
                self.close()
            if isinstance(loaded, str):
                raise BadParameter("bad_policy", f"Cannot load {self.name}. {loaded}")
            self._cannot_load = loaded
        return self._cannot_load

    def close(self) -> None:
        self._end()
        self._link = None

    def bundle(self) -> bytes:
        """Its code as one file. The copy is tried too, since it has to work wherever the original goes."""
        boards = Boards.new(self.whole_game_rules(DEFAULT_SIZES[0]), [0])
        if fault := self.start():
            raise BadParameter("bot_failed", f"Cannot load {self.name}. {fault.cause}")
        moved = self.attempt(boards)[0][0] >= 0  # what it imports only to move is copied too
        self.start()
        if isinstance(content := self._exchange(None, PATIENT_SECONDS), Fault):
            raise BadParameter("bot_failed", f"Cannot copy {self.name}. {content.cause}")
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "bot.pyz")).write_bytes(content)
            copy = BotProcess(self.name, str(path), is_bundle=True)
            answer = copy.start() or (copy._ask([boards.state(0)]) if moved else None)
            copy.close()
        if isinstance(answer, Fault):
            advice = "Only its code is copied, so it must open other files by their full paths."
            raise BadParameter("bot_failed", f"A copy of {self.name} does not work. {answer.cause} {advice}")
        return bytes(content)

    def _ask(self, states: States) -> list[int] | Fault:
        return self.start() or self._exchange((states, self.move_seconds), self.move_seconds)

    def _exchange(self, request: object, seconds: float) -> Any:
        fault = Fault(RAISED, "Its process ended.")
        with suppress(EOFError, OSError):
            self._link.send(request)
            if self._link.poll(seconds + GRACE_SECONDS):
                return self._link.recv()
            fault = bot_host.too_slow(seconds)
        self.close()
        return fault


def _kill(process: subprocess.Popen[bytes], link: Any) -> None:
    process.kill()
    process.wait()
    link.close()
