"""What a checkpoint says of itself, read without torch so that the web process can ask."""

import io
import pickle
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import Field

from stages.errors import MissingData
from stages.storage import files, records
from stages.storage.records import Fields, JsonObject

NOT_WHOLE = "it is not a whole checkpoint"


class Header(Fields):
    network: str
    size: int
    phase: str | None = None
    run_id: str | None = None
    vit: dict[str, int | bool] | None = None
    view: str | None = None
    algorithm: str | None = None  # as its author spells it
    # The skills that make its moves, if it only chooses one; and other settings that its weights depend on.
    skills: list[str] = Field(default_factory=list, exclude=True)
    fixed: dict[str, bool | int | float | str] = Field(default_factory=dict, exclude=True)
    # The RL Loop's policies have no index, so they carry their own score.
    episode: int | None = None
    games: int | None = None
    wins: int | None = None
    learned_seeds: list[int] = Field(default_factory=list)  # see `Policy.learned_seeds`


class _Skipped(dict[Any, Any]):
    """Stands in for a tensor, and for whatever else the file would have us import."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__()


class _PlainValues(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        return _Skipped

    def persistent_load(self, storage: Any) -> None:
        return None


@files.cached_until_changed
def plain_values(path: Path) -> JsonObject:
    """Refuses a missing, truncated or foreign checkpoint, as far as that can be told without torch."""
    try:
        with zipfile.ZipFile(path) as archive:
            member = next(name for name in archive.namelist() if name.endswith("data.pkl"))
            with archive.open(member) as contents:
                stored = dict(_PlainValues(contents).load())
    except FileNotFoundError:
        raise files.missing(path) from None
    except Exception as error:  # a foreign file can fail the unpickler in any way
        raise files.damaged(path, NOT_WHOLE) from error
    return {
        name: stored[name]
        for name in (*Header.model_fields, "format_version", "version", "teacher_help")
        if name in stored
    }


@files.cached_until_changed
def read_header(path: Path) -> Header:
    stated = plain_values(path)
    try:
        return records.checked(stated, Header, path)
    except MissingData:
        raise files.damaged(path, "it holds no Snake policy") from None


def is_readable(path: Path) -> bool:
    """Quick enough to poll: it finds a file that is gone or cut short, but not every damage."""
    with suppress(MissingData):
        return plain_values(path) is not None
    return False


def is_whole(path: Path) -> bool:
    with suppress(MissingData):
        return bool(read_whole(path))
    return False


def read_whole(path: Path) -> bytes:
    """A checkpoint's bytes, for a copy that must outlive it: so its checksums are verified first."""
    content = files.read_bytes(path)
    with suppress(Exception), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if archive.testzip() is None:
            return content
    raise files.damaged(path, NOT_WHOLE)
