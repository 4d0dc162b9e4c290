"""Files that grow a line at a time. A line counts once its newline is written."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice, takewhile
from pathlib import Path
from typing import BinaryIO, Generic, TypeVar

import orjson

from stages.errors import MissingData
from stages.storage import files, records
from stages.storage.records import Kind, Record

BLOCK_BYTES = 16 * 1024
UNNAMED = Path()  # a line that cannot be read is skipped, so no error has to name its file

Total = TypeVar("Total")


class EpisodeLine(Record):
    episode: int


def append(path: Path, *lines: object, durable: bool = True) -> None:
    content = b"".join(records.encode(records.versioned(line), orjson.OPT_APPEND_NEWLINE) for line in lines)
    with files.changing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file:
            # A line that a crash cut short must not swallow this one.
            file.write(b"\n" + content if _ends_mid_line(file) else content)
            file.flush()
            if durable:
                files.sync(file.fileno())


def _ends_mid_line(file: BinaryIO) -> bool:
    if file.seek(0, os.SEEK_END) == 0:
        return False
    file.seek(-1, os.SEEK_END)
    return file.read(1) != b"\n"


def parse(line: bytes, kind: type[Kind]) -> Kind | None:
    try:
        return records.decode(line, kind, UNNAMED) if line.endswith(b"\n") else None
    except MissingData:
        return None


def read(path: Path, kind: type[Kind]) -> Iterator[Kind]:
    """Yield every sound record, oldest first."""
    if path.is_file():
        with path.open("rb") as file:
            yield from filter(None, (parse(line, kind) for line in file))


def backwards(path: Path) -> Iterator[tuple[int, bytes]]:
    """Yield each whole line, newest first, with the offset of its end. Only what is asked for is read."""
    try:
        file = path.open("rb")
    except OSError:
        return
    with file:
        position, unread = file.seek(0, os.SEEK_END), b""
        while position > 0:
            step = min(position, max(BLOCK_BYTES, len(unread)))
            position = file.seek(position - step)
            block = file.read(step) + unread
            lines, end = block.splitlines(keepends=True), position + len(block)
            unread = lines.pop(0) if position > 0 and lines else b""
            for line in reversed(lines):
                if line.endswith(b"\n"):
                    yield end, line
                end -= len(line)


def tail(path: Path, kind: type[Kind], count: int) -> list[Kind]:
    """Return the last `count` sound records, oldest first."""
    return list(islice(filter(None, (parse(line, kind) for _, line in backwards(path))), count))[::-1]


def thinned(items: list[Kind], most: int) -> list[Kind]:
    """At most `most`, evenly spaced, with the first and the last."""
    stride = 1
    while len(items) > (most - 1) * stride + 1:
        stride *= 2  # so that the points already drawn stay where they are while the run grows
    return items[:-1:stride] + items[-1:]


def drop_after(path: Path, episode: int) -> None:
    """Cut the file after its last sound record of `episode` or an earlier one."""
    if path.is_file():
        found = ((end, parse(line, EpisodeLine)) for end, line in backwards(path))
        length = next((end for end, record in found if record and record.episode <= episode), 0)
        with files.changing(path):
            os.truncate(path, length)


class Follower(Generic[Total]):
    """Keeps a total of a growing file between requests, so that a poll reads only the lines that are new."""

    def __init__(self, path: Path, blank: Callable[[], Total]) -> None:
        self._path, self._blank, self._lock = path, blank, threading.Lock()
        self._total, self._offset, self._last_line = blank(), 0, b""

    @contextmanager
    def caught_up(self, add: Callable[[Total, bytes], bool]) -> Iterator[Total]:
        """`add` takes a line into the total, or returns False to leave it and the rest for later."""
        with self._lock:
            for line in self._new_lines():
                if not add(self._total, line):
                    break
                self._offset, self._last_line = self._offset + len(line), line
            yield self._total

    def _new_lines(self) -> Iterable[bytes]:
        # Each line bears its time, so one that a resume dropped and wrote again is never the same.
        last_line = None
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            file.seek(self._offset - len(self._last_line))
            last_line = file.read(len(self._last_line))
        if last_line != self._last_line:
            self._total, self._offset, self._last_line = self._blank(), 0, b""
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            file.seek(self._offset)
            yield from takewhile(lambda line: line.endswith(b"\n"), file)
