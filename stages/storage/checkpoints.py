"""A phase's checkpoint files and their index.

Writing this index is what makes a round's save count: readers ignore whatever is newer than it.
"""

import io
import logging
import zipfile
from contextlib import suppress
from pathlib import Path

from stages.errors import MissingData
from stages.storage import files, ownership
from stages.storage.files import Document, Shape
from stages.storage.lines import read_records
from stages.storage.paths import PhaseFolder, data_root, locate, relative
from stages.storage.ranking import Shelves
from stages.terms import SHELVES, Shelf, is_episode_id

log = logging.getLogger("training.checkpoints")  # so that it reaches the phase's log

SCORE: Shape = {
    "id": str,
    "episode": int,
    "coverage": float | int,
    "step_count": int,
    "created_at_ms": int,
    "games": int | None,
    "wins": int | None,
}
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


def awaiting_eval(folder: PhaseFolder) -> Path | None:
    """The newest weights, if their eval was skipped or cut off. They have no rank until a resume."""
    saved = saved_episode(read_index(folder))
    return next((path for path in on_disk(folder, "latest") if int(path.stem) > saved), None)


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
    set_aside_unranked(folder, indexes[-1])
    for best in indexes[-1].best:
        if folder.checkpoint("latest", best["id"]) not in kept:
            mend_best(folder, best)
    for shelf in SHELVES:
        ownership.remove_own_but(folder.checkpoints / shelf, kept)


def mend_best(folder: PhaseFolder, best: Document) -> None:
    """Replace a damaged best with its copy among the latest, while there is one."""
    path, copy = (folder.checkpoint(shelf, best["id"]) for shelf in ("best", "latest"))
    if copy.is_file() and not is_whole(path) and is_whole(copy):
        log.warning("%s is lost or damaged, and is restored from %s.", relative(path), relative(copy))
        ownership.set_aside(folder, path)
        files.write_bytes(path, read_whole(copy))


def set_aside_unranked(folder: PhaseFolder, shelves: Shelves) -> None:
    """A best file that is newer than the index's own best was never beaten: it has only lost its score."""
    ranked, saved = max((best["episode"] for best in shelves.best), default=-1), saved_episode(shelves)
    for path in on_disk(folder, "best"):
        if ranked < int(path.stem) <= saved:
            log.warning("The score of %s is lost, so it is set aside.", relative(path))
            ownership.set_aside(folder, path)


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
    raise files.damaged(path, "it is not a whole checkpoint")
