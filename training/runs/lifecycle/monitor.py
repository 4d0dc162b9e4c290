"""Watches a run from threads of its own: the stop flags come in, and the heartbeat goes out."""

import logging
import os
import threading
import time
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path

from stages.errors import SnakeLabError, TrainingFailed, WriteFailed
from stages.storage import locks
from stages.terms import now_ms
from training.monitoring import Activity, Stopped
from training.runs.lifecycle import stop_flags
from training.runs.lifecycle.runtime import Ending, Runtime
from training.scores import EvalSummary

log = logging.getLogger(__name__)

WATCH_SECONDS, HEARTBEAT_SECONDS, HEALTH_SECONDS = 0.1, 0.5, 10
# While `serve` restarts its web server, a request waits. One that is gone for good refuses at once.
HEALTH_TIMEOUT_SECONDS = 120
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # whatever HTTP_PROXY says


def health_fault(url: str, timeout: float) -> str | None:
    try:
        DIRECT.open(url, timeout=timeout).close()
    except (OSError, HTTPException) as error:
        return str(getattr(error, "reason", error))
    return None


@dataclass(frozen=True)
class Limits:
    """When a run ends unasked. With none set, it goes on until a stop or an end of its own."""

    rounds: int | None = None  # this many more
    total_rounds: int | None = None  # or else, until it has done this many
    to_budget: bool = False  # or else, until the recipe's budget is spent
    minutes: float | None = None


@dataclass
class RunProgress:
    """How far a run has got. The run writes it, and anyone may look."""

    runtime: Runtime
    episode: int = 0
    rounds: int = 0
    target_rounds: int | None = None
    last_eval: EvalSummary | None = None
    ending: Ending = "budget"
    saved: bool = False  # whether this start or resume has saved any weights


@dataclass(frozen=True)
class Host:
    """How the process that hosts a run steers it."""

    pause: threading.Event = field(default_factory=threading.Event)
    at_once: threading.Event = field(default_factory=threading.Event)  # and skip the last eval too
    limits: Limits = Limits()
    health_url: str | None = None  # a worker's server
    on_beat: Callable[[RunProgress], None] = lambda progress: None


class RunMonitor:
    """Holds the run's locks from its making until `release`."""

    def __init__(
        self, runtime: Runtime, write_runtime: Callable[[Runtime], None], lock_paths: list[Path], host: Host
    ) -> None:
        self.host, self._write_runtime, self._token = host, write_runtime, str(runtime.token)
        self._lock_paths, self._locks = lock_paths, list(map(locks.hold, lock_paths))
        self._stop, self._over = threading.Event(), threading.Event()
        self._heart = threading.Thread(target=self._keep_watch, name="heartbeat", daemon=True)
        self._deadline, self._checked_at = float("inf"), time.monotonic()
        self.cancelled = False  # whether a user asked for a stop at once
        self.failure: SnakeLabError | None = None  # why it had to stop, if nobody asked
        self.runtime = runtime.replace(activity="starting", pid=os.getpid())
        self.progress = RunProgress(self.runtime)

    def __enter__(self) -> "RunMonitor":
        self._beat()
        self._heart.start()
        # A Redis that hangs blocks its reader, which must not hold up the heartbeat or the file flag.
        threading.Thread(target=self._watch_redis, name="redis-flag", daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._over.set()
        self._heart.join()
        self.host.on_beat(self.progress)

    def release(self) -> None:
        for lock in self._locks:
            lock.close()

    def stop_requested(self) -> bool:
        return self._stop.is_set() or self.host.pause.is_set()

    def stop_at_once(self) -> bool:
        return self.cancelled or self.host.at_once.is_set()

    def report(self, activity: Activity, done: int, total: int) -> None:
        """An eval is played to its end after an ordinary stop, so it is here that one can be given up."""
        if activity == "evaluating" and self.stop_at_once():
            raise Stopped
        self.runtime.activity, self.runtime.done, self.runtime.total = activity, int(done), int(total)

    def request_stop(self) -> None:
        self.progress.ending = "stop"
        self._stop.set()

    def start_clock(self) -> None:
        """The minutes count from here, so that loading is no part of them."""
        if self.host.limits.minutes is not None:
            self._deadline = time.monotonic() + 60 * self.host.limits.minutes

    def look_for_stop(self) -> None:
        self._read_flags(stop_flags.raised_as_file)
        if self.host.pause.is_set():
            self.request_stop()
        elif time.monotonic() >= self._deadline and not self._stop.is_set():
            self.progress.ending = "minutes"
            self._stop.set()

    def check_server(self) -> None:
        """No run goes on with nobody left to stop it."""
        if (url := self.host.health_url) and (fault := health_fault(url, HEALTH_TIMEOUT_SECONDS)):
            self._fail("server_unreachable", f"Paused because the server at {url} did not answer ({fault}).")

    def check_server_if_due(self) -> None:
        """For a run that has no rounds."""
        if time.monotonic() - self._checked_at > HEALTH_SECONDS:
            self.check_server()
            self._checked_at = time.monotonic()

    def _fail(self, reason: str, message: str) -> None:
        self.failure = TrainingFailed(reason, message)
        self.request_stop()

    def _read_flags(self, is_raised: Callable[[str], bool]) -> None:
        if is_raised(self._token):
            self.cancelled |= is_raised(stop_flags.at_once(self._token))
            self.request_stop()

    def _keep_watch(self) -> None:
        last_beat = time.monotonic()
        while not self._over.wait(WATCH_SECONDS):
            self._check_locks()
            self.look_for_stop()
            self.host.on_beat(self.progress)
            if time.monotonic() - last_beat >= HEARTBEAT_SECONDS:
                last_beat = time.monotonic()
                self._beat()

    def _check_locks(self) -> None:
        """With its lock deleted, the run looks crashed, and misses a stop. It takes a new one, and pauses."""
        for index, path in enumerate(self._lock_paths):
            if not locks.is_in_place(self._locks[index]) and not locks.is_held(path):
                self._fail("lock_deleted", "Paused because the data folder's .run was deleted.")
                with suppress(WriteFailed):
                    deleted, self._locks[index] = self._locks[index], locks.hold(path)
                    deleted.close()

    def _watch_redis(self) -> None:
        while not self._over.wait(WATCH_SECONDS):
            self._read_flags(stop_flags.raised_in_redis)

    def _beat(self) -> None:
        self.runtime.heartbeat_at_ms = now_ms()
        self.runtime.status = "stopping" if self.stop_requested() else "running"
        with suppress(WriteFailed):  # on a full disk, it is the next save that pauses the run
            self._write_runtime(self.runtime)
