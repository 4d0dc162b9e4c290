"""The games of a phase's evals.

Their index is written just before the checkpoint index, which is what makes a save count. So it also
holds the shelves as they were, and readers take those until the checkpoint is there.
"""

from pathlib import Path

from rollouts import sets
from rollouts.game.terms import PlayedGame
from rollouts.recording import Occasion
from stages.errors import MissingData
from stages.storage import checkpoints, files
from stages.storage.files import Document
from stages.storage.paths import PhaseFolder
from stages.storage.ranking import Shelves, best_of
from stages.terms import SHELVES


def index_path(folder: PhaseFolder) -> Path:
    return folder.evals / "index.json"


def read_stored_index(folder: PhaseFolder) -> Shelves:
    path = index_path(folder)
    document = files.read_json(path, {"episode": int | None})
    if document.get("episode") is None:
        return Shelves.parse(document, sets.ENTRY, path)
    saved = _saved_episode(folder)
    counted = document if document["episode"] <= saved else document.get("previous")
    return Shelves.parse(counted, sets.ENTRY, path).up_to(saved)


def read_index(folder: PhaseFolder) -> Shelves:
    """Return the index, worked out afresh if the stored one is lost."""
    try:
        return read_stored_index(folder)
    except MissingData:
        return rebuild_index(folder)


def rebuild_index(folder: PhaseFolder) -> Shelves:
    best, latest = (
        [entry for one in reversed(sets.whole_sets(folder.evals / shelf)) for entry in sets.entries_in(one)]
        for shelf in SHELVES
    )
    found = Shelves(best, latest).up_to(_saved_episode(folder))
    return Shelves().shelve(found.latest, best_of(found.best))


def _saved_episode(folder: PhaseFolder) -> int:
    return checkpoints.saved_episode(checkpoints.read_index(folder))


def write_index(folder: PhaseFolder, shelves: Shelves) -> None:
    files.write_json(index_path(folder), shelves.document())


def stage_eval(occasion: Occasion, games: list[PlayedGame], summary: Document, before: Shelves) -> Shelves:
    """Write an eval's files and index, to be seen once its checkpoint is indexed."""
    folder, documents = occasion.folder, sets.record_all(games, occasion)
    after = sets.shelve_set(folder.evals, f"eval_{occasion.id}", documents, summary, before)
    pending = {"episode": occasion.episode, "previous": before.document()}
    files.write_json(index_path(folder), after.document() | pending)
    return after
