"""Carries out a launch of the RL Loop in this process, holding the training slot."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from stages.errors import SnakeLabError, TrainingFailed
from stages.storage.files import Document
from stages.storage.locks import state_lock
from stages.storage.paths import relative
from training.monitoring import Activity
from training.runs import slot, stop_flags
from training.runs.evolving.controls import hurry_token, mark_ended
from training.runs.evolving.plans import open_trainer, read_plan
from training.runs.health import check_server
from training.runs.monitor import RunMonitor, RunProgress
from training.runs.phase_log import phase_log
from training.runs.slot import LoopLaunch

log = logging.getLogger(__name__)

HEALTH_SECONDS = 10


@dataclass(frozen=True)
class Signals:
    """How the process that hosts a run steers it."""

    pause: threading.Event = field(default_factory=threading.Event)
    hurry: threading.Event = field(default_factory=threading.Event)  # skip the last comparison too
    minutes: float | None = None
    health_url: str | None = None
    on_beat: Callable[[RunProgress], None] = lambda progress: None


class _Training:
    """The run's monitor, which also ends the run when its server is gone and nobody could stop it."""

    def __init__(self, monitor: RunMonitor, health_url: str | None) -> None:
        self._monitor, self._health_url, self._checked_at = monitor, health_url, time.monotonic()
        self.failure: SnakeLabError | None = None

    def stop_requested(self) -> bool:
        return self.failure is not None or self._monitor.stop_requested()

    def report(self, activity: Activity, done: int, total: int) -> None:
        self._monitor.report(activity, done, total)
        if self._health_url and time.monotonic() - self._checked_at > HEALTH_SECONDS:
            try:
                check_server(self._health_url)
            except SnakeLabError as error:
                self.failure = error
            self._checked_at = time.monotonic()


@dataclass(frozen=True)
class _Concluding:
    launch: LoopLaunch
    hurry: threading.Event

    def stop_requested(self) -> bool:
        return self.hurry.is_set() or stop_flags.raised_as_file(hurry_token(self.launch))

    def report(self, activity: Activity, done: int, total: int) -> None:
        return None


def run_loop(launch: LoopLaunch, signals: Signals) -> Document | None:
    """Train until the run ends or is stopped, and return its figures. A voided launch does nothing."""
    lock = slot.take(launch)
    if lock is None:
        return None
    monitor, cause = RunMonitor(launch, signals.pause, signals.on_beat), None
    try:
        with phase_log(launch.folder), monitor:
            return _reporting_failures(launch, monitor, signals)
    except SnakeLabError as error:
        cause = error.message
        raise
    finally:
        with state_lock():
            with suppress(SnakeLabError):
                slot.free(lock)
            mark_ended(launch.folder, monitor.runtime, cause)


def _reporting_failures(launch: LoopLaunch, monitor: RunMonitor, signals: Signals) -> Document:
    try:
        return _evolve(launch, monitor, signals)
    except SnakeLabError as error:
        log.error("%s", error.message)
        raise
    except Exception as error:
        log.exception("%s failed.", launch.folder)
        cause, where = str(error).partition("\n")[0], relative(launch.folder.log)
        message = f"{launch.folder} failed with {type(error).__name__}: {cause} (see {where})."
        raise TrainingFailed("training_failed", message) from error


def _evolve(launch: LoopLaunch, monitor: RunMonitor, signals: Signals) -> Document:
    folder, plan = launch.folder, read_plan(launch.folder)
    trainer = open_trainer(folder)
    log.info("%s: %s, from episode %d.", folder, trainer.get_stats()["world"], trainer.episode)
    if signals.minutes is not None:
        monitor.stop_after(60 * signals.minutes)
    training = _Training(monitor, signals.health_url)
    ending = trainer.train(training)
    if training.failure:
        raise training.failure
    if trainer.episode or ending != "stop":
        monitor.report("evaluating", trainer.episode, plan.settings.training.max_episodes)
        trainer.conclude(_Concluding(launch, signals.hurry))
    stats = trainer.get_stats() | {"greedy_actions": trainer.greedy_actions(), "seed": plan.seed}
    log.info("%s %s at episode %d.", folder, "finished" if stats["ended_by"] else "paused", trainer.episode)
    paused_by = "minutes" if monitor.progress.ending == "minutes" else "stop"
    return stats | {"ended_by": stats["ended_by"] or paused_by}
