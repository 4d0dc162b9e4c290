"""A phase's curves, kept in memory between requests so that a poll reads only the lines that are new."""

import threading
from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stages.storage.lines import parse_record
from stages.storage.paths import PhaseFolder
from training.runs.history.figures import GROUPS, RECORD, Group, last_saved

FILES_KEPT = 8
LAST_EPISODE = 2**53


class Curve(NamedTuple):
    name: str
    group: str
    episodes: NDArray[np.int64]
    values: NDArray[np.float64]


class _Follower:
    """Follows one metrics file as it grows, and starts over when a resume or a reset has cut it."""

    def __init__(self, path: Path, group: Group) -> None:
        self._path, self._group, self._lock = path, group, threading.Lock()
        self._start_over()

    def _start_over(self) -> None:
        self._columns: defaultdict[str, tuple[array[int], array[float]]]
        self._columns = defaultdict(lambda: (array("q"), array("d")))
        self._offset, self._last_line = 0, b""

    def curves(self, saved: int) -> list[Curve]:
        with self._lock:
            try:
                with self._path.open("rb") as file:
                    self._catch_up(file, saved)
            except FileNotFoundError:
                self._start_over()
            return [
                Curve(name, self._group.name, np.array(episodes), np.array(values))
                for name, (episodes, values) in self._columns.items()
            ]

    def _catch_up(self, file: BinaryIO, saved: int) -> None:
        # Each line bears its time, so one that was dropped and written again is never the same.
        file.seek(self._offset - len(self._last_line))
        if file.read(len(self._last_line)) != self._last_line:
            self._start_over()
            file.seek(0)
        for line in _whole_lines(file):
            record = parse_record(line, RECORD)
            if record and 0 <= record["episode"] <= LAST_EPISODE:
                if record["episode"] > saved and self._group.awaits_save(record):
                    return
                for name, value in self._group.figures_of(record).items():
                    episodes, values = self._columns[name]
                    episodes.append(record["episode"])
                    values.append(value)
            self._offset, self._last_line = self._offset + len(line), line


def _whole_lines(file: BinaryIO) -> Iterator[bytes]:
    """A line that is still being written ends the read: its rest must not pass for a line."""
    for line in file:
        if not line.endswith(b"\n"):
            return
        yield line


_follower = lru_cache(maxsize=FILES_KEPT)(_Follower)


def read_curves(folder: PhaseFolder) -> list[Curve]:
    saved = last_saved(folder)
    return [curve for group in GROUPS for curve in _follower(group.path_in(folder), group).curves(saved)]
