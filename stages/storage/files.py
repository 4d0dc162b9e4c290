"""Whole-file reads and atomic writes. Every failure names its file."""

import re
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from types import UnionType
from typing import Any

import orjson

from stages.durability import sync, sync_folder
from stages.errors import MissingData, WriteFailed
from stages.storage.paths import relative

FORMAT_VERSION = 1
DRAFT_SUFFIX = ".tmp"
DRAFT_NAME = re.compile(rf"\.(.+)\.[0-9a-f]{{8}}{re.escape(DRAFT_SUFFIX)}")

Document = dict[str, Any]
Shape = Mapping[str, type | UnionType]


class NewerRelease(WriteFailed):
    """A change was refused, since this release might spoil what a newer one wrote."""

    code = 4001
    http_status = 409

    @classmethod
    def of(cls, path: Path) -> "NewerRelease":
        advice = "so it is left as it is: upgrade Snake Lab"
        return cls("newer_release", f"The file {relative(path)} was written by a newer release, {advice}.")


@contextmanager
def changing(path: Path) -> Iterator[None]:
    """Report a failure to change `path` in one line."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise WriteFailed("write_failed", f"Could not write {relative(path)}: {cause}.") from error


def write_bytes(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Replace `path` at once. A `durable` file also survives a power cut, which costs a wait for the disk."""
    write_chunks(path, [content], durable=durable)


def write_chunks(path: Path, chunks: Iterable[bytes], *, durable: bool = True) -> None:
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}{DRAFT_SUFFIX}")
    with changing(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                for chunk in chunks:
                    file.write(chunk)
                if durable:
                    file.flush()
                    sync(file.fileno())
            draft.replace(path)
        except BaseException:
            with suppress(OSError):
                draft.unlink()
            raise
    if durable:
        sync_folder(path.parent)


def draft_of(path: Path) -> Path | None:
    """The file that `path` was to become, if it is a draft."""
    match = DRAFT_NAME.fullmatch(path.name)
    return path.with_name(match[1]) if match and match[1] not in (".", "..") else None


def is_newer_version(version: object) -> bool:
    return isinstance(version, int) and version > FORMAT_VERSION


def holds_newer_json(path: Path) -> bool:
    try:
        document = orjson.loads(path.read_bytes())
    except (OSError, orjson.JSONDecodeError):
        return False
    if not isinstance(document, dict):
        return False
    meta = document.get("meta")  # a game states its version there
    return is_newer_version(meta.get("schema_version") if isinstance(meta, dict) else document.get("version"))


def write_json(path: Path, document: Mapping[str, Any], *, durable: bool = True) -> None:
    if holds_newer_json(path):
        raise NewerRelease.of(path)
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    write_bytes(path, orjson.dumps({"version": FORMAT_VERSION, **document}, option=options), durable=durable)


def make_folder(path: Path) -> None:
    with changing(path):
        path.mkdir(parents=True, exist_ok=True)


def remove(path: Path) -> None:
    """Delete a file or a whole folder, if it is there. A link is deleted, never followed."""
    with changing(path):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def remove_all_but(folder: Path, kept: set[Path]) -> None:
    for child in children(folder):
        if child not in kept:
            remove(child)


def children(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []


def damaged(path: Path, cause: str) -> MissingData:
    return MissingData("damaged_file", f"The file {relative(path)} is damaged: {cause}.")


def missing(path: Path) -> MissingData:
    return MissingData("missing_file", f"The file {relative(path)} is missing.")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise missing(path) from None
    except OSError as error:
        raise damaged(path, error.strerror or "it cannot be read") from error


def read_json(path: Path, shape: Shape) -> Document:
    """Return the object in `path`, which must have at least the fields of `shape`."""
    try:
        document = orjson.loads(read_bytes(path))
    except orjson.JSONDecodeError:
        raise damaged(path, "it is not complete JSON") from None
    if isinstance(document, dict) and is_newer_version(document.get("version")):
        raise MissingData("newer_release", NewerRelease.of(path).message)
    if fault := shape_fault(document, shape):
        raise damaged(path, fault)
    if document.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise damaged(path, f"its format version is {document['version']!r}, not {FORMAT_VERSION}")
    return dict(document)


def shape_fault(value: Any, shape: Shape) -> str | None:
    """Say how `value` falls short of `shape`, or return None. A field that may be None may be absent."""
    if not isinstance(value, dict):
        return "a JSON object is missing"
    for name, kind in shape.items():
        field = value.get(name)
        if not isinstance(field, kind) or (isinstance(field, bool) and kind not in (bool, bool | None)):
            return f"{name!r} is missing or of the wrong type"
    return None
