"""TensorBoard events, in a file for each start or resume.

TensorBoard's own writer is not used: it writes from a thread of its own, which would hide a full disk.
"""

import io
import os
import re
import struct
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import BinaryIO

from google.protobuf.message import DecodeError
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.plugins.hparams.summary_v2 import hparams_pb
from tensorboard.summary.writer.record_writer import RecordWriter

from stages.storage import files

FILE_NAME = re.compile(r"events\.out\.tfevents\.(\d+)(\.[0-9a-f]{8})?")
RECORD_HEAD, CHECKSUM_BYTES = struct.Struct("<QI"), 4  # a record is its length, a checksum, data, a checksum


class EventLog:
    def __init__(self, folder: Path, hyperparameters: Mapping[str, object] | None = None) -> None:
        self._folder, self._hyperparameters = folder, hyperparameters
        self.file: Path | None = None

    def restart(self, last_step: int) -> int:
        """Cut the earlier files after `last_step`, and open a new one. Return the last step they hold."""
        earlier = {
            int(it[1]): path
            for path in files.children(self._folder)
            if (it := FILE_NAME.fullmatch(path.name))
        }
        logged = max((_cut_after(path, last_step) for path in earlier.values()), default=-1)
        self.file = self._folder / f"events.out.tfevents.{max(earlier, default=0) + 1:06d}"
        # A TensorBoard that is open has read what was cut, and this tells it to forget that.
        forget = Event(
            wall_time=time.time(), step=logged + 1, session_log=SessionLog(status=SessionLog.START)
        )
        self._append([Event(wall_time=time.time(), file_version="brain.Event:2"), forget])
        if self._hyperparameters:
            stated = hparams_pb(dict(self._hyperparameters))
            self._append([Event(wall_time=time.time(), step=max(logged, 0), summary=stated)])
        return logged

    def add(self, steps: Iterable[tuple[int, float, Mapping[str, float]]]) -> None:
        """Each is a step, its time, and its values by tag."""
        self._append(Event(wall_time=when, step=step, summary=_summary(own)) for step, when, own in steps)

    def _append(self, events: Iterable[Event]) -> None:
        assert self.file is not None
        files.make_folder(self._folder)
        with files.changing(self.file), self.file.open("ab") as file:
            for event in events:
                RecordWriter(file).write(event.SerializeToString())


def _summary(scalars: Mapping[str, float]) -> Summary:
    return Summary(value=[Summary.Value(tag=tag, simple_value=value) for tag, value in scalars.items()])


def _cut_after(path: Path, last_step: int) -> int:
    """Drop a torn record and any later steps. Return the last step left, or -1."""
    logged = -1
    with files.changing(path), path.open("rb") as file:
        size, length = path.stat().st_size, 0
        while (event := _next_event(file, size)) and event.step <= last_step:
            has_scalars = any(one.HasField("simple_value") for one in event.summary.value)
            logged, length = event.step if has_scalars else logged, file.tell()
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
