"""The run's curves, as TensorBoard events."""

import time
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from training.evolve.store import writing

TAGS = {
    "avg_reward": "Reward/avg",
    "success_rate": "Success/rate",
    "exploration_rate": "Exploration/epsilon",
    "policy_stability": "Policy/stability",
}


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
