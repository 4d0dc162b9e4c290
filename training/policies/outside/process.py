"""An outside program in any language: lines in and out, a limit on its time, and one clean-up."""

import codecs
import io
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from stages.terms import as_text
from training.monitoring import check_not_cancelled

POLL_SECONDS = 0.1
SHOWN_CHARACTERS = 100_000  # of what it prints, since a slow terminal must not cost it its time
# The program talks on descriptor 3. The shell leaves behind a watcher, whose pipe closes however we end,
# kill -9 included, and which then kills the whole process group.
TETHER = 'exec 9<&0 </dev/null; (read _ <&9; kill -9 0) >/dev/null 2>&1 & exec "$@" 9<&- 3>&1 1>&2'


class Ended(Exception):
    """The program ended before it answered. The text says how."""


class Process:
    def __init__(self, name: str, command: Sequence[str], variables: Mapping[str, str]) -> None:
        self._link, theirs = socket.socketpair()
        self._link.settimeout(POLL_SECONDS)
        with theirs:
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", TETHER, "sh", *command],
                stdin=subprocess.PIPE,
                stdout=theirs.fileno(),
                stderr=subprocess.PIPE,
                env={**os.environ, **variables},
                process_group=0,  # which also keeps Ctrl-C from it
            )
        log = threading.Thread(target=_pass_on, args=[name, self._process.stderr], daemon=True)
        log.start()
        self.close = weakref.finalize(self, _end, self._process, self._link, log)

    def exchange(self, line: bytes, seconds: float) -> bytes:
        """Send a line, and return the one that answers it. After an error, the process must be closed."""
        unsent, answer, deadline = memoryview(line + b"\n"), bytearray(), time.monotonic() + seconds
        while not answer.endswith(b"\n"):
            check_not_cancelled()
            try:
                if unsent:
                    unsent = unsent[self._link.send(unsent) :]
                    continue
                received = self._link.recv(2**16)
            except TimeoutError:
                # A process that it has started may hold the link open.
                if self._process.poll() is not None:
                    raise self._ended() from None
                if time.monotonic() > deadline:
                    raise
                continue
            except OSError:
                received = b""
            if not received:
                raise self._ended()
            answer += received
        return bytes(answer)

    def _ended(self) -> Ended:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.close()
        status = self._process.returncode
        return Ended(f"with status {status}" if status >= 0 else f"by signal {-status}")


def _pass_on(name: str, printed: io.BufferedReader) -> None:
    decoder, room = codecs.getincrementaldecoder("utf-8")("backslashreplace"), SHOWN_CHARACTERS
    with printed:
        for chunk in iter(printed.read1, b""):
            if room <= 0:
                continue
            text = decoder.decode(chunk)[:room]
            room -= len(text)
            with suppress(OSError, ValueError):  # our own standard error may be closed
                sys.stderr.write(
                    as_text(text if room else f"{text}\n(No more is shown of what {name} prints.)\n")
                )


def _descendants(pid: int) -> list[int]:
    """Linux lists them, with any that have left the process group."""
    children: list[int] = []
    with suppress(OSError):
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            children += map(int, listing.read_text().split())
    return [*children, *(descendant for child in children for descendant in _descendants(child))]


def _end(process: subprocess.Popen[bytes], link: socket.socket, log: threading.Thread) -> None:
    descendants = _descendants(process.pid) if process.poll() is None else []
    for pid in (-process.pid, *descendants):  # the first is the whole group
        with suppress(ProcessLookupError, PermissionError):
            os.kill(pid, signal.SIGKILL)
    process.wait()
    assert process.stdin
    process.stdin.close()
    link.close()
    log.join(1)
