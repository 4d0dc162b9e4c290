"""What a checkpoint says of itself, read without torch so that the web process can ask."""

import pickle
import zipfile
from pathlib import Path
from typing import Any

from stages.storage import files
from stages.storage.checkpoints import check_archive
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


def read_header(path: Path) -> Document:
    """The network and board size, and the phase, run id and shape if the checkpoint has them."""
    check_archive(path)
    try:
        with zipfile.ZipFile(path) as archive:
            member = next(name for name in archive.namelist() if name.endswith("data.pkl"))
            with archive.open(member) as contents:
                stored = _PlainValues(contents).load()
    except Exception as error:  # a foreign file can fail the unpickler in any way
        raise files.damaged(path, "it is not a whole checkpoint") from error
    if files.shape_fault(stored, HEADER):
        raise files.damaged(path, "it holds no Snake policy")
    return {name: stored[name] for name in HEADER if stored.get(name) is not None}
