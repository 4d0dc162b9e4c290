"""A phase's figures as TensorBoard events: one for each episode, in a file for each start or resume.

TensorBoard's own writer is not used: it writes from a thread of its own, which would hide a full disk.
"""

import io
import os
import re
import struct
import time
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from google.protobuf.message import DecodeError
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.summary.writer.record_writer import RecordWriter

from stages.storage import files
from stages.storage.paths import PhaseFolder
from training.runs.history.figures import Episode, read_episodes

FILE_PREFIX = "events.out.tfevents."
FILE_VERSION = "brain.Event:2"
RECORD_HEAD, CHECKSUM_BYTES = struct.Struct("<QI"), 4  # a record is its length, a checksum, data, a checksum


class TensorBoardLog:
    def __init__(self, folder: PhaseFolder, run_id: str) -> None:
        self._folder = folder
        # Named after the run, so that a TensorBoard that is open does not join a reset's curves to the old.
        self._home = folder.root / "tensorboard" / re.sub(r"\W", "_", run_id[:8])
        self._file = self._home / FILE_PREFIX

    def begin(self, last_episode: int) -> None:
        """Make the events say what the metrics do, which end at `last_episode`, and open a new file."""
        earlier = [
            path for path in files.children(self._home) if re.fullmatch(rf"{FILE_PREFIX}\d+", path.name)
        ]
        logged = max((_cut_after(path, last_episode) for path in earlier), default=-1)
        number = int(earlier[-1].name.removeprefix(FILE_PREFIX)) + 1 if earlier else 1
        self._file = self._home / f"{FILE_PREFIX}{number:06d}"
        # A TensorBoard that is open has read what was cut, and this tells it to forget that.
        restart = Event(
            wall_time=time.time(), step=logged + 1, session_log=SessionLog(status=SessionLog.START)
        )
        self._append([Event(wall_time=time.time(), file_version=FILE_VERSION), restart])
        if logged < last_episode:
            self._append(_event(one) for one in read_episodes(self._folder) if one.number > logged)

    def add(self, episode: Episode) -> None:
        self._append([_event(episode)])

    def _append(self, events: Iterable[Event]) -> None:
        files.make_folder(self._home)
        with files.changing(self._file), self._file.open("ab") as file:
            writer = RecordWriter(file)
            for event in events:
                writer.write(event.SerializeToString())


def _event(episode: Episode) -> Event:
    event = Event(wall_time=episode.timestamp_ms / 1000, step=episode.number)
    for group, figures in episode.figures().items():
        for name, value in figures.items():
            event.summary.value.add(tag=f"{group}/{name.removeprefix('eval_')}", simple_value=value)
    return event


def _cut_after(path: Path, last_episode: int) -> int:
    """Drop a torn record and any later episodes. Return the last episode left, or -1."""
    logged = -1
    with files.changing(path), path.open("rb") as file:
        size, length = path.stat().st_size, 0
        while (event := _next_event(file, size)) and event.step <= last_episode:
            logged, length = event.step if event.HasField("summary") else logged, file.tell()
        if length < size:
            os.truncate(path, length)
    return logged


def _next_event(file: BinaryIO, size: int) -> Event | None:
    try:
        length, _ = RECORD_HEAD.unpack(file.read(RECORD_HEAD.size))
        if not 0 < length <= size - file.tell() - CHECKSUM_BYTES:
            return None
        event = Event.FromString(file.read(length))
    except (struct.error, DecodeError):
        return None
    file.seek(CHECKSUM_BYTES, io.SEEK_CUR)
    return event
