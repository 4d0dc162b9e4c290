"""Child processes that are restarted when they die, and that cannot outlive their parent."""

import logging
import os
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress

logger = logging.getLogger(__name__)

RESTART_PAUSE_SECONDS = 1.0

# The shell becomes the command, leaving behind a watcher that reads a pipe from the parent. The pipe closes
# however the parent ends, kill -9 included, and the watcher then sends SIGTERM to the command and itself.
# The terminal's own signals are ignored: they would stop or end a run before it has saved.
TETHER = 'trap "" HUP TTOU; exec {0}<&0 </dev/null; (read _ <&{0}; kill 0) >/dev/null 2>&1 & exec "$@" {0}<&-'
SHELL_DESCRIPTORS = range(3, 10)  # a plain shell can name no others


class Child:
    def __init__(
        self, name: str, command: Sequence[str], environment: dict[str, str], inherited: Sequence[int]
    ) -> None:
        self.name = name
        self._command, self._environment, self._inherited = command, environment, inherited
        self._start()

    def _start(self) -> None:
        self._started_at = time.monotonic()
        spare = next(number for number in SHELL_DESCRIPTORS if number not in self._inherited)
        self._process = subprocess.Popen(
            ["/bin/sh", "-c", TETHER.format(spare), self.name, *self._command],
            stdin=subprocess.PIPE,
            env=os.environ | self._environment,
            pass_fds=self._inherited,
            # Ctrl-C then reaches only the parent, which ends things in order. A new session would do that
            # too, but Linux shares the processor out by session, and `nice serve` would have no effect.
            process_group=0,
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def revive(self) -> None:
        if self.alive or time.monotonic() - self._started_at < RESTART_PAUSE_SECONDS:
            return
        logger.warning("The %s ended with status %s. Starting it again.", self.name, self._process.returncode)
        self.kill()
        self._start()

    def ask_to_end(self) -> None:
        self._process.terminate()

    def kill(self) -> None:
        """End the command, if it still runs, and its watcher."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()
