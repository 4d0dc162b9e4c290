"""Who takes part in a comparison: named policies, and the submissions in a folder. No code is run here."""

import ast
import os
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from stages.errors import BadParameter, SnakeLabError
from stages.terms import as_text, folded
from training.policies.names import NamedPolicy, PolicyRow, find_policy, is_one_bot, of_entrant

if TYPE_CHECKING:
    from training.policies.policy import Policy

Source = TypeVar("Source")

CLUTTER = ("__pycache__", "__macosx", "__init__.py", "node_modules", "venv", "thumbs.db", "desktop.ini")
DOCUMENTS = ("readme", "license", "licence", "makefile")
DATA = (
    *(".md", ".rst", ".txt", ".log", ".html", ".lock", ".toml", ".yaml", ".yml", ".ini", ".cfg"),
    *(".json", ".jsonl", ".csv", ".tsv", ".xlsx", ".dat", ".npy", ".npz", ".pkl", ".pickle", ".db"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg"),
)
LONGEST_SOURCE = 1_000_000  # of those that are searched for imports


@dataclass(frozen=True)
class Entrant:
    known: PolicyRow
    load: Callable[[], "Policy"]
    submission: Path | None = None  # if it was found in a folder

    @classmethod
    def of(cls, named: NamedPolicy, name: str) -> "Entrant":
        known = named.known
        with suppress(SnakeLabError):  # loading it will say what is wrong
            known = named.summary()
        return cls(known.replace(name=name), named.load)

    @property
    def name(self) -> str:
        return self.known.name


def enter(sources: Sequence[Source], single: Callable[[Source], Entrant]) -> tuple[list[Entrant], list[Path]]:
    """The entrants, and what their folders hold besides. Any source but such a folder goes to `single`."""
    entrants, left_out = [], list[Path]()
    folders = [_as_folder(source, is_alone=len(sources) == 1) for source in sources]
    has_several = sum(map(bool, folders)) > 1
    for source, folder in zip(sources, folders, strict=True):
        if folder is None:
            entrants.append(single(source))
            continue
        submissions, others = _read_folder(folder)
        prefix = f"{folder}/" if has_several else ""
        entrants += [_submitted(path, prefix + name) for path, name in _names(submissions).items()]
        left_out += others
        if not submissions:
            raise BadParameter("bad_policy", f"The folder {folder} holds no entrant.")
    return entrants, left_out


def _as_folder(source: object, *, is_alone: bool) -> Path | None:
    """Beside other policies, a folder may also be one bot, or share its name with a pin."""
    if not (isinstance(source, str | os.PathLike) and os.path.isdir(source)):  # noqa: PTH112 (never raises)
        return None
    with suppress(SnakeLabError):
        if not is_alone and isinstance(source, str) and find_policy(source):
            return None
    return Path(source) if is_alone or not is_one_bot(Path(source)) else None


def _read_folder(folder: Path) -> tuple[list[Path], list[Path]]:
    """Its submissions, and the rest. What may be somebody's work gets a row, even if it cannot play."""
    try:
        paths = sorted(_visible(folder), key=lambda path: (folded(path.name), path.name))
    except OSError as error:
        raise BadParameter("bad_policy", f"Cannot read the folder {folder}: {error.strerror}.") from None
    modules = {path: _parsed(path) for path in paths if path.suffix.lower() == ".py"}
    imported = {name for path, module in modules.items() for name in _imports(module) if name != path.stem}

    def is_submission(path: Path) -> bool:
        if os.path.isdir(path):  # noqa: PTH112 (never raises)
            return is_one_bot(path) or not (path.name in imported or _holds_only_data(path))
        if path in modules:
            return path.stem not in imported or any(map(_is_entry_point, modules[path].body))
        return not _is_data(path)

    submissions = list(filter(is_submission, paths))
    return submissions, [path for path in paths if path not in submissions]


def _visible(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        name = path.name.lower()
        if not (name in CLUTTER or name.startswith((".", "~$")) or name.endswith(("~", ".pyc"))):
            yield path


def _is_data(path: Path) -> bool:
    return path.suffix.lower() in DATA or path.stem.lower() in DOCUMENTS


def _holds_only_data(folder: Path) -> bool:
    """An empty folder, or one with nothing but text, is a submission that is missing its bot."""
    with suppress(OSError):
        paths = list(_visible(folder))
        return all(map(_is_data, paths)) and any(path.suffix.lower() not in (".md", ".txt") for path in paths)
    return False


def _parsed(path: Path) -> ast.Module:
    with suppress(OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        if path.is_file() and path.stat().st_size <= LONGEST_SOURCE:
            return ast.parse(path.read_bytes())
    return ast.Module([], [])


def _imports(module: ast.Module) -> Iterator[str]:
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]


def _is_entry_point(node: ast.stmt) -> bool:
    """A helper may well have a `move(cell, direction)`, so the arguments count."""
    if isinstance(node, ast.FunctionDef):
        return node.name in ("act", "move") and len(node.args.args) - len(node.args.defaults) == 1
    if isinstance(node, ast.Assign):
        return any(getattr(target, "id", None) in ("act", "move", "Bot") for target in node.targets)
    return isinstance(node, ast.ClassDef) and node.name == "Bot"


def _names(paths: list[Path]) -> dict[Path, str]:
    """Without the extension, unless two would then read alike."""
    stems = {path: path.name if os.path.isdir(path) else path.stem for path in paths}  # noqa: PTH112
    uses = Counter(map(folded, stems.values()))
    return {path: stem if uses[folded(stem)] == 1 else path.name for path, stem in stems.items()}


def _submitted(path: Path, name: str) -> Entrant:
    name = as_text(unicodedata.normalize("NFC", name)).replace("\n", r"\n")
    try:
        return replace(Entrant.of(of_entrant(path), name), submission=path)
    except SnakeLabError as error:
        return Entrant(PolicyRow(name=name, kind="outside"), partial(_refuse, error), path)


def _refuse(error: SnakeLabError) -> "Policy":
    raise error
