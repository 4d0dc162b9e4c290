"""A Python bot as a player. One that is named runs in a process of its own, where it can be timed."""

import json
import random
import sys
import tempfile
import zlib
from abc import abstractmethod
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision
from stages.errors import BadParameter, MissingData
from stages.storage.paths import PROJECT_ROOT
from stages.terms import DEFAULT_SIZES, as_text
from training.policies.outside import bot_host
from training.policies.outside.base import OutsidePolicy
from training.policies.outside.bot_host import Code, Fault
from training.policies.outside.bundles import bundle_of, code_in
from training.policies.outside.process import Ended, Process

States = list[dict[str, Any]]
PATIENT_SECONDS = 60  # to load
GRACE_SECONDS = 2  # after its own alarm, before its process is killed
HOPELESS = 10  # a bot that overruns this often before its first move is not asked again
PROGRAM = (
    f"import sys; sys.path.insert(0, {str(PROJECT_ROOT)!r}); from {bot_host.__name__} import main; main()"
)
# The order of a set then repeats, and no character that it prints can fail.
VARIABLES = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:backslashreplace"}


class Bot(OutsidePolicy):
    _at_once, _overruns, _has_moved = 1024, 0, False

    @abstractmethod
    def _ask(self, states: States, seed: int) -> list[int] | Fault: ...

    def attempt(self, boards: Boards) -> Decision:
        answers: list[int | Fault] = []
        while len(answers) < len(boards):
            answers += self._answers(boards.part(slice(len(answers), len(answers) + self._at_once)))
        moves = [self.forfeit(*answer) if isinstance(answer, Fault) else answer for answer in answers]
        return np.array(moves, np.int64), None

    def _answers(self, boards: Boards) -> list[int | Fault]:
        """After a fault, each game is asked about alone, so that only those at fault are lost."""
        count = len(boards)
        if self._overruns >= HOPELESS and not self._has_moved:
            return [bot_host.too_slow(self.move_seconds)] * count
        answer = self._ask([boards.state(game) for game in range(count)], _seed_of(boards))
        if not isinstance(answer, Fault):
            self._has_moved = True
            return list(answer)
        self._overruns += answer.ending == "too_slow"
        if count == 1:
            return [answer]
        alone = [self._answers(boards.part(slice(game, game + 1)))[0] for game in range(count)]
        if any(isinstance(own, Fault) for own in alone):
            return alone
        if answer.ending != "too_slow":
            return [answer] * count
        self._at_once = max(1, count // 4)  # no one move was too slow: there were too many
        return alone


def _seed_of(boards: Boards) -> int:
    """From the games' own generators and positions, so that it repeats when they do."""
    fields = ("random", "steps", "head", "tail", "food")
    return zlib.crc32(b"".join(boards.games[name].tobytes() for name in fields))


class BotObject(Bot):
    """A function or object of the calling program. Its time is judged when it returns."""

    def __init__(self, name: str, bot: object) -> None:
        super().__init__(name)
        self._act = bot_host.act_of(bot)

    def _ask(self, states: States, seed: int) -> list[int] | Fault:
        pythons, numpys = random.getstate(), np.random.get_state(legacy=False)
        try:
            return bot_host.ask(self._act, states, seed, self.move_seconds)
        finally:  # the program's own random numbers go on as they were
            random.setstate(pythons)
            np.random.set_state(numpys)


class BotProcess(Bot):
    """The process starts when it is needed, and again after a kill."""

    def __init__(self, name: str, code: Code) -> None:
        super().__init__(name)
        self._code = code
        self._process: Process | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_process": None}

    def check_loads(self) -> None:
        with closing(self):  # until it plays, since a contest may have dozens
            fault = self._start()
        if fault:
            raise BadParameter("bot_failed", f"Cannot load {self.name}. {fault.cause}")

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process = None

    def bundle(self) -> bytes:
        """Its code as one file. The copy is tried too, since it has to work wherever the original goes."""
        boards = Boards.new(self.whole_game_rules(DEFAULT_SIZES[0]), [0])
        with closing(self):
            moved = self._start() is None and self.attempt(boards)[0][0] >= 0  # it may import only to move
            loaded = self._start() or self._call(PATIENT_SECONDS, "modules")
        if isinstance(loaded, Fault):
            raise BadParameter("bot_failed", f"Cannot load {self.name}. {loaded.cause}")
        content = bundle_of(self._code, loaded)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "bot.pyz")
            path.write_bytes(content)
            with closing(BotProcess(self.name, code_in(path))) as copy:
                answer = copy._answers(boards)[0] if moved else copy._start()
        if isinstance(answer, Fault):
            advice = "Only its code is copied, so it must open other files by their full paths."
            raise BadParameter("bot_failed", f"A copy of {self.name} does not work. {answer.cause} {advice}")
        return content

    def _start(self) -> Fault | None:
        if self._process:
            return None
        self._process = Process(self.name, [sys.executable, "-P", "-u", "-c", PROGRAM], VARIABLES)
        loaded = self._call(PATIENT_SECONDS, "load", *self._code)
        if loaded is True:
            return None
        self.close()
        if loaded is False:
            raise MissingData("checkpoint_missing", f"There is no module {self._code.source}.")
        is_slow = loaded.ending == "too_slow"
        return loaded._replace(cause=f"It took over {PATIENT_SECONDS} s to load.") if is_slow else loaded

    def _ask(self, states: States, seed: int) -> list[int] | Fault:
        return self._start() or self._call(self.move_seconds, "move", states, seed, self.move_seconds)

    def _call(self, seconds: float, method: str, *arguments: object) -> Any:
        """What that method of its `Host` returns."""
        assert self._process
        request, reply = json.dumps([method, *arguments]).encode(), None
        try:
            reply = json.loads(self._process.exchange(request, seconds + GRACE_SECONDS))
        except TimeoutError:
            return bot_host.too_slow(seconds)
        except Ended as ending:
            return Fault("raised", f"Its process ended {ending}.")
        finally:
            if reply is None:
                self.close()
        return reply["answer"] if "answer" in reply else Fault(reply["fault"][0], as_text(reply["fault"][1]))
