"""The job worker's side: does a job, such as playing a checkpoint's manual rollouts."""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack

from rollouts import manual
from rollouts.game.terms import PlayedGame
from rollouts.manual import MANUAL_ROLLOUTS
from stages.errors import SnakeLabError, StateConflict
from stages.storage.state import has_begun
from training.jobs import comparing, explaining, records
from training.jobs.records import Job
from training.monitoring import Activity
from training.runs.description import read_run
from training.settings.phase import Settings

logger = logging.getLogger(__name__)

PROGRESS_SECONDS = 0.5


class JobMonitor:
    def __init__(self, job: Job, shutdown: threading.Event) -> None:
        self._job, self._shutdown = job, shutdown
        self._reported_at = 0.0

    def stop_requested(self) -> bool:
        return False

    def report(self, activity: Activity, done: int, total: int) -> None:
        if self._shutdown.is_set():
            raise records.INTERRUPTED
        if time.monotonic() - self._reported_at >= PROGRESS_SECONDS:
            if self._job.cancel_flag.exists():
                raise records.CANCELLED
            self._reported_at = time.monotonic()
            records.save(self._job, done=self._job.total * int(done) // max(1, int(total)))


def run_job(job_id: str, shutdown: threading.Event) -> None:
    """Do the job, unless it has been done or given up already."""
    with ExitStack() as stack:
        with records.jobs_lock():
            job = records.find_job(job_id)
            if job.status != "queued":
                return
            stack.enter_context(records.worker_lock(job))
            job = records.save(job, status="running")
        records.finish(job, _attempt(job, JobMonitor(job, shutdown)))


def _attempt(job: Job, monitor: JobMonitor) -> SnakeLabError | None:
    try:
        _share_the_cores()
        WORK[job.kind](job, monitor)
    except SnakeLabError as error:
        return records.in_own_names(error, {job.weights: job.checkpoint_path})
    except Exception as error:
        logger.exception("The %s job on %s failed.", job.kind, job.checkpoint_path or job.job_id)
        return SnakeLabError("job_failed", f"{type(error).__name__}: {error}")
    return None


def _share_the_cores() -> None:
    """Two processes that each spin on every core slow each other many times over."""
    import torch

    torch.set_num_threads(min(torch.get_num_threads(), max(1, (os.cpu_count() or 1) // 2)))


def _replace_manual_set(job: Job, monitor: JobMonitor) -> None:
    generation = manual.next_generation(job.folder, job.checkpoint_id)
    games = _play(job, generation, monitor)
    manual.store_set(job.folder, job.run_id, job.checkpoint_id, games, generation)


WORK: dict[str, Callable[[Job, JobMonitor], None]] = {
    "manual": _replace_manual_set,
    explaining.KIND: explaining.explain,
    comparing.KIND: comparing.compare,
}


def _play(job: Job, generation: int, monitor: JobMonitor) -> list[PlayedGame]:
    from training import load_policy
    from training.evaluation.scoring import manual_seeds, play_games

    settings, phase = _settings(job), job.folder.phase
    rules = settings.snake.rules(job.stage_id, getattr(settings, phase).eval_max_steps)
    seeds = manual_seeds(job.stage_id, phase, int(job.checkpoint_id), MANUAL_ROLLOUTS, generation)
    return play_games(
        load_policy(job.weights), rules, seeds, record=MANUAL_ROLLOUTS, monitor=monitor
    ).recorded


def _settings(job: Job) -> Settings:
    run = read_run(job.folder) if has_begun(job.folder) else None
    if run is None or run.run_id != job.run_id:
        raise StateConflict("phase_was_reset", f"{job.folder} was reset before the games were played.")
    return run.settings
