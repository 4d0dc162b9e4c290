"""A job's record: a small file that the web server and the job worker both read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal, get_args

from filelock import FileLock, Timeout

from rollouts.manual import MANUAL_ROLLOUTS
from stages.errors import MissingData, SnakeLabError, WriteFailed
from stages.storage import files
from stages.storage.locks import short_lock
from stages.storage.paths import PhaseFolder, relative, run_dir
from stages.terms import PHASES, PhaseName, now_ms
from training.runs import events

JOBS_KEPT = 50
PICKUP_PATIENCE_MS = 30_000

Status = Literal["queued", "running", "succeeded", "failed"]
STATUSES = get_args(Status)
SHAPE: files.Shape = {
    **dict.fromkeys(("job_id", "run_id", "checkpoint_id", "checkpoint_path", "status"), str),
    **dict.fromkeys(("stage_id", "created_at_ms", "updated_at_ms", "done", "total"), int),
    "error": dict | None,
    **dict.fromkeys(("phase", "kind", "topic"), str | None),
}

LOST = SnakeLabError("job_lost", "The job ended without a result: its worker died, or the disk is full.")
NEVER_TAKEN = SnakeLabError("job_lost", "No worker took the job.")
INTERRUPTED = SnakeLabError("job_interrupted", "The server ended before the job did.")
CANCELLED = SnakeLabError("job_cancelled", "The job was cancelled.")


@dataclass(frozen=True)
class Job:
    job_id: str
    stage_id: int
    phase: PhaseName | None  # a comparison belongs to no phase, run or checkpoint
    run_id: str
    checkpoint_id: str
    checkpoint_path: str
    created_at_ms: int
    updated_at_ms: int
    status: Status = "queued"
    done: int = 0  # percent: the games are played side by side, so counting finished ones would say little
    total: int = 100
    error: dict[str, Any] | None = None
    kind: str = "manual"
    topic: str = ""  # what another kind of job is about, so that it is not done twice

    @property
    def folder(self) -> PhaseFolder:
        assert self.phase is not None
        return PhaseFolder(self.stage_id, self.phase)

    @property
    def unfinished(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def weights(self) -> Path:
        """The job's own name for the checkpoint's file, which trimming does not touch."""
        return _path(self.job_id, ".pt")

    @property
    def more_weights(self) -> Path:
        """A folder of such names, for a job with several checkpoints."""
        return _path(self.job_id, ".weights")

    @property
    def cancel_flag(self) -> Path:
        return _path(self.job_id, ".cancel")

    @property
    def input(self) -> Path:
        return _path(self.job_id, ".input")

    @property
    def result(self) -> Path:
        return _path(self.job_id, ".result")


def _path(job_id: str, suffix: str = ".json") -> Path:
    return run_dir() / "jobs" / f"{job_id}{suffix}"


@contextmanager
def jobs_lock() -> Iterator[None]:
    with short_lock("jobs"):
        yield


def worker_lock(job: Job) -> FileLock:
    """Held while the job runs, so that a killed worker is noticed at once."""
    return FileLock(_path(job.job_id, ".lock"))


def save(job: Job, **changes: Any) -> Job:
    changed = replace(job, updated_at_ms=now_ms(), **changes)
    files.write_json(_path(job.job_id), asdict(changed), durable=False)
    return changed


def finish(job: Job, error: SnakeLabError | None = None) -> Job:
    fault = {"code": error.code, "reason": error.reason, "message": error.message} if error else None
    ended = (
        replace(job, status="failed", error=fault) if error else replace(job, status="succeeded", done=100)
    )
    with jobs_lock(), suppress(WriteFailed):
        for spent in (job.weights, job.more_weights, job.cancel_flag):
            files.remove(spent)
        save(ended)
        if job.kind == "manual":
            record_outcome(job.folder, job.checkpoint_id, ok=error is None)
    return ended


def cancel(job: Job) -> None:
    """Call this under the jobs lock. A job that is running gives up at its next report."""
    if job.status == "queued":
        finish(job, CANCELLED)
    else:
        files.write_bytes(job.cancel_flag, b"", durable=False)


def in_own_names(error: SnakeLabError, names: dict[Path, str]) -> SnakeLabError:
    """The user knows a checkpoint by its own name, not by the job's link to it."""
    message = error.message
    for link, name in names.items():
        message = message.replace(str(link), name).replace(relative(link), name)
    return type(error)(error.reason, message)


def record_outcome(folder: PhaseFolder, checkpoint_id: str, *, ok: bool) -> None:
    where = {"stage_id": folder.size, "phase": folder.phase, "checkpoint_id": checkpoint_id}
    events.record("rollout_generate_manual", **where, count=MANUAL_ROLLOUTS, ok=ok)


def current_jobs() -> list[Job]:
    """Every kept job, oldest first. One that no worker will finish is failed here."""
    with jobs_lock():
        jobs = [finish(job, LOST) if _has_lost_its_worker(job) else job for job in _stored_jobs()]
        if any(map(_shows_life, jobs)):
            return jobs
        return [finish(job, NEVER_TAKEN) if job.status == "queued" else job for job in jobs]


def find_job(job_id: str) -> Job:
    for job in current_jobs():
        if job.job_id == job_id:
            return job
    raise MissingData("unknown_job", f"There is no job {job_id!r}.")


def abandon_unfinished() -> None:
    """Fail the jobs that an ending or ended server leaves behind."""
    with jobs_lock():
        for job in current_jobs():
            if job.status == "queued":
                finish(job, INTERRUPTED)


def forget_old_jobs() -> None:
    for job in _stored_jobs()[:-JOBS_KEPT]:
        if not job.unfinished:
            for suffix in (".json", ".lock", ".pt", ".input", ".result"):
                files.remove(_path(job.job_id, suffix))


def _stored_jobs() -> list[Job]:
    jobs = []
    for path in files.children(run_dir() / "jobs"):
        if re.fullmatch(r"[0-9a-f]{32}\.json", path.name):
            with suppress(MissingData):
                jobs.append(_read(path))
    return sorted(jobs, key=lambda job: job.created_at_ms)


def _read(path: Path) -> Job:
    stored = files.read_json(path, SHAPE)
    phases = (None,) if stored.get("kind") == "comparison" else PHASES
    if (
        stored["job_id"] != path.stem
        or stored.get("phase", "") not in phases
        or stored["status"] not in STATUSES
    ):
        raise files.damaged(path, "its id, phase or status is wrong")
    return Job(**{name: stored[name] for name in SHAPE if name in stored})


def _has_lost_its_worker(job: Job) -> bool:
    if job.status != "running":
        return False
    try:
        with worker_lock(job).acquire(blocking=False):
            return True
    except Timeout:
        return False


def _shows_life(job: Job) -> bool:
    """Whether the queue may still be moving: a queued job can wait long behind one that runs."""
    return job.status == "running" or now_ms() - job.updated_at_ms < PICKUP_PATIENCE_MS
