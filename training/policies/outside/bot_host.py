"""Runs a Python bot, and judges each of its answers. As a program, it is the bot's own process."""

import inspect
import json
import os
import random
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module, util
from importlib.machinery import ModuleSpec
from operator import attrgetter
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from stages.storage.paths import PROJECT_ROOT
from training.policies.outside.user_code import OUR_PACKAGES, describe, import_file, is_installed, own_modules

Act = Callable[[list[dict[str, Any]]], Any]
MOVES = ("L", "S", "R")  # not from the game's terms, since importing those would treble the time to start
LINK = 3


class Fault(NamedTuple):
    ending: Literal["raised", "bad_move", "too_slow"]
    cause: str


class Code(NamedTuple):
    """Where a bot is."""

    source: str  # a .py file, or a module
    attribute: str
    home: str | None  # the folder or the bundle that holds its own modules. An installed bot has none


class _Overrun(BaseException):
    """Not an `Exception`, so that a bot's own handler lets it through."""


def too_slow(seconds: float) -> Fault:
    return Fault("too_slow", f"It took over {seconds:g} s for a move.")


def raised(error: BaseException) -> Fault:
    return Fault("raised", f"It raised {describe(error)}.")


def act_of(bot: Any) -> Act:
    bot = bot() if inspect.isclass(bot) else bot
    act = getattr(bot, "act", bot)
    if not callable(act):
        raise TypeError(f"a bot is a function or has `act`, and this is a {type(bot).__name__}")
    return act


def seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


def ask(act: Act, states: list[dict[str, Any]], seed: int, seconds: float) -> list[int] | Fault:
    seed_generators(seed)
    began, count = time.monotonic(), len(states)
    try:
        answer = act(states)
    except (Exception, SystemExit) as error:
        return raised(error)
    if time.monotonic() - began > seconds:
        return too_slow(seconds)
    with suppress(TypeError, ValueError):
        moves = [] if isinstance(answer, str | dict) else [MOVES.index(move) for move in answer]
        if len(moves) == count:
            return moves
    wanted = f'a list of {count} of "L", "S" and "R"'
    return Fault("bad_move", f"It returned {' '.join(repr(answer).split()):.60}, and not {wanted}.")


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


class Host:
    """Each method answers one kind of request."""

    def load(self, source: str, attribute: str, home: str | None) -> Fault | bool:
        """False if there is no such module."""
        _show_only_its_own_modules(home)
        _seed_new_generators()
        sys.argv = [source]
        sys.dont_write_bytecode = True  # the cache misses an edit that keeps a file's size and its second
        try:
            module = import_file(Path(source)) if source.lower().endswith(".py") else import_module(source)
        except ModuleNotFoundError as error:
            return False if f"{source}.".startswith(f"{error.name}.") else raised(error)
        try:
            bot = attrgetter(attribute)(module)
        except AttributeError:
            return Fault("raised", f"It has no {attribute!r}.")
        self._act = act_of(bot)
        return True

    def move(self, states: list[dict[str, Any]], seed: int, seconds: float) -> list[int] | Fault:
        if hasattr(sys.modules.get("torch"), "default_generator"):
            sys.modules["torch"].default_generator.manual_seed(seed)
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            try:
                return ask(self._act, states, seed, seconds)
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
        except _Overrun:
            return too_slow(seconds)

    def modules(self) -> dict[str, str]:
        return own_modules()


def _interrupt(number: int, frame: object) -> None:
    raise _Overrun


def main() -> None:
    """Each line of JSON names a method of `Host`, and gives its arguments."""
    signal.signal(signal.SIGALRM, _interrupt)
    os.set_inheritable(LINK, False)
    host = Host()
    with suppress(OSError), os.fdopen(LINK, "rb") as requests, os.fdopen(os.dup(LINK), "wb") as answers:
        for line in requests:
            method, *arguments = json.loads(line)
            try:
                answer = getattr(host, method)(*arguments)
            except BaseException as error:
                answer = raised(error)
            reply = {"fault" if isinstance(answer, Fault) else "answer": answer}
            answers.write(json.dumps(reply).encode() + b"\n")
            answers.flush()
