"""Loads users' plug-ins: those named in `SNAKE_PLUGINS`, and those installed with an entry point."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache, partial
from importlib import import_module, metadata, util
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from stages.errors import BadParameter
from stages.terms import unquoted

GROUP = "snakelab.plugins"
_loaded: set[str] = set()


def load_plugins() -> None:
    for point in _entry_points():
        _load(point.value, partial(_enter, point))
    for source in filter(
        None, map(unquoted, re.split(f"[,;{os.pathsep}]", unquoted(os.getenv("SNAKE_PLUGINS", ""))))
    ):
        _load(source, partial(import_source, source))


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
            with redirect_stdout(sys.stderr):  # `--json` owns the standard output
                load()
        except Exception as error:
            _loaded.remove(source)
            cause = f"{type(error).__name__}: {error}"
            raise BadParameter("bad_plugin", f"The plug-in {source} failed to load: {cause}") from error


def import_source(source: str) -> ModuleType:
    """A file, which may import those beside it; or a module, which may be in the working folder."""
    is_file = source.lower().endswith(".py")
    path = Path(source).expanduser().resolve() if is_file else None
    sys.path.append(str(path.parent if path else Path.cwd()))
    if path is None:
        return import_module(source)
    # Under a name of ours, so that a file called `random.py` replaces nothing.
    loader = SourceFileLoader(name := "snakelab_user_" + re.sub(r"\W", "_", path.stem), str(path))
    spec = util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    sys.modules[name] = module = util.module_from_spec(spec)
    loader.exec_module(module)
    return module
