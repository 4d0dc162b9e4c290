"""Writes and reads a run's folder."""

import io
import mmap
import os
import time
import uuid
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import orjson
import torch
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from stages.durability import sync, sync_folder
from stages.errors import MissingData, SnakeLabError, WriteFailed
from training.algorithms.rl_loop.layout import JOURNALS, VERSION, RunFiles

JSON_LINE = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
TAGS = {
    "avg_reward": "Reward/avg",
    "success_rate": "Success/rate",
    "exploration_rate": "Exploration/epsilon",
    "policy_stability": "Policy/stability",
}


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise WriteFailed("write_failed", f"Could not write {path}: {error.strerror or error}.") from error


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.tmp")
    with writing(path):
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                sync(file.fileno())
            draft.replace(path)
            sync_folder(path.parent)
        finally:
            draft.unlink(missing_ok=True)


def _serialized(contents: Mapping[str, Any]) -> bytes:
    buffer = io.BytesIO()
    torch.save(contents, buffer)
    return buffer.getvalue()


def read_tensors(path: Path) -> dict[str, Any]:
    """What `path` holds, or nothing if it is damaged."""
    with suppress(Exception), zipfile.ZipFile(path) as archive:  # a foreign file can fail in any way
        if archive.testzip() is None:  # torch does not verify the checksums
            return dict(torch.load(path, map_location="cpu", weights_only=True))
    return {}


def _whole_lines_within(path: Path, length: int) -> int:
    """After a power cut or a repair, the saved length may lie within a line, or beyond the file's end."""
    if path.stat().st_size == 0:
        return 0
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.rfind(b"\n", 0, length) + 1


class Store:
    def __init__(self, root: Path) -> None:
        self.files = RunFiles(root)
        self._saved_lengths = dict.fromkeys(JOURNALS, 0)  # of the journals that are yet to be cut back

    def append(self, journal: str, records: Iterable[Mapping[str, Any]]) -> None:
        lines = b"".join(orjson.dumps({"version": VERSION, **one}, option=JSON_LINE) for one in records)
        path = self.files.journal(journal)
        self._drop_unsaved()
        with writing(path), path.open("ab") as file:
            file.write(lines)

    def write_policy(self, which: str, contents: Mapping[str, Any]) -> None:
        _replace(self.files.policy(which), _serialized(contents))

    def write_stats(self, stats: Mapping[str, Any]) -> None:
        _replace(self.files.stats, orjson.dumps({"version": VERSION, **stats}, option=JSON_LINE))

    def write_state(self, state: Mapping[str, Any]) -> None:
        self._drop_unsaved()
        paths = {name: self.files.journal(name) for name in JOURNALS}
        lengths = {name: path.stat().st_size if path.exists() else 0 for name, path in paths.items()}
        _replace(self.files.state, _serialized({"version": VERSION, "journals": lengths, **state}))

    def read_state(self) -> dict[str, Any] | None:
        if not (self.files.state.exists() or self._has_results()):
            return None
        state = read_tensors(self.files.state)
        if state.get("version") != VERSION:
            raise self.damaged()
        return state

    def _has_results(self) -> bool:
        """Before its first save, a run has no best and one eval. Beginning again must overwrite no more."""
        metrics = self.files.journal("metrics")
        evals = metrics.read_bytes().count(b"\n") if metrics.is_file() else 0
        return evals > 1 or self.files.policy("best").exists()

    def rewind_to(self, state: Mapping[str, Any]) -> None:
        """The next write first cuts off what the journals gained after this save, so that no line repeats."""
        self._saved_lengths = {name: int(state["journals"][name]) for name in JOURNALS}

    def _drop_unsaved(self) -> None:
        for name, saved in self._saved_lengths.items():
            if (path := self.files.journal(name)).exists():
                with writing(path):
                    os.truncate(path, _whole_lines_within(path, saved))
        self._saved_lengths = {}

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """A state that lacks a part, or has one of another shape, is damaged."""
        try:
            yield
        except SnakeLabError:
            raise
        except (LookupError, TypeError, ValueError, RuntimeError) as error:
            raise self.damaged() from error

    def damaged(self) -> MissingData:
        cause = "it is missing, damaged or of another version"
        return MissingData("damaged_file", f"Cannot resume from {self.files.state}: {cause}.")


class Curves:
    """Writes each eval at once, from the caller's thread, so that there is nothing to close or to lose."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / f"events.out.tfevents.{time.time_ns()}.{uuid.uuid4().hex[:8]}"

    def add(self, metrics: Mapping[str, Any]) -> None:
        scalars = {tag: metrics[name] for name, tag in TAGS.items()}
        scalars |= {f"Reward/{part}": value for part, value in metrics["reward_parts"].items()}
        values = [Summary.Value(tag=tag, simple_value=one) for tag, one in scalars.items() if one is not None]
        now, step = time.time(), metrics["episode"]
        # The START makes TensorBoard forget what an earlier, crashed run wrote from this step on.
        opening = [
            Event(wall_time=now, file_version="brain.Event:2"),
            Event(wall_time=now, step=step, session_log=SessionLog(status=SessionLog.START)),
        ]
        events = [] if self._path.exists() else opening
        with writing(self._path), self._path.open("ab") as file:
            for event in [*events, Event(wall_time=now, step=step, summary=Summary(value=values))]:
                RecordWriter(file).write(event.SerializeToString())
