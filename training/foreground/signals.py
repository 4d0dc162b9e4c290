"""Turns Ctrl-C, or a notebook's stop button, into a pause."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from training.runs.lifecycle.monitor import Host

Signals = tuple[signal.Signals, ...]


@contextmanager
def steered_by_signals(
    *, patient: bool, signals: Signals = (signal.SIGINT, signal.SIGTERM)
) -> Iterator[Host]:
    """Ctrl-C pauses, and a second one skips the last eval. So does SIGTERM, unless the run is `patient`."""
    host = Host()

    def steer(number: int, frame: object) -> None:
        if host.at_once.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        if host.pause.is_set() if number == signal.SIGINT else not patient:
            host.at_once.set()
        host.pause.set()

    with handling(signals, steer):
        yield host


@contextmanager
def handling(signals: Signals, handler: Callable[[int, object], None]) -> Iterator[None]:
    in_main = threading.current_thread() is threading.main_thread()
    former = {number: signal.signal(number, handler) for number in signals if in_main}
    try:
        yield
    finally:
        for number, earlier in former.items():
            signal.signal(number, earlier)
