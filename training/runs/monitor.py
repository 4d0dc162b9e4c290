"""Watches a run from threads of its own: the stop flags come in, and the heartbeat goes out."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from stages.errors import WriteFailed
from stages.terms import now_ms
from training.evaluation.records import EvalSummary
from training.monitoring import Activity
from training.runs import stop_flags
from training.runs.runtime import Ending, Runtime, read_runtime, write_runtime
from training.runs.slot import AnyLaunch

WATCH_SECONDS = 0.1
HEARTBEAT_SECONDS = 0.5


class EvalSkipped(Exception):
    """Unwinds the eval in hand. Its weights are saved, and a resume evaluates them."""


@dataclass
class RunProgress:
    """How far a run has got. The loop writes it, and anyone may look."""

    runtime: Runtime
    episode: int = 0
    rounds: int = 0
    target_rounds: int | None = None
    last_eval: EvalSummary | None = None
    ending: Ending = "budget"
    saved: bool = False  # whether this start or resume has saved any weights


class RunMonitor:
    def __init__(
        self, launch: AnyLaunch, shutdown: threading.Event, on_beat: Callable[[RunProgress], None]
    ) -> None:
        self._launch, self._shutdown, self._on_beat = launch, shutdown, on_beat
        self._stop, self._over = threading.Event(), threading.Event()
        self._deadline, self._skips_eval = float("inf"), False
        self._heart = threading.Thread(target=self._keep_watch, name="heartbeat", daemon=True)
        self.runtime = replace(read_runtime(launch.folder), status="running", activity="starting")
        self.runtime.pid = os.getpid()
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
        self._on_beat(self.progress)

    def stop_requested(self) -> bool:
        return self._stop.is_set() or self._shutdown.is_set()

    def report(self, activity: Activity, done: int, total: int) -> None:
        if self._skips_eval and activity == "evaluating":
            raise EvalSkipped
        self.runtime.activity, self.runtime.done, self.runtime.total = activity, int(done), int(total)

    def request_stop(self) -> None:
        self.progress.ending = "stop"
        self._stop.set()

    def stop_after(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds

    def look_for_stop(self) -> None:
        self._read_flags(stop_flags.raised_as_file)
        if self._shutdown.is_set():
            self.request_stop()
        elif time.monotonic() >= self._deadline and not self._stop.is_set():
            self.progress.ending = "minutes"
            self._stop.set()

    def _read_flags(self, is_raised: Callable[[str], bool]) -> None:
        if is_raised(self._launch.token):
            self.request_stop()
            self._skips_eval |= is_raised(stop_flags.skip_token(self._launch.token))

    def _keep_watch(self) -> None:
        last_beat = time.monotonic()
        while not self._over.wait(WATCH_SECONDS):
            self.look_for_stop()
            self._on_beat(self.progress)
            if time.monotonic() - last_beat >= HEARTBEAT_SECONDS:
                last_beat = time.monotonic()
                self._beat()

    def _watch_redis(self) -> None:
        while not self._over.wait(WATCH_SECONDS):
            self._read_flags(stop_flags.raised_in_redis)

    def _beat(self) -> None:
        self.runtime.heartbeat_at_ms = now_ms()
        self.runtime.status = "stopping" if self.stop_requested() else "running"
        with suppress(WriteFailed):  # on a full disk, it is the next save that pauses the run
            write_runtime(self._launch.folder, self.runtime)
