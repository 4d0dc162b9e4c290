"""Games played on request. Each checkpoint has at most one set, and a new one replaces it whole."""

import re
from contextlib import suppress

from pydantic import Field

from rollouts.game.terms import PlayedGame
from rollouts.recording import Metadata, record
from rollouts.stored import sets
from rollouts.stored.sets import GameIndex
from stages.errors import MissingData, StateConflict, WriteFailed
from stages.formats import checkpoints
from stages.formats.phase import PhaseFolder
from stages.storage import files, records
from stages.storage.locks import state_lock
from stages.terms import now_ms

MANUAL_ROLLOUTS = 10
SET_NAME = re.compile(r"eval_([0-9]{9})(?:_([0-9]{1,9}))?")


class ManualSet(GameIndex):
    generation: int = 1  # 1 for a checkpoint's first set; each has a folder of its own
    outlived: bool = False  # its checkpoint was trimmed while it was being played


class ManualIndex(GameIndex):
    """Its own entries are those of the newest set."""

    sets: dict[str, ManualSet] = Field(default_factory=dict)  # by checkpoint id, the newest last

    def of_sets(self, found: dict[str, ManualSet]) -> "ManualIndex":
        newest = next(reversed(found.values()), ManualSet.empty())
        return self.replace(best=newest.best, latest=newest.latest, sets=found)


def read_stored_index(folder: PhaseFolder) -> ManualIndex:
    path = folder.manual / "index.json"
    index = records.read(path, ManualIndex)
    if index.latest and not index.sets:
        raise files.damaged(path, "'sets' is missing")
    return index.of_sets({name: one.checked(path) for name, one in index.sets.items()})


def read_index(folder: PhaseFolder) -> ManualIndex:
    """Return the sets that count: one leaves with its checkpoint, even before its files do."""
    try:
        index = read_stored_index(folder)
    except MissingData:
        index = _rebuild_index(folder)
    saved = checkpoints.read_index(folder).ids
    return index.of_sets({name: one for name, one in index.sets.items() if one.outlived or name in saved})


def _rebuild_index(folder: PhaseFolder) -> ManualIndex:
    found = {}
    for path in sorted(
        sets.whole_sets(folder, folder.manual / "latest"), key=lambda p: (len(p.name), p.name)
    ):
        if match := SET_NAME.fullmatch(path.name):
            best, latest = (
                list(sets.entries_in(folder, it)) for it in (folder.manual / "best" / path.name, path)
            )
            found[match[1]] = ManualSet.empty().holding(best, latest).replace(generation=int(match[2] or 1))
    return ManualIndex.empty().of_sets(found)


def write_index(folder: PhaseFolder, index: ManualIndex) -> None:
    records.write(folder.manual / "index.json", index)


def next_generation(folder: PhaseFolder, checkpoint_id: str) -> int:
    current = read_index(folder).sets.get(checkpoint_id)
    return current.generation + 1 if current else 1


def store_set(
    folder: PhaseFolder, run_id: str, checkpoint_id: str, games: list[PlayedGame], generation: int
) -> None:
    """Make `games` the checkpoint's set. If that was trimmed meanwhile, they stay until the next set."""
    metadata = Metadata(folder.phase, "manual", int(checkpoint_id), now_ms())
    rollouts = [record(game, metadata, number) for number, game in enumerate(games, start=1)]
    with state_lock():
        if folder.run_id() != run_id:
            raise StateConflict("phase_was_reset", f"{folder} was reset while the games were being played.")
        folder.check_none_newer()
        index, generation = read_index(folder), max(generation, next_generation(folder, checkpoint_id))
        name = f"eval_{checkpoint_id}" + (f"_{generation}" if generation > 1 else "")
        outlived = checkpoint_id not in checkpoints.read_index(folder).ids
        empty = ManualSet(best=[], latest=[], generation=generation, outlived=outlived)
        new = sets.add_set(folder, folder.manual / "latest" / name, rollouts, empty)
        kept = {key: one for key, one in index.sets.items() if key != checkpoint_id and not one.outlived}
        _swap(folder, index.of_sets(kept | {checkpoint_id: new}))


def trim(folder: PhaseFolder) -> None:
    """Delete the sets whose checkpoints have gone."""
    with state_lock():
        index = read_index(folder)
        if sum(map(folder.is_own_folder, files.children(folder.manual / "latest"))) > len(index.sets):
            _swap(folder, index)


def _swap(folder: PhaseFolder, index: ManualIndex) -> None:
    write_index(folder, index)
    with suppress(WriteFailed):  # the swap has counted, and the next one sweeps again
        sets.sweep(folder, folder.manual, *index.sets.values())
