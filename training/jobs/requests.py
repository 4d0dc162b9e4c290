"""Asking for manual rollouts. It imports nothing heavy, since the web server does the asking."""

import os
import uuid
from collections.abc import Callable
from pathlib import Path

from stages.errors import BadParameter, MissingData, SnakeLabError
from stages.models import Checkpoint
from stages.models.base import phase_folder
from stages.storage import files
from stages.storage.paths import PhaseFolder
from stages.terms import now_ms
from training.jobs import records
from training.jobs.records import Job
from training.runs.description import read_run


def only_checkpoint(checkpoint_id: str, folders: list[PhaseFolder]) -> Checkpoint:
    """Return the one checkpoint of these phases that has the id."""
    copies = {folder: _copies(folder, checkpoint_id) for folder in folders}
    found = {folder: rows for folder, rows in copies.items() if rows}
    if not found:
        raise MissingData("no_checkpoint", f"There is no checkpoint {checkpoint_id!r}.")
    if len(found) > 1:
        places = ", ".join(map(str, found))
        message = f"Checkpoint {checkpoint_id} is in {places}: give stage_id and phase."
        raise BadParameter("ambiguous_checkpoint", message)
    (rows,) = found.values()
    return next(filter(_is_whole, rows), rows[0])


def _copies(folder: PhaseFolder, checkpoint_id: str) -> list[Checkpoint]:
    """The best checkpoint has a file of its own, and for a while one among the latest too."""
    return [row for row in Checkpoint.objects.of(folder.size, folder.phase) if row.id == checkpoint_id]


def _is_whole(checkpoint: Checkpoint) -> bool:
    try:
        checkpoint.file()
    except MissingData:
        return False
    return True


def active_jobs() -> dict[tuple[str, str], Job]:
    """The unfinished jobs, by run id and checkpoint id."""
    jobs = (job for job in records.current_jobs() if job.unfinished and job.kind == "manual")
    return {(job.run_id, job.checkpoint_id): job for job in jobs}


def request_manual_rollouts(checkpoint: Checkpoint, dispatch: Callable[[str], None]) -> Job:
    """Queue a job for the checkpoint, or return the one that it already has."""
    folder = phase_folder(checkpoint.stage_id, checkpoint.phase)
    with records.jobs_lock():
        try:
            run_id = read_run(folder).run_id
            if waiting := active_jobs().get((run_id, checkpoint.id)):
                return waiting
            job = new_job(folder, run_id, checkpoint)
        except SnakeLabError:
            records.record_outcome(folder, checkpoint.id, ok=False)
            raise
    try:
        dispatch(job.job_id)
    except SnakeLabError as error:
        records.finish(job, error)
        raise
    return job


def new_job(folder: PhaseFolder, run_id: str, checkpoint: Checkpoint, **fields: str) -> Job:
    now = now_ms()
    job = Job(uuid.uuid4().hex, folder.size, folder.phase, run_id, checkpoint.id, checkpoint.path, now, now)
    records.forget_old_jobs()
    keep_weights(checkpoint.file(), job.weights)
    try:
        return records.save(job, **fields)
    except SnakeLabError:
        files.remove(job.weights)
        raise


def keep_weights(source: Path, kept: Path) -> None:
    """Checkpoints are replaced, never changed, so a hard link is as good as a copy."""
    files.make_folder(kept.parent)
    try:
        os.link(source, kept)
    except OSError:
        files.write_bytes(kept, files.read_bytes(source), durable=False)
