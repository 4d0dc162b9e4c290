"""A phase's checkpoint files and their index.

Writing this index is what makes a round's save count: readers ignore whatever is newer than it.
"""

import io
import zipfile
from contextlib import suppress
from pathlib import Path

from stages.errors import MissingData
from stages.storage import files
from stages.storage.files import Document, Shape
from stages.storage.lines import read_records
from stages.storage.paths import PhaseFolder, data_root, locate, relative
from stages.storage.ranking import Shelves
from stages.terms import SHELVES, Shelf, is_episode_id

SCORE: Shape = {"id": str, "episode": int, "coverage": float | int, "step_count": int, "created_at_ms": int}
ENTRY: Shape = {**SCORE, "path": str}


def index_path(folder: PhaseFolder) -> Path:
    return folder.checkpoints / "index.json"


def read_stored_index(folder: PhaseFolder) -> Shelves:
    path = index_path(folder)
    shelves = Shelves.parse(files.read_json(path, {}), ENTRY, path)
    if not all(is_episode_id(entry["id"]) for entry in shelves.entries):
        raise files.damaged(path, "an id is not nine digits")
    return shelves


def read_index(folder: PhaseFolder) -> Shelves:
    """Return the index, worked out afresh if the stored one is lost."""
    try:
        return read_stored_index(folder)
    except MissingData:
        return rebuild_index(folder)


def rebuild_index(folder: PhaseFolder) -> Shelves:
    """Match the files that are there with their scores in the eval history."""
    scores = {score["id"]: score for score in read_records(folder.eval_history, SCORE)}
    best, latest = (
        [{**scores[path.stem], "path": relative(path)} for path in on_disk(folder, s) if path.stem in scores]
        for s in SHELVES
    )
    return Shelves().shelve(latest, best[0] if best else None)


def write_index(folder: PhaseFolder, shelves: Shelves) -> None:
    files.write_json(index_path(folder), shelves.document())


def on_disk(folder: PhaseFolder, shelf: Shelf) -> list[Path]:
    """The shelf's files, indexed or not, newest first."""
    found = files.children(folder.checkpoints / shelf)
    return [path for path in reversed(found) if path.suffix == ".pt" and is_episode_id(path.stem)]


def saved_episode(shelves: Shelves) -> int:
    """The episode of the last save that counts, or -1 before the first."""
    return max((entry["episode"] for entry in shelves.entries), default=-1)


def copy_to_best(folder: PhaseFolder, entry: Document) -> Document:
    """Give `entry` a file on the best shelf, so that trimming the latest cannot remove it."""
    path = folder.checkpoint("best", entry["id"])
    files.write_bytes(path, files.read_bytes(locate(entry["path"])))
    return {**entry, "path": relative(path)}


def sweep(folder: PhaseFolder, *indexes: Shelves) -> None:
    """Delete the files that none of `indexes` names, but for weights that still await their eval."""
    kept = {data_root() / entry["path"] for shelves in indexes for entry in shelves.entries}
    newest = max(map(saved_episode, indexes))
    kept |= {path for shelf in SHELVES for path in on_disk(folder, shelf) if int(path.stem) > newest}
    for shelf in SHELVES:
        files.remove_all_but(folder.checkpoints / shelf, kept)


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


def read_whole(path: Path) -> bytes:
    """A checkpoint's bytes, for a copy that must outlive it: so its checksums are verified first."""
    content = files.read_bytes(path)
    with suppress(Exception), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if archive.testzip() is None:
            return content
    raise files.damaged(path, "it is not a whole checkpoint")
