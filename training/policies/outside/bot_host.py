"""Runs a Python bot, and judges each of its answers. As a program, it is the bot's own process."""

import inspect
import io
import os
import signal
import sys
import sysconfig
import threading
import time
import traceback
import zipfile
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from importlib import import_module
from multiprocessing.connection import Connection
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from rollouts.game.terms import ACTIONS, BAD_MOVE, PRINTED, RAISED, TOO_SLOW
from stages.storage.paths import PROJECT_ROOT
from training.plugins import import_source

Act = Callable[[list[dict[str, Any]]], Any]
ENTRY, KEPT_AS = "entry.txt", "snakelab_bot"  # in a bundle: where `act` is, and the name of a bot's own file
OURS = tuple(PROJECT_ROOT / package for package in ("rollouts", "snakeproj", "stages", "training"))


class Fault(NamedTuple):
    ending: int
    cause: str


class _Overrun(BaseException):
    """Not an `Exception`, so that a bot's own handler lets it through."""


def too_slow(seconds: float) -> Fault:
    return Fault(TOO_SLOW, f"It took over {seconds:g} s for a move.")


def raised(error: BaseException) -> Fault:
    frames = traceback.extract_tb(error.__traceback__)
    own = [it for it in frames if it.filename != __file__ and not it.filename.startswith("<")]
    where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return Fault(RAISED, f"It raised {type(error).__name__}: {' '.join(str(error).split())[:200]}{where}.")


def act_of(bot: Any) -> Act:
    bot = bot() if inspect.isclass(bot) else bot
    if not callable(act := getattr(bot, "act", bot)):
        raise TypeError(f"a bot is a function or has `act`, and this is a {type(bot).__name__}")
    return act


def ask(act: Act, states: list[dict[str, Any]], seconds: float) -> list[int] | Fault:
    began, count = time.monotonic(), len(states)
    try:
        with redirect_stdout(io.StringIO()) as printed:
            answer = act(states)
    except _Overrun:
        return too_slow(seconds)
    except (Exception, SystemExit) as error:
        return raised(error)
    if time.monotonic() - began > seconds:
        return too_slow(seconds)
    if text := printed.getvalue():
        return Fault(PRINTED, f"It printed {text!r:.60}. A bot may write only to the standard error.")
    with suppress(TypeError, ValueError):
        if not isinstance(answer, str | dict) and len(moves := [ACTIONS.index(it) for it in answer]) == count:
            return moves
    wanted = f'a list of {count} of "L", "S" and "R"'
    return Fault(BAD_MOVE, f"It returned {' '.join(repr(answer).split()):.60}, and not {wanted}.")


class Host:
    """`source` is a .py file, a module, or a bundle that `bundle` made."""

    def __init__(self, source: str, attribute: str, is_bundle: bool) -> None:
        if is_bundle:
            sys.path.append(source)
            source, _, attribute = zipfile.Path(source, ENTRY).read_text(encoding="utf-8").partition(":")
        self._is_file, self._attribute = source.lower().endswith(".py"), attribute
        self._module = import_module(source) if is_bundle else import_source(source)

    def find(self) -> Act | str:
        try:
            bot = attrgetter(self._attribute)(self._module)
        except AttributeError:
            return f"It has no {self._attribute!r}."
        return act_of(bot)

    def bundle(self) -> bytes:
        """The bot's file, and the modules that it has imported from anywhere but an installation."""
        installed = [Path(sysconfig.get_path(it)).resolve() for it in ("stdlib", "purelib", "platlib")]
        content, own_name = io.BytesIO(), KEPT_AS if self._is_file else self._module.__name__
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(ENTRY, f"{own_name}:{self._attribute}")
            for name, module in list(sys.modules.items()):
                file, place = Path(vars(module).get("__file__") or ""), name.replace(".", "/")
                if module is self._module and self._is_file:
                    archive.writestr(f"{KEPT_AS}.py", file.read_bytes())
                elif name in _BEFORE or any(map(file.resolve().is_relative_to, (*installed, *OURS))):
                    continue
                elif file.suffix == ".py" and file.is_file():
                    archive.writestr(
                        f"{place}/__init__.py" if file.stem == "__init__" else f"{place}.py",
                        file.read_bytes(),
                    )
                elif "__path__" in vars(module) and not file.name:  # a folder with no `__init__.py`
                    archive.mkdir(place)
        return content.getvalue()


_BEFORE = frozenset(sys.modules)


def _interrupt(number: int, frame: object) -> None:
    raise _Overrun


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def serve(link: Connection) -> None:
    """Its first answer is None, why the bot was not found, or the fault of its loading."""
    sys.path[:], *where = link.recv()
    try:
        act = (host := Host(*where)).find()
    except (Exception, SystemExit) as error:
        is_absent = isinstance(error, ModuleNotFoundError) and f"{where[0]}.".startswith(f"{error.name}.")
        return link.send(f"There is no module {where[0]}." if is_absent else raised(error))
    link.send(act if isinstance(act, str) else None)
    while not isinstance(act, str):
        if (request := link.recv()) is None:
            link.send(host.bundle())
            continue
        answer: list[int] | Fault = too_slow(request[1])
        with suppress(_Overrun):
            signal.setitimer(signal.ITIMER_REAL, request[1])
            answer = ask(act, *request)
            signal.setitimer(signal.ITIMER_REAL, 0)
        link.send(answer)
    return None


def main() -> None:
    signal.signal(signal.SIGALRM, _interrupt)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the command, which then ends this
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    with suppress(EOFError, OSError):
        serve(Connection(int(sys.argv[1])))
