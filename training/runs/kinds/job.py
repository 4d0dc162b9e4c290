"""What the short runs on the job worker share. Each has a scratch folder, and the newest are kept."""

import os
import re
import uuid
from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Literal, Self

from stages.errors import MissingData, SnakeLabError, WriteFailed
from stages.formats.checkpoints import CheckpointEntry
from stages.formats.experiments import find_phase
from stages.formats.phase import PhaseFolder
from stages.storage import files, records
from stages.storage.folders import Folder
from stages.storage.locks import is_held, state_lock
from stages.storage.paths import run_dir
from stages.storage.records import Record
from stages.terms import PhaseName, now_ms
from training.monitoring import Stopped, cancellable
from training.policies.names import NamedPolicy, PolicyRow
from training.runs.lifecycle import control, stop_flags
from training.runs.lifecycle.monitor import RunMonitor
from training.runs.lifecycle.run import Dispatch, Run
from training.runs.lifecycle.runtime import Error, Runtime
from training.runs.phase.description import read_run

JobStatus = Literal["queued", "running", "succeeded", "failed"]

JOBS_KEPT = 50  # of each kind
INTERRUPTED = SnakeLabError("job_interrupted", "The server ended before the job did.")
CANCELLED = SnakeLabError("job_cancelled", "The job was cancelled.")


class Job(Run[Folder, None]):
    topic: ClassVar[str]  # names its kind's folder

    needs_slot = False
    failure_reason, crash_reason = "job_failed", "job_lost"
    when_cancelled, when_abandoned = CANCELLED, INTERRUPTED

    @abstractmethod
    def play(self, monitor: RunMonitor) -> None: ...

    @classmethod
    def of_id(cls, job_id: str) -> Self:
        return cls.at(f".run/jobs/{cls.topic}/{job_id}")

    @classmethod
    def find(cls, job_id: str) -> Self | None:
        is_kept = re.fullmatch("[0-9a-f]{32}", job_id) and cls.of_id(job_id).read_runtime().token
        return cls.of_id(job_id) if is_kept else None

    @classmethod
    def get(cls, job_id: str) -> Self:
        job = cls.find(job_id)
        if job is None:
            raise MissingData("unknown_job", f"There is no {cls.topic} job {job_id!r}.")
        return job

    @classmethod
    def every(cls) -> list[Self]:
        """The oldest first."""
        jobs = [cls.of_id(path.name) for path in files.children(run_dir() / "jobs" / cls.topic)]
        queued_at = {job: job.read_runtime().queued_at_ms for job in jobs}
        return sorted((job for job in jobs if queued_at[job]), key=queued_at.__getitem__)

    @classmethod
    def submit(
        cls,
        request: Record,
        weights: Sequence[Path | None],
        dispatch: Dispatch,
        earlier: Callable[[], Self | None] = lambda: None,
    ) -> Self:
        """Queue a new job, unless an `earlier` one answers the same request. It keeps its own `weights`."""
        with state_lock():
            if found := earlier():
                return found
            for old in cls.every()[:-JOBS_KEPT]:
                if not control.probe(old).is_live:
                    files.remove(old.folder.root)
            job = cls.of_id(uuid.uuid4().hex)
            try:
                for number, source in enumerate(weights):
                    if source:  # trimming must not take them
                        files.link_or_copy(source, job.weights(number).with_suffix(source.suffix))
                job.write_request(request)
                launch = control.claim(job, is_new=True)
            except SnakeLabError:
                files.remove(job.folder.root)
                raise
        control.hand_over(launch, dispatch)
        return job

    @property
    def id(self) -> str:
        return self.folder.root.name

    @property
    def runtime_path(self) -> Path:
        return self.folder.root / "runtime.json"

    @property
    def result(self) -> Path:
        return self.folder.root / "result.json"

    def state(self) -> Runtime:
        """A job that no worker will finish is failed here."""
        found = control.probe(self)
        if found.status == "crashed":
            with suppress(WriteFailed):
                control.repair(self)
        # A cancel counts at once: a worker that is importing or compiling cannot heed it for seconds.
        if found.status == "stopping" and stop_flags.raised_as_file(stop_flags.at_once(found.token)):
            return found.replace(status="failed", error=Error.of(CANCELLED), activity=None)
        return found

    def cancel(self) -> None:
        control.stop(self, at_once=True)

    def weights(self, number: int = 0) -> Path:
        return self.folder.root / "weights" / f"{number}.pt"

    def kept_policy(self, known: PolicyRow, number: int = 0) -> NamedPolicy:
        return replace(NamedPolicy.kept_at(self.weights(number), known), is_scratch=True)

    def write_request(self, request: Record) -> None:
        records.write(self.folder.run, request, durable=False)

    def work(self, monitor: RunMonitor) -> None:
        import torch

        # Two processes that each spin on every core slow each other many times over.
        torch.set_num_threads(min(torch.get_num_threads(), max(1, (os.cpu_count() or 1) // 2)))
        try:
            with cancellable(monitor):
                self.play(monitor)
        except Stopped:
            raise (CANCELLED if monitor.cancelled else INTERRUPTED) from None

    def waiting_since_ms(self, runtime: Runtime) -> int:
        """A job may wait long behind others, so it is given up only when the whole queue stands still."""
        paths = list(run_dir().glob("jobs/*/*/runtime.json"))
        if any(is_held(path.with_suffix(".lock")) for path in paths):
            return now_ms()
        others = filter(None, (records.read_if_sound(path, Runtime) for path in paths))
        return max([runtime.queued_at_ms, *(other.updated_at_ms for other in others if not other.error)])

    def mark_ended(self, runtime: Runtime) -> None:
        with suppress(WriteFailed):
            files.remove(self.weights().parent)


def job_status(runtime: Runtime) -> JobStatus:
    if runtime.is_live:
        return "queued" if runtime.status == "queued" else "running"
    return "failed" if runtime.error else "succeeded"


class CheckpointRequest(Record):
    stage_id: int
    phase: PhaseName
    run_id: str
    checkpoint_id: str
    player: PolicyRow
    game: str | None = None  # the one that it is about, if any
    trial: str | None = None

    @classmethod
    def of(cls, folder: PhaseFolder, checkpoint: CheckpointEntry, name: str, game: str | None = None) -> Self:
        return cls(
            stage_id=folder.size,
            phase=folder.phase,
            run_id=read_run(folder).run_id,
            checkpoint_id=checkpoint.id,
            player=PolicyRow(name=name, kind="checkpoint", episode=checkpoint.episode),
            game=game,
            trial=folder.trial,
        )

    @property
    def folder(self) -> PhaseFolder:
        return find_phase(self.stage_id, self.phase, self.trial)


class CheckpointJob(Job):
    """A job that one checkpoint of a phase plays."""

    def request(self) -> CheckpointRequest:
        return records.read(self.folder.run, CheckpointRequest)

    @classmethod
    def with_requests(cls) -> list[tuple[Self, CheckpointRequest]]:
        found = ((job, records.read_if_sound(job.folder.run, CheckpointRequest)) for job in cls.every())
        return [(job, request) for job, request in found if request]
