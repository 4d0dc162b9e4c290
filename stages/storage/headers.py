"""What a checkpoint says of itself, read without torch so that the web process can ask."""

import pickle
import zipfile
from pathlib import Path
from typing import Any

from stages.errors import MissingData
from stages.storage import files
from stages.storage.files import Document, Shape

HEADER: Shape = {"network": str, "size": int, "phase": str | None, "run_id": str | None, "vit": dict | None}


class _Skipped(dict[Any, Any]):
    """Stands in for a tensor, and for whatever else the file would have us import."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__()


class _PlainValues(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        return _Skipped

    def persistent_load(self, storage: Any) -> None:
        return None


def check_archive(path: Path) -> None:
    """Refuse a missing, truncated or foreign checkpoint, as far as that can be told without torch."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except FileNotFoundError:
        raise files.missing(path) from None
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        names = []
    if not any(name.endswith("data.pkl") for name in names):
        raise files.damaged(path, "it is not a whole checkpoint")


def _plain_values(path: Path) -> Any:
    check_archive(path)
    try:
        with zipfile.ZipFile(path) as archive:
            member = next(name for name in archive.namelist() if name.endswith("data.pkl"))
            with archive.open(member) as contents:
                return _PlainValues(contents).load()
    except Exception as error:  # a foreign file can fail the unpickler in any way
        raise files.damaged(path, "it is not a whole checkpoint") from error


def format_version_of(path: Path) -> object:
    """None for a file that states none."""
    try:
        stored = _plain_values(path)
    except MissingData:
        return None
    return stored.get("format_version") if isinstance(stored, dict) else None


def read_header(path: Path) -> Document:
    """The network and board size, and the phase, run id and shape if the checkpoint has them."""
    stored = _plain_values(path)
    if files.shape_fault(stored, HEADER):
        raise files.damaged(path, "it holds no Snake policy")
    return {name: stored[name] for name in HEADER if stored.get(name) is not None}
