"""Loads users' plug-ins: those named in `SNAKE_PLUGINS`, and those installed with an entry point."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module, metadata
from pathlib import Path

from stages.errors import BadParameter
from stages.terms import unquoted
from training.policies.outside.user_code import describe, import_file, printing_as_text

GROUP = "snakelab.plugins"
_loaded: set[str] = set()


def load_plugins() -> None:
    for point in _entry_points():
        _load(point.value, partial(_enter, point))
    sources = re.split(f"[,;{os.pathsep}]", unquoted(os.getenv("SNAKE_PLUGINS", "")))
    for source in filter(None, map(unquoted, sources)):
        _load(source, partial(_import, source))


@cache
def _entry_points() -> metadata.EntryPoints:
    return metadata.entry_points(group=GROUP)


def _enter(point: metadata.EntryPoint) -> None:
    """It names a module, which registers as it is imported, or a function that does."""
    if callable(loaded := point.load()):
        loaded()


def _load(source: str, load: Callable[[], object]) -> None:
    if source not in _loaded:
        _loaded.add(source)  # first, since a plug-in may itself load a policy
        try:
            with printing_as_text(), _exits_raised():
                load()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            _loaded.remove(source)
            raise BadParameter(
                "bad_plugin", f"The plug-in {source} failed to load: {describe(error)}"
            ) from error


@contextmanager
def _exits_raised() -> Iterator[None]:
    """`os._exit(0)` would end the command as if it had succeeded. A forked process keeps the real one."""
    exit_at_once, pid = os._exit, os.getpid()
    os._exit = lambda status: sys.exit(status) if os.getpid() == pid else exit_at_once(status)
    try:
        yield
    finally:
        os._exit = exit_at_once


def _import(source: str) -> object:
    """A file, which may import those beside it; or a module, which may be in the working folder."""
    path = Path(source).expanduser().resolve() if source.lower().endswith(".py") else None
    sys.path.append(str(path.parent if path else Path.cwd()))
    return import_file(path) if path else import_module(source)
