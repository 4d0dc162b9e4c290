"""The guard on every output flag: none replaces an input, a file of another kind, or the lab's own data."""

import os
import re
from pathlib import Path
from typing import Literal, NamedTuple

from stages.errors import BadParameter
from stages.storage import files
from stages.storage.paths import data_root

KindName = Literal["table", "plot", "GIF", "ONNX model", "game", "HTML page"]


class Kind(NamedTuple):
    """A file is of a kind by its name, or by how ours begin."""

    suffixes: tuple[str, ...]
    beginning: bytes  # a pattern


KINDS: dict[KindName, Kind] = {
    "table": Kind((".csv",), rb"(\xef\xbb\xbf)?(rank,policy|experiment,variant),"),
    "plot": Kind((".png", ".svg", ".pdf"), rb"\x89PNG|%PDF"),
    "GIF": Kind((".gif",), rb"GIF8"),
    "HTML page": Kind((".html", ".htm"), rb"(?i)<!doctype html>"),
    "ONNX model": Kind((".onnx",), rb"(?s)\x08.\x12"),
    "game": Kind((), rb'\s*\{\s*"(meta|summary|steps|trace)"'),  # a .json file may be anything
}


def check_file(text: str, kind: KindName, *others: str | Path | None) -> Path:
    """Call it before the work begins. `others` are the command's inputs, and its other outputs.

    A link is followed, so that what it points to is replaced.
    """
    path = Path(text)
    with files.changing(path):
        if not text or text.endswith("/") or (path.exists() and not path.is_file()):
            raise _refusal(text, "give the name of a file")
        if not path.parent.is_dir():
            raise _refusal(text, f"there is no folder {path.parent}")
        if any(_is_same(path, other) for other in others if other):
            raise _refusal(text, "the command also uses that file for something else")
        _check_spares_data(text)
        if path.exists() and not _is_of_kind(path, KINDS[kind]):
            raise _refusal(text, f"the file that is there is no {kind}, so it is not replaced")
        return path.resolve()


def check_folder(text: str) -> Path:
    """For games, or a dataset."""
    folder = Path(text)
    with files.changing(folder):
        if not text or (folder.exists() and not folder.is_dir()):
            raise _refusal(text, "give the name of a folder")
        if any(folder.glob("rollout_*.json")):
            raise _refusal(text, "it already holds games, which are never replaced")
        _check_spares_data(text)
    return folder


def _refusal(text: str, cause: str) -> BadParameter:
    return BadParameter("bad_destination", f"Cannot write to {text!r}: {cause}.")


def _is_same(path: Path, other: str | Path) -> bool:
    try:
        return path.samefile(other)
    except (OSError, ValueError):  # one is yet to be written, or is a name and no path
        return os.path.abspath(path) == os.path.abspath(other)  # noqa: PTH100 (never raises)


def _check_spares_data(text: str) -> None:
    """A new name at its top is allowed, since a container may have no other folder that lasts."""
    for spelled in (os.path.abspath, os.path.realpath):  # a link may lead into it, or out of it
        path, root = Path(spelled(text)), Path(spelled(data_root()))
        if path.is_relative_to(root) and (path.exists() or path.parent != root):
            raise _refusal(text, f"it is in the data folder, {data_root()}")


def _is_of_kind(path: Path, kind: Kind) -> bool:
    with path.open("rb") as file:
        beginning = file.read(256)
    return not beginning or path.suffix.lower() in kind.suffixes or bool(re.match(kind.beginning, beginning))
