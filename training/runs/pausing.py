"""How every run ends, however it went: with the phase paused, and the cause on record."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stages.errors import WriteFailed
from stages.storage import files
from stages.storage.paths import PhaseFolder, run_dir
from stages.storage.state import update_phase
from training.runs import events, slot, stop_flags
from training.runs.runtime import Runtime, write_runtime

RESERVE_BYTES = 128 * 1024


def _reserve_path() -> Path:
    return run_dir() / "reserve"


def reserve_space() -> None:
    """Set aside the room that pausing needs, in case the disk fills. Random, so it cannot be compressed."""
    files.write_bytes(_reserve_path(), os.urandom(RESERVE_BYTES), durable=False)


def release_run_files() -> None:
    if slot.queued() is None and slot.working() is None:
        files.remove(_reserve_path())
        stop_flags.clear_files()


def mark_paused(folder: PhaseFolder, runtime: Runtime, error: str | None) -> None:
    """Call this under the state lock, once no process is training the phase."""
    slot.withdraw(folder)
    ended = replace(runtime, status="failed" if error else "stopped", last_error=error, activity=None)
    with suppress(WriteFailed):
        release_run_files()
        write_runtime(folder, ended)
    update_phase(folder, status="paused")
    events.record(
        "stage_pause", stage_id=folder.size, phase=folder.phase, **({"error": error} if error else {})
    )
