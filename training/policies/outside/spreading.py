"""Numbered pieces of work, shared between a bot's seats. Each has a core, and a thread that serves it."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Generic, TypeVar

from training.monitoring import Stopped, Unwatched, cancellable, check_not_cancelled
from training.policies.outside.seats import Seat

Result = TypeVar("Result")
MOST_SEATS = 16
SECONDS_BETWEEN_LOOKS = 0.1


def seat_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_SEATS)


class Spread(Unwatched, Generic[Result]):
    """A free seat takes the next hand, and does its pieces in order: if `fresh`, in a new process."""

    def __init__(
        self, seats: Sequence[Seat], work: Callable[[Seat, int], Result], hands: list[range], fresh: bool
    ) -> None:
        self._work, self._hands, self._fresh = work, iter(hands), fresh
        self._done: dict[int, Result] = {}
        self._error: Exception | None = None
        self._is_stopped = False
        # Not a pool, whose threads would hold up Python's exit until the last game.
        self._threads = [
            threading.Thread(target=self._serve, args=[seat], daemon=True) for seat in seats[: len(hands)]
        ]
        for thread in self._threads:
            thread.start()

    def stop_requested(self) -> bool:
        return self._is_stopped

    def stop(self) -> None:
        self._is_stopped = True
        for thread in self._threads:
            thread.join()

    def take(self) -> dict[int, Result]:
        """What has been done since the last look, after a moment's wait for the rest."""
        deadline = time.monotonic() + SECONDS_BETWEEN_LOOKS
        for thread in self._threads:
            thread.join(deadline - time.monotonic())
        check_not_cancelled()
        if self._error:
            raise self._error
        return {number: self._done.pop(number) for number in list(self._done)}

    def _serve(self, seat: Seat) -> None:
        try:
            with cancellable(self), suppress(Stopped):
                for hand in self._hands:
                    if self._fresh:
                        seat.close()
                    for number in hand:
                        check_not_cancelled()
                        self._done[number] = self._work(seat, number)
        except Exception as error:
            self._error, self._is_stopped = error, True
