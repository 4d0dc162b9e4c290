"""A Python bot's own process, which loads it, asks it for moves, and copies itself for each game."""

import base64
import gc
import json
import os
import pickle
import random
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module, util
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any, Literal, NoReturn

import numpy as np

from stages.storage.paths import PROJECT_ROOT
from training.policies.outside.answers import Fault, action_of, raised, too_slow
from training.policies.outside.bot_forms import act_of, ask, bot_in, move_of, plays_one_game, seed_generators
from training.policies.outside.process import descendants, kill_each
from training.policies.outside.user_code import OUR_PACKAGES, import_file, is_installed, own_modules

# A bot takes batches, or plays each game in a fork of this process, or needs a new process for each.
Kind = Literal["batches", "forks", "restarts"]
GAME_OVER = 211  # the status of a fork that was asked to end


class _Overrun(BaseException):
    """Not an `Exception`, so that a bot's own handler lets it through."""


class _OurPackagesOnly:
    """Finds modules in a clone's folder, where other people's bots and helpers lie too."""

    def find_spec(self, name: str, target: object = None) -> ModuleSpec | None:
        is_ours = name in OUR_PACKAGES
        return util.spec_from_file_location(name, PROJECT_ROOT / name / "__init__.py") if is_ours else None


def _show_only_its_own_modules(home: str | None) -> None:
    """They come before the libraries, as a script's do, and even before packages named as ours are."""
    for name in [name for name in sys.modules if name.partition(".")[0] in OUR_PACKAGES]:
        del sys.modules[name]
    for folder in sys.path:
        if folder != home and Path(folder, "snakeproj").is_dir() and not is_installed(folder):
            sys.path_importer_cache[folder] = _OurPackagesOnly()
    sys.path.append(sys.path.pop(0))  # ours, which the command line put first
    if home:
        sys.path.insert(0, home)


def _seed_new_generators() -> None:
    """`random.Random()` and NumPy's `default_rng()` draw their seeds from `random`, not from the system."""
    seed = random.Random.seed

    def seed_or_draw(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, random.getrandbits(128) if a is None else a, version)

    random.Random.seed = seed_or_draw  # type: ignore[method-assign]
    random.seed = random.seed.__self__.seed  # type: ignore[attr-defined]
    np.random.bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]
    seed_generators(0)


def _held() -> tuple[int, ...]:
    """Counts of what a fork would lose or share: threads, and open files and pipes."""
    listings = [Path(folder) for folder in ("/proc/self/task", "/dev/fd")]
    return threading.active_count(), *(len(list(path.iterdir())) for path in listings if path.is_dir())


def _timed(work: Callable[[], Any], seconds: float) -> Any:
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            return work()
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except _Overrun:
        return too_slow(seconds)


class Host:
    """Each public method answers one kind of request."""

    def __init__(self) -> None:
        self._opened: set[str] = set()
        self._held_at_first, self._loaded_at_first = _held(), set(sys.modules)
        _seed_new_generators()
        sys.dont_write_bytecode = True  # the cache misses an edit that keeps a file's size and its second

    def load(self, source: str, attribute: str, has_home: bool) -> Kind | Fault | None:
        """None if there is no such module. Its home is the working folder."""
        _show_only_its_own_modules(str(Path.cwd()) if has_home else None)
        sys.argv = [source]
        is_file = source.lower().endswith(".py")
        try:
            module = import_file(Path(source).absolute()) if is_file else import_module(source)
        except ModuleNotFoundError as error:
            return None if f"{source}.".startswith(f"{error.name}.") else raised(error)
        found = bot_in(module, attribute)
        return found if isinstance(found, Fault) else self._take(*found)

    def unpickle(self, content: str, folders: list[str]) -> Kind:
        sys.path[:0] = folders
        return self._take(pickle.loads(base64.b64decode(content)), "move")

    def _take(self, bot: object, name: str) -> Kind:
        if not plays_one_game(bot, name):
            self._act = act_of(bot)
            self._new_game = lambda: lambda state: self._act([state])[0]  # for a pin's trial
            return "batches"
        self._new_game = lambda: move_of(bot)
        gc.freeze()  # or a fork's collector would touch, and so copy, all that it has loaded
        return "forks" if _held() == self._held_at_first else "restarts"

    def act(self, states: list[dict[str, Any]], seed: int, seconds: float) -> list[int] | Fault:
        self._seed_torch(seed)
        return _timed(lambda: ask(self._act, states, seed, seconds), seconds)

    def begin(self, seed: int) -> None:
        self._seed_torch(seed)
        seed_generators(seed)
        self._move = self._new_game()

    def move(self, state: dict[str, Any], seconds: float) -> int | Fault:
        heading, began = state["dir"], time.monotonic()
        answer = _timed(lambda: self._move(state), seconds)
        return too_slow(seconds) if time.monotonic() - began >= seconds else action_of(answer, heading)

    def fork(self) -> None:
        """The copy answers this, and all requests up to its `end`, which this process answers."""
        generator, child = random.getstate(), os.fork()
        if not child:
            return random.setstate(generator)  # Python seeds it anew in a fork
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status < 0:
            with suppress(OSError):  # SIGKILL has no handler to reset
                signal.signal(-status, signal.SIG_DFL)
            signal.raise_signal(-status)
        return None if status == GAME_OVER else os._exit(status)

    def end(self) -> NoReturn:
        kill_each(descendants(os.getpid()))
        os._exit(GAME_OVER)

    def watch(self) -> None:
        """From now on, note each file that is opened to be read."""

        def note(event: str, details: tuple[Any, ...]) -> None:
            if event == "open" and not isinstance(details[0], int) and not details[2] & os.O_WRONLY:
                self._opened.add(str(Path(os.fsdecode(details[0])).absolute()))

        sys.addaudithook(note)

    def used(self) -> tuple[dict[str, str], list[str]]:
        opened = [file for file in sorted(self._opened) if not is_installed(file)]
        return own_modules(but=self._loaded_at_first), opened

    def _seed_torch(self, seed: int) -> None:
        if hasattr(sys.modules.get("torch"), "default_generator"):
            sys.modules["torch"].default_generator.manual_seed(seed)


def _interrupt(number: int, frame: object) -> None:
    raise _Overrun


def main() -> None:
    """Each line of JSON names a method of `Host`, and gives its arguments."""
    signal.signal(signal.SIGALRM, _interrupt)
    with suppress(OSError), os.fdopen(os.dup(0), "rb") as requests, os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)  # all that the bot prints goes to its log
        host = Host()
        for line in requests:
            method, *arguments = json.loads(line)
            began = time.monotonic()
            try:
                answer = getattr(host, method)(*arguments)
            except BaseException as error:
                answer = raised(error)
            reply = [isinstance(answer, Fault), answer, time.monotonic() - began]
            answers.write(json.dumps(reply).encode() + b"\n")
            answers.flush()
