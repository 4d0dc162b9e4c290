"""The repairs. A file that cannot be read is set aside, never deleted."""

from dataclasses import replace
from pathlib import Path
from types import ModuleType

import orjson

from rollouts import evals, manual, sets
from stages.storage import checkpoints, files, layout
from stages.storage.files import Document, Shape
from stages.storage.lines import read_records
from stages.storage.ownership import set_aside
from stages.storage.paths import PhaseFolder, data_root, stage_dir
from stages.storage.ranking import Shelves
from training.runs.repair import mend_checkpoints


def describe_stage(size: int) -> None:
    files.remove(stage_dir(size) / "stage.json")
    layout.ensure_stage(size)


def reindex(kind: ModuleType, folder: PhaseFolder) -> None:
    kind.write_index(folder, kind.read_index(folder))


def drop_checkpoint(folder: PhaseFolder, path: Path) -> None:
    set_aside(folder, path)
    mend_checkpoints(folder)


def drop_game(folder: PhaseFolder, entry: Document) -> None:
    def without(shelves: Shelves) -> Shelves:
        kept = (
            [one for one in shelf if one["path"] != entry["path"]] for shelf in (shelves.best, shelves.latest)
        )
        return Shelves(*kept)

    evals.write_index(folder, without(evals.read_index(folder)))
    found = manual.read_index(folder).items()
    manual.write_index(folder, {name: replace(one, shelves=without(one.shelves)) for name, one in found})
    set_aside(folder, data_root() / entry["path"])


def restore_summary(folder: PhaseFolder, path: Path) -> None:
    """An eval's summary is in the eval history; any other is worked out from the games beside it."""
    history = read_records(folder.eval_history, checkpoints.SCORE) if folder.evals in path.parents else ()
    score = next((one for one in history if path.parent.name == f"eval_{one['id']}"), None)
    games = list(sets.entries_in(path.parent))
    if score:
        files.write_json(path, {"eval_id": score.pop("id"), "steps": score.pop("step_count"), **score})
    elif games:
        files.write_json(path, sets.summarize(games))


def drop_bad_lines(path: Path, shape: Shape) -> None:
    files.write_bytes(path, b"".join(orjson.dumps(record) + b"\n" for record in read_records(path, shape)))
