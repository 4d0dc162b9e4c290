"""How long work reports its progress, and leaves its inner loop when a stop is asked for."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, Protocol

Activity = Literal["collecting", "training", "warming_up", "evaluating"]


class Monitor(Protocol):
    """A learner's view of the outside. Both calls are made in inner loops, so they must be cheap."""

    def stop_requested(self) -> bool:
        return False

    def report(self, activity: Activity, done: int, total: int) -> None:
        return None


class Unwatched(Monitor):
    """A monitor that never asks for a stop."""


class Stopped(Exception):
    """Unwinds the work in hand to the round, which ends with what was done so far."""


def check_in(monitor: Monitor, activity: Activity, done: int, total: int) -> None:
    monitor.report(activity, done, total)
    if monitor.stop_requested():
        raise Stopped


_job: ContextVar[Monitor | None] = ContextVar("job", default=None)


@contextmanager
def cancellable(monitor: Monitor) -> Iterator[None]:
    """For a job, which keeps nothing of unfinished work, and so may be left in the middle of a move."""
    token = _job.set(monitor)
    try:
        yield
    finally:
        _job.reset(token)


def check_not_cancelled() -> None:
    """For a player, which has no monitor of its own. Outside a job it does nothing."""
    monitor = _job.get()
    if monitor and monitor.stop_requested():
        raise Stopped


class Progress:
    """A piece of work of a known size."""

    def __init__(self, monitor: Monitor, activity: Activity, total: int) -> None:
        self._monitor, self._activity, self._total = monitor, activity, total
        self.done = 0

    def advance(self, amount: int = 0) -> None:
        self.done += amount
        check_in(self._monitor, self._activity, min(self.done, self._total), self._total)
