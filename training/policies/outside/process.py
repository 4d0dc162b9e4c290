"""An outside program in any language: lines in and out, a limit on its time, and one clean-up."""

import fcntl
import os
import select
import signal
import subprocess
import termios
import time
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from training.monitoring import check_not_cancelled

POLL_SECONDS = 0.1
MOST_BYTES = 2**20  # of an answer, and of what it has printed since that was last taken
# It leads the program's process group, and kills that when its pipe closes: however we end, kill -9 included.
WATCHER = ("/bin/sh", "-c", "read _; kill -9 0")


class Ended(Exception):
    """The program ended before it answered. The text says how."""


class Process:
    """It reads standard input, and answers on standard output. After an error, it must be closed."""

    def __init__(self, command: Sequence[str], folder: str | None, variables: Mapping[str, str]) -> None:
        self.printed, self._answers, self._unsent = bytearray(), bytearray(), memoryview(b"")
        with ExitStack() as undo:
            # A group of its own also keeps Ctrl-C from it.
            watcher = undo.enter_context(subprocess.Popen(WATCHER, stdin=subprocess.PIPE, process_group=0))
            self._unread, self._input = os.pipe()
            for end in (self._unread, self._input):
                undo.callback(os.close, end)
            self._process = subprocess.Popen(
                command,
                stdin=self._unread,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env={**os.environ, **variables},
                process_group=watcher.pid,
            )
            undo.callback(_kill, undo.enter_context(self._process), watcher.pid)
            self.close = weakref.finalize(self, undo.pop_all().close)
        assert self._process.stdout and self._process.stderr
        self._output, self._errors = self._process.stdout.fileno(), self._process.stderr.fileno()
        os.set_blocking(self._input, False)
        self._pipes = select.poll()
        for pipe in (self._output, self._errors):
            self._pipes.register(pipe, select.POLLIN)

    def send(self, line: bytes) -> None:
        self._unsent = memoryview(line + b"\n")
        self._write()
        if self._unsent:
            self._pipes.register(self._input, select.POLLOUT)

    def wait_until_read(self, seconds: float) -> None:
        """For a program that does not say when it has loaded."""

        def has_read() -> bool:
            return not any(fcntl.ioctl(self._unread, termios.FIONREAD, bytes(4))) or self._has_answered()

        self._wait(has_read, seconds, 0.002)

    def receive(self, seconds: float) -> bytes:
        self._wait(self._has_answered, seconds, POLL_SECONDS)
        line, _, self._answers = self._answers.partition(b"\n")
        return bytes(line)

    def _has_answered(self) -> bool:
        return not self._unsent and (b"\n" in self._answers or len(self._answers) > MOST_BYTES)

    def _wait(self, is_done: Callable[[], bool], seconds: float, between_looks: float) -> None:
        deadline = time.monotonic() + seconds
        check_not_cancelled()
        while not is_done():
            left = deadline - time.monotonic()
            ready = self._pipes.poll(1000 * max(min(left, between_looks), 0))
            for pipe, _ in ready:
                self._serve(pipe)
            if is_done():
                return
            if not ready and self._process.poll() is not None:  # one that it started may hold the pipes open
                raise self._ended()
            if left < 0:
                raise TimeoutError
            check_not_cancelled()

    def _serve(self, pipe: int) -> None:
        if pipe == self._input:
            self._write()
            if not self._unsent:
                self._pipes.unregister(pipe)
            return
        received = os.read(pipe, 2**16)
        if not received:
            self._pipes.unregister(pipe)
        kept = self._answers if pipe == self._output else self.printed
        if len(kept) <= MOST_BYTES:
            kept += received
        if pipe == self._output and not received:
            self._last_words()
            raise self._ended()

    def _last_words(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        if self._errors in dict(self._pipes.poll(0)):
            self._serve(self._errors)

    def _write(self) -> None:
        with suppress(BlockingIOError):
            self._unsent = self._unsent[os.write(self._input, self._unsent) :]

    def _ended(self) -> Ended:
        self.close()
        status = self._process.returncode
        return Ended(f"with status {status}" if status >= 0 else f"by signal {-status}")


def descendants(pid: int) -> list[int]:
    """Linux lists them, with any that have left the process group."""
    children: list[int] = []
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208 (pathlib would slow each game's end)
            children += map(int, Path(f"/proc/{pid}/task/{thread}/children").read_bytes().split())
    return [*children, *(descendant for child in children for descendant in descendants(child))]


def kill_each(pids: Sequence[int]) -> None:
    for pid in pids:
        with suppress(ProcessLookupError, PermissionError):
            os.kill(pid, signal.SIGKILL)


def _kill(process: subprocess.Popen[bytes], group: int) -> None:
    family = [process.pid, *descendants(process.pid)] if process.poll() is None else []
    kill_each([-group, *family])
