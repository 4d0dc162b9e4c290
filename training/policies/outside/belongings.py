"""Which files a pin keeps of a bot. Pins are shared, so a folder is kept whole only if it was named."""

import ast
import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import resolve_name
from pathlib import Path

from stages.storage import files
from stages.storage.paths import data_root
from training.policies.outside.user_code import is_installed

WORD = re.compile(r"[\w./%-]+")
NUMBER = re.compile(r"\$?\{[^{}\s]*\}|%\d*[ds]")  # as a format string leaves room for the board's size
SCANNED_BYTES = 2**23
COMPILED = (".c", ".cc", ".cpp", ".h", ".hpp", ".go", ".rs")  # a program names its sources, but needs none


def whole_folder(home: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(home):
        subfolders[:] = sorted(name for name in subfolders if not _is_left_out(Path(folder, name)))
        yield from (file for file in map(Path(folder).joinpath, sorted(names)) if _may_keep(file, home))


def _is_left_out(folder: Path) -> bool:
    """Hidden ones, caches, virtual environments, Snake Lab itself, and any data folder."""
    holds_data = os.path.isdir(folder / "stages") and os.path.isfile(folder / "index.json")  # noqa: PTH112, PTH113
    is_environment = os.path.isfile(folder / "pyvenv.cfg")  # noqa: PTH113 (never raises)
    is_ours = holds_data or folder == data_root().resolve() or is_installed(folder)
    return folder.name.startswith(".") or folder.name == "__pycache__" or is_environment or is_ours


def _may_keep(file: Path, home: Path) -> bool:
    """A link is judged by where it leads, too."""
    if not os.path.isfile(file):  # noqa: PTH113 (never raises)
        return False
    for path in {file, file.resolve()}:
        if not path.is_relative_to(home) or path.name.startswith("."):
            return False
        if any(_is_left_out(home / folder) for folder in path.relative_to(home).parents[:-1]):
            return False
    return True


def used_files(home: Path, code: Iterable[Path], opened: Iterable[Path], size: int) -> set[Path]:
    """Its `code`, all that this imports or names, and what it `opened` in a game on a board of `size`."""
    found = {*opened, *(other for file in opened for other in _for_other_boards(file, size))}
    pending = [file for file in code if _may_keep(file, home)]
    scanned = set(pending)
    while pending:
        source = pending.pop()
        named = {Path(os.path.normpath(file)) for file in _named_in(source, home)}
        is_python = source.suffix.lower() == ".py"
        imported = set(_imported_by(source, home)) if is_python else set()
        like_it = {file for file in named if file.suffix == source.suffix or file.suffix == ".py"}
        more = {file for file in (imported if is_python else like_it) - scanned if _may_keep(file, home)}
        found |= {file for file in named if not (is_python and file.suffix == ".py")}
        scanned |= more
        pending += more
    return scanned | {file for file in map(Path, map(os.path.normpath, found)) if _may_keep(file, home)}


def _for_other_boards(file: Path, size: int) -> Iterator[Path]:
    """`cycle6.json` beside `cycle10.json`."""
    pattern = re.sub(rf"(?<!\d){size}(?!\d)", "[0-9]*", glob.escape(file.name))
    return file.parent.glob(pattern) if file.suffix != ".py" else iter(())


def _named_in(source: Path, home: Path) -> Iterator[Path]:
    """The files whose names stand in it, be it text or a compiled program."""
    text = files.read_bytes(source)[:SCANNED_BYTES].decode(errors="replace")
    words = {*WORD.findall(text), *WORD.findall(NUMBER.sub("%d", text))}
    folders = {home, source.parent, *(path for path in files.children(home) if path.name in words)}
    names = {word for word in words if "." in word and word[0] != "/" and len(word) < 256}
    names = {name for name in names if not name.endswith(COMPILED)}
    names |= {name + source.suffix for name in names if name.startswith("./")}  # as JavaScript imports
    for folder in filter(os.path.isdir, folders):
        for name in names:
            yield from (folder / found for found in glob.iglob(NUMBER.sub("[0-9]*", name), root_dir=folder))  # noqa: PTH207


def _imported_by(source: Path, home: Path) -> Iterator[Path]:
    """Whatever its import statements could mean, with the packages on the way."""
    package, names = ".".join(source.relative_to(home).parts[:-1]), []
    with suppress(SyntaxError, ValueError):  # it is copied as it is, and fails as it would have
        for node in ast.walk(ast.parse(files.read_bytes(source))):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):
                    origin = resolve_name("." * node.level + (node.module or ""), package)
                    names += [f"{origin}.{alias.name}" for alias in node.names]
    for parts in (dotted.split(".") for dotted in names):
        for stem in (home.joinpath(*parts[:depth]) for depth in range(1, len(parts) + 1)):
            yield from (stem / "__init__.py", stem.with_suffix(".py"))
