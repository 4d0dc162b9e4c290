"""Carries out a launch in this process, and leaves the phase paused whatever happens."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from filelock import FileLock

from stages.errors import SnakeLabError, TrainingFailed
from stages.storage.locks import state_lock
from stages.storage.paths import PhaseFolder, relative
from training.runs import slot
from training.runs.health import check_server
from training.runs.limits import Limits
from training.runs.monitor import RunMonitor, RunProgress
from training.runs.pausing import mark_paused
from training.runs.phase_log import phase_log
from training.runs.repair import tidy
from training.runs.runtime import Runtime
from training.runs.slot import Launch

log = logging.getLogger(__name__)

UNTIL_STOPPED = Limits()


def run_launch(
    launch: Launch,
    shutdown: threading.Event | None = None,
    health_url: str | None = None,
    *,
    limits: Limits = UNTIL_STOPPED,
    on_beat: Callable[[RunProgress], None] = lambda progress: None,
) -> RunProgress | None:
    """Train until a stop or a limit, and return how far it got. A launch that was voided does nothing."""
    lock = slot.take(launch)
    if lock is None:
        return None
    monitor, cause = RunMonitor(launch, shutdown or threading.Event(), on_beat), None
    try:
        with phase_log(launch.folder), monitor:
            _train(launch.folder, monitor, limits, health_url)
        monitor.runtime.ended_by = monitor.progress.ending
    except SnakeLabError as error:
        cause = error.message
        raise
    finally:
        _finish(launch.folder, lock, monitor.runtime, cause)
    return monitor.progress


def _train(folder: PhaseFolder, monitor: RunMonitor, limits: Limits, health_url: str | None) -> None:
    try:
        # Only now, with the slot held and the heart beating: importing torch takes seconds.
        from training.runs.loop import train_phase

        train_phase(folder, monitor, limits, lambda: check_server(health_url) if health_url else None)
        log.info("%s paused at episode %d.", folder, monitor.progress.episode)
    except SnakeLabError as error:
        log.error("%s", error.message)
        raise
    except Exception as error:
        log.exception("%s failed.", folder)
        first_line = str(error).partition("\n")[0]
        message = f"{folder} failed with {type(error).__name__}: {first_line} (see {relative(folder.log)})."
        raise TrainingFailed("training_failed", message) from error
    finally:
        with suppress(SnakeLabError):
            tidy(folder)


def _finish(folder: PhaseFolder, lock: FileLock, runtime: Runtime, cause: str | None) -> None:
    # The slot is freed first, so that whoever sees the phase paused may resume it at once.
    with state_lock():
        with suppress(SnakeLabError):
            slot.free(lock)
        mark_paused(folder, runtime, cause)
