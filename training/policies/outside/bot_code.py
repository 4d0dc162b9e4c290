"""Where a bot is: in a Python file or module, behind a command, or in a folder. Finding one runs nothing."""

import os
import shlex
import shutil
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from typing import NamedTuple

from stages.errors import BadParameter, MissingData
from stages.storage import files
from training.policies.outside.user_code import is_installed

PROGRAM = "cmd:"
COMMAND_FILE = "cmd.txt"
ENTRY_POINTS = (COMMAND_FILE, "bot.py", "main.py")


class Code(NamedTuple):
    source: str  # a .py file in its home, or a module
    attribute: str  # empty for one of the usual names
    home: os.PathLike[str] | None  # the folder that it runs in. An installed bot has none
    owns_home: bool = False  # the folder itself was named, so all in it is the bot's


class Program(NamedTuple):
    command: list[str]
    home: os.PathLike[str]
    owns_home: bool = False


class Pickled(NamedTuple):
    """A function, class or object of the calling program."""

    content: bytes
    home: None = None


def code_at(source: str, attribute: str) -> Code:
    """A module is looked for in the working folder, and then wherever this program would find it."""
    if source.lower().endswith(".py"):
        path = Path(source).resolve()
        return Code(path.name, attribute, path.parent)
    folders = (Path(folder).resolve() for folder in ("", *sys.path))
    package = source.split(".")[0]
    home = next((folder for folder in folders if PathFinder.find_spec(package, [str(folder)])), None)
    return Code(source, attribute, home if home and not is_installed(home) else None)


def program_at(line: str) -> Program:
    """Its home is the folder of the program, or of the first file that an installed one is given."""
    program, *arguments = (os.path.expanduser(word) for word in _words(line))  # noqa: PTH111 (never raises)
    if not shutil.which(program):
        hint = f" A file here is written ./{program}." if "/" not in program and _is_file(program) else ""
        raise MissingData("checkpoint_missing", f"There is no program {program!r:.80} that can be run.{hint}")
    is_own = "/" in program and not _is_installed_program(Path(program).absolute())
    own = next(filter(_is_file, [program] if is_own else arguments), None)
    home = Path(own).resolve().parent if own else Path.cwd()
    if is_own:
        program = f"./{Path(program).resolve().name}"
    elif "/" in program:
        program = str(Path(program).absolute())
    return Program([program, *(_seen_from(home, word) for word in arguments)], home)


def _words(line: str) -> list[str]:
    try:
        words = shlex.split(line.strip().removeprefix(PROGRAM))
    except ValueError as error:
        raise BadParameter("bad_policy", f"Cannot read the command {line!r:.80}: {error}.") from None
    if not words or "\0" in line:
        raise BadParameter(
            "bad_policy", f"{line!r:.80} names no program. One is written as `cmd:node bot.js`."
        )
    return words


def _is_file(word: str | Path) -> bool:
    return os.path.isfile(word)  # noqa: PTH113 (never raises)


def _is_installed_program(path: Path) -> bool:
    on_the_path = str(path.parent) in os.get_exec_path()
    is_python = path.resolve() == Path(sys.executable).resolve()
    return on_the_path or _is_file(path.parent.parent / "pyvenv.cfg") or is_python


def _seen_from(home: Path, word: str) -> str:
    """An argument that names a file still does so from the bot's folder, and from a copy of that."""
    if not _is_file(word):
        return word
    path = Path(word).resolve()
    return str(path.relative_to(home) if path.is_relative_to(home) else path)


def entry_point(folder: Path) -> Path | None:
    return next((folder / name for name in ENTRY_POINTS if _is_file(folder / name)), None)


def owner_of(entry: Path) -> Code | Program:
    """The bot that has the whole folder of `entry`, which is a .py file or holds a command."""
    home = entry.parent.resolve()
    if entry.name != COMMAND_FILE:
        return Code(entry.name, "", home, owns_home=True)
    try:
        line = files.read_bytes(entry).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadParameter("bad_policy", f"Cannot read {entry}: save it as UTF-8.") from None
    if len(line.strip().splitlines()) > 1:
        raise BadParameter("bad_policy", f"{entry} must hold one line, such as `node bot.js`.")
    return Program(_words(line), home, owns_home=True)
