"""The job that compares policies. Asking imports nothing heavy; playing does."""

import uuid
from collections.abc import Callable
from pathlib import Path

from stages.errors import SnakeLabError, StateConflict
from stages.storage import files
from stages.terms import now_ms
from training.comparing import store
from training.comparing.store import ComparisonFolder
from training.evaluation.records import shared_size
from training.jobs import records
from training.jobs.records import Job
from training.jobs.requests import keep_weights
from training.monitoring import Monitor
from training.runs.named_policies import TEACHER_NAMES, NamedPolicy, find_policy

KIND = "comparison"


def request_comparison(
    policies: list[str], games: int, seed: int, dispatch: Callable[[str], None], size: int | None = None
) -> ComparisonFolder:
    """Queue the job, which has the comparison's own id."""
    players, now = [find_policy(name) for name in policies], now_ms()
    size = size or shared_size([player.facts.get("size") for player in players])
    job = Job(uuid.uuid4().hex, size, None, "", "", "", now, now, kind=KIND)
    folder = ComparisonFolder(job.job_id)
    request = {"policies": [one.name for one in players], "players": [one.summary() for one in players]}
    try:
        _enlist(job, players)
        files.write_json(
            folder.request, request | {"size": size, "games": games, "seed": seed, "created_at_ms": now}
        )
        dispatch(job.job_id)
    except SnakeLabError as error:
        records.finish(job, error)
        files.remove(folder.root)
        raise
    return folder


def _enlist(job: Job, players: list[NamedPolicy]) -> None:
    with records.jobs_lock():
        records.forget_old_jobs()
        records.save(job)
        for index, player in enumerate(players):
            if player.file:
                keep_weights(player.file, _weights(job, index))


def _weights(job: Job, index: int) -> Path:
    return job.more_weights / f"{index}.pt"


def comparison_jobs() -> dict[str, Job]:
    return {job.job_id: job for job in records.current_jobs() if job.kind == KIND}


def remove_comparison(folder: ComparisonFolder) -> None:
    with records.jobs_lock():
        job = comparison_jobs().get(folder.id)
        if job and job.unfinished:
            raise StateConflict(
                "comparison_running", "The comparison is still being played: cancel it first."
            )
        files.remove(folder.root)


def cancel_comparison(folder: ComparisonFolder) -> None:
    with records.jobs_lock():
        job = comparison_jobs().get(folder.id)
        if job is None or not job.unfinished:
            raise StateConflict("comparison_ended", "The comparison has ended already.")
        records.cancel(job)


def compare(job: Job, monitor: Monitor) -> None:
    from training.comparing.taping import play_comparison

    folder = store.find_folder(job.job_id)
    names = store.read_request(folder)["policies"]
    kept = [_weights(job, index) for index in range(len(names))]
    sources = [name if name in TEACHER_NAMES else path for name, path in zip(names, kept, strict=True)]
    try:
        play_comparison(folder, sources, monitor)
    except SnakeLabError as error:
        raise records.in_own_names(error, dict(zip(kept, names, strict=True))) from error
