"""Games played on request. Each checkpoint has at most one set, and a new one replaces it whole."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rollouts import sets
from rollouts.game.terms import PlayedGame
from rollouts.recording import Occasion
from stages.errors import MissingData, StateConflict, WriteFailed
from stages.models.phase import run_facts
from stages.storage import checkpoints, files, ownership
from stages.storage.files import Document
from stages.storage.locks import state_lock
from stages.storage.paths import PhaseFolder
from stages.storage.ranking import Shelves
from stages.storage.state import has_begun
from stages.terms import now_ms

MANUAL_ROLLOUTS = 10
SET_NAME = re.compile(r"eval_([0-9]{9})(?:_([0-9]{1,9}))?")


@dataclass(frozen=True)
class ManualSet:
    shelves: Shelves
    generation: int  # 1 for a checkpoint's first set; each has a folder of its own
    outlived: bool = False  # its checkpoint was trimmed while it was being played

    def document(self) -> Document:
        return {"generation": self.generation, "outlived": self.outlived, **self.shelves.document()}


ManualSets = dict[str, ManualSet]  # by checkpoint id, the newest set last


def index_path(folder: PhaseFolder) -> Path:
    return folder.manual / "index.json"


def read_stored_index(folder: PhaseFolder) -> ManualSets:
    path = index_path(folder)
    document = files.read_json(path, {"best": list, "latest": list, "sets": dict | None})
    if document["latest"] and not document.get("sets"):
        raise files.damaged(path, "'sets' is missing")
    return {name: _parse(stored, path) for name, stored in (document.get("sets") or {}).items()}


def _parse(stored: Any, path: Path) -> ManualSet:
    if fault := files.shape_fault(stored, {"generation": int, "outlived": bool}):
        raise files.damaged(path, fault)
    return ManualSet(Shelves.parse(stored, sets.ENTRY, path), stored["generation"], stored["outlived"])


def rebuild_index(folder: PhaseFolder) -> ManualSets:
    found: ManualSets = {}
    for path in sorted(sets.whole_sets(folder.manual / "latest"), key=lambda p: (len(p.name), p.name)):
        if match := SET_NAME.fullmatch(path.name):
            best = list(sets.entries_in(folder.manual / "best" / path.name))
            found[match[1]] = ManualSet(Shelves(best, list(sets.entries_in(path))), int(match[2] or 1))
    return found


def read_index(folder: PhaseFolder) -> ManualSets:
    """Return the sets that count: one leaves with its checkpoint, even before its files do."""
    try:
        found = read_stored_index(folder)
    except MissingData:
        found = rebuild_index(folder)
    saved = checkpoints.read_index(folder).ids
    return {name: one for name, one in found.items() if one.outlived or name in saved}


def write_index(folder: PhaseFolder, found: ManualSets) -> None:
    newest = next(reversed(found.values())).shelves if found else Shelves()
    by_checkpoint = {name: one.document() for name, one in found.items()}
    files.write_json(index_path(folder), {**newest.document(), "sets": by_checkpoint})


def next_generation(folder: PhaseFolder, checkpoint_id: str) -> int:
    current = read_index(folder).get(checkpoint_id)
    return current.generation + 1 if current else 1


def store_set(
    folder: PhaseFolder, run_id: str | None, checkpoint_id: str, games: list[PlayedGame], generation: int
) -> None:
    """Make `games` the checkpoint's set. If that was trimmed meanwhile, they stay until the next set."""
    occasion = Occasion(folder, "manual", int(checkpoint_id), now_ms())
    documents = sets.record_all(games, occasion)
    figures = sets.summarize([document["summary"] for document in documents])
    summary = {"eval_id": checkpoint_id, "created_at_ms": occasion.created_at_ms, **figures}
    with state_lock():
        if not has_begun(folder) or run_facts(folder).get("run_id") != run_id:
            raise StateConflict("phase_was_reset", f"{folder} was reset while the games were being played.")
        generation = max(generation, next_generation(folder, checkpoint_id))
        name = f"eval_{checkpoint_id}" + (f"_{generation}" if generation > 1 else "")
        kept = {
            key: one for key, one in read_index(folder).items() if key != checkpoint_id and not one.outlived
        }
        shelves = sets.shelve_set(folder.manual, name, documents, summary, Shelves())
        outlived = checkpoint_id not in checkpoints.read_index(folder).ids
        _swap(folder, kept | {checkpoint_id: ManualSet(shelves, generation, outlived)})


def trim(folder: PhaseFolder) -> None:
    """Delete the sets whose checkpoints have gone."""
    with state_lock():
        found = read_index(folder)
        if sum(map(ownership.is_own_folder, files.children(folder.manual / "latest"))) > len(found):
            _swap(folder, found)


def _swap(folder: PhaseFolder, found: ManualSets) -> None:
    write_index(folder, found)
    with suppress(WriteFailed):  # the swap has counted, and the next one sweeps again
        sets.sweep(folder.manual, *(one.shelves for one in found.values()))
