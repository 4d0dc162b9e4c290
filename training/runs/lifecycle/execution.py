"""Carries out a launch in this process, and records its end whatever happens."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from stages.errors import SnakeLabError, TrainingFailed, WriteFailed
from stages.storage.locks import state_lock
from stages.storage.paths import relative
from training.runs.lifecycle import control, slot
from training.runs.lifecycle.monitor import Host, RunMonitor
from training.runs.lifecycle.run import Launch, Result, Run
from training.runs.lifecycle.runtime import Error

log = logging.getLogger(__name__)


def execute(launch: Launch[Result], host: Host) -> Result | None:
    """Return the run's result, or raise its failure. A launch that is no longer waiting does nothing."""
    run, error = launch.run, None
    with state_lock():
        if not control.is_waiting(launch):
            return None
        lock_paths = [run.lock_path, *([slot.lock_path()] if run.needs_slot else [])]
        monitor = RunMonitor(run.read_runtime(), run.write_runtime, lock_paths, host)
        with suppress(WriteFailed):
            slot.withdraw(launch.token)
    try:
        with _logging_to(run.folder.log), monitor:
            return _work(run, monitor)
    except SnakeLabError as failure:
        error = Error.of(failure)
        raise
    finally:
        # The locks go first, so that whoever sees the run ended may resume it at once.
        with state_lock():
            monitor.release()
            control.end(run, monitor.runtime, error)


def _work(run: Run[Any, Result], monitor: RunMonitor) -> Result:
    try:
        result = run.work(monitor)
        if monitor.failure:
            raise monitor.failure
        monitor.runtime.ended_by = monitor.progress.ending
        return result
    except SnakeLabError as error:
        log.error("%s", error.message)
        raise
    except Exception as error:
        log.exception("%s failed.", run.folder)
        cause, where = str(error).partition("\n")[0], relative(run.folder.log)
        message = f"{run.folder} failed with {type(error).__name__}: {cause} (see {where})."
        raise TrainingFailed(run.failure_reason, message) from error
    finally:
        with suppress(SnakeLabError):
            monitor.runtime.lost_episodes = run.unsaved_episodes()
            run.tidy()


class _QuietFileHandler(logging.FileHandler):
    """On a full disk the run reports the failure once; logging would print a traceback for each line."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        return None


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    """Copy all that the `training` package logs into the run's folder."""
    handler = _QuietFileHandler(path, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logger = logging.getLogger("training")
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        with suppress(OSError):
            handler.close()
