"""What bots, plug-ins and models share: how their code is imported, and how its words are shown."""

import re
import site
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from importlib import util
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, TextIO, cast

from stages.storage.paths import PROJECT_ROOT
from stages.terms import as_text

OUR_PACKAGES = ("rollouts", "snakeproj", "stages", "training")


@cache
def _installation() -> list[Path]:
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return [Path(folder).resolve() for folder in libraries]


def is_ours(path: str | Path) -> bool:
    return any(Path(path).resolve().is_relative_to(PROJECT_ROOT / name) for name in OUR_PACKAGES)


def is_installed(path: str | Path) -> bool:
    """Whether it is part of Python, of a library or of Snake Lab, and so not the user's own."""
    return is_ours(path) or any(map(Path(path).resolve().is_relative_to, _installation()))


def own_modules(but: Iterable[str] = ()) -> dict[str, str]:
    """The file of each loaded module that is the user's own."""
    loaded = {
        name: getattr(sys.modules[name], "__dict__", {}).get("__file__") for name in {*sys.modules} - {*but}
    }
    return {
        name: file
        for name, file in loaded.items()
        if file and Path(file).is_file() and not is_installed(file)
    }


def import_file(path: Path) -> ModuleType:
    """Under a name of ours, so that a file called `random.py` replaces nothing."""
    name = "snakelab_user_" + re.sub(r"\W", "_", path.stem)
    loader = SourceFileLoader(name, str(path))
    spec = util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    sys.modules[name] = module = util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def describe(error: BaseException) -> str:
    """In one line, with the place in the user's own code, or else in their library's."""
    report = traceback.TracebackException.from_exception(error, lookup_lines=False)
    frames = [frame for frame in report.stack if frame.filename[:1] != "<" and not is_ours(frame.filename)]
    own = [frame for frame in frames if not is_installed(frame.filename)]
    libraries = [frame for frame in frames if "importlib" not in frame.filename]
    places = [(frame.filename, frame.lineno) for frame in own or libraries]
    text = str(report)
    if isinstance(error, SyntaxError) and error.filename and error.filename[:1] != "<":
        text, places = str(error.msg), [(error.filename, error.lineno)]
    where = f" ({Path(places[-1][0]).name}, line {places[-1][1]})" if places else ""
    return as_text(f"{type(error).__name__}: {' '.join(text.split())[:300]}".removesuffix(": ") + where)


class TextOnly:
    """A stream through which nothing can steer the terminal."""

    def __init__(self, stream: TextIO) -> None:
        self.unfiltered = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unfiltered, name)

    def write(self, text: str) -> int:
        self.unfiltered.write(as_text(text))
        return len(text)


@contextmanager
def printing_as_text() -> Iterator[None]:
    """Whatever is printed goes to standard error, since standard output is for a command's result."""
    stream = cast(TextIO, sys.stderr if isinstance(sys.stderr, TextOnly) else TextOnly(sys.stderr))
    with redirect_stdout(stream), redirect_stderr(stream):
        yield
