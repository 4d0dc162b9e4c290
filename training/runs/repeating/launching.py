"""Starts the repeat of a run in this data folder, or resumes one that was interrupted."""

import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stages.errors import MissingData, StateConflict
from stages.storage import layout
from stages.storage.paths import data_root
from stages.storage.state import has_begun, read_state, update_phase
from stages.terms import now_ms
from training.runs import controls, slot
from training.runs.description import Original, RunDescription, library_versions, read_run
from training.runs.repair import repair_interrupted
from training.runs.repeating.source import Source
from training.runs.slot import Launch


def launch_repeat(source: Source, parent: str | None) -> Launch:
    """`parent` is a POLICY, if the user named one. A refusal writes nothing."""
    folder, resuming = source.folder, _is_under_way(source)
    # Not at the top, so that the other refusals do not wait for torch.
    from training.runs.repeating.parents import find_parent

    parent_file = None if resuming else find_parent(source, parent)
    with slot.kept_idle():
        layout.prepare_data_folder()
        repair_interrupted()
        launch = controls.resume(folder.size, folder.phase) if resuming else _start(source, parent_file)
        if folder.phase == "ppo" and read_state(folder.size).bc_status != "completed":
            # The parent stands in for this stage's BC, without which the stage could never be completed.
            update_phase(replace(folder, phase="bc"), status="completed")
    return launch


def _is_under_way(source: Source) -> bool:
    folder = source.folder
    if folder.size not in layout.listed_sizes() or not has_begun(folder):
        return False
    with suppress(MissingData):
        if _repeats(read_run(folder), source.run):
            return True
    raise StateConflict(
        "already_started",
        f"{folder} has already started in {data_root()}. Set SNAKE_DATA_DIR to a fresh folder.",
    )


def _repeats(run: RunDescription, original: RunDescription) -> bool:
    """An edited copy of a `run.json` still bears the original's id."""
    known_as = run.repeat_of.run_id if run.repeat_of else None
    return (known_as, run.seed, run.settings) == (original.run_id, original.seed, original.settings)


def _start(source: Source, parent_file: Path | None) -> Launch:
    if source.folder.size not in layout.listed_sizes():
        controls.add_stage(source.folder.size)
    return controls.start_planned(source.folder, _plan(source.run), parent_file)


def _plan(run: RunDescription) -> RunDescription:
    return replace(
        run,
        run_id=uuid.uuid4().hex,
        created_at_ms=now_ms(),
        versions=library_versions(),
        repeat_of=Original(run.run_id, run.device, run.threads, run.unbroken),
        device=None,
        threads=None,
        rounds=None,
        unbroken=None,
    )
