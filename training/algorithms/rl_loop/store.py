"""Writes and reads a run's folder."""

import mmap
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from stages.errors import MissingData, SnakeLabError
from stages.storage import files, lines, records
from stages.storage.rl_loop import JOURNALS, LoopFolder, LoopMetrics
from training.policies.checkpoints import load_tensors, save_tensors
from training.tensorboard import EventLog

TAGS = {
    "avg_reward": "Reward/avg",
    "success_rate": "Success/rate",
    "exploration_rate": "Exploration/epsilon",
    "policy_stability": "Policy/stability",
}


def _whole_lines_within(path: Path, length: int) -> int:
    """After a power cut or a repair, the saved length may lie within a line, or beyond the file's end."""
    if path.stat().st_size == 0:
        return 0
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.rfind(b"\n", 0, length) + 1


class Store:
    def __init__(self, root: Path) -> None:
        self.folder = LoopFolder(str(root.absolute()))
        self._events = EventLog(self.folder.root / "tensorboard")
        self._saved_lengths = dict.fromkeys(JOURNALS, 0)  # of the journals that are yet to be cut back

    def append(self, journal: str, new_lines: Iterable[object]) -> None:
        self._drop_unsaved()
        lines.append(self.folder.journal(journal), *new_lines, durable=False)

    def add_eval(self, metrics: LoopMetrics) -> None:
        self.append("metrics", [metrics])
        if self._events.file is None:
            self._events.restart(metrics.episode - 1)
        scalars = {tag: value for name, tag in TAGS.items() if (value := getattr(metrics, name)) is not None}
        parts = {f"Reward/{part}": value for part, value in metrics.reward_parts.items()}
        self._events.add([(metrics.episode, time.time(), scalars | parts)])

    def write_state(self, state: Mapping[str, Any]) -> None:
        self._drop_unsaved()
        paths = {name: self.folder.journal(name) for name in JOURNALS}
        lengths = {name: path.stat().st_size if path.exists() else 0 for name, path in paths.items()}
        save_tensors(self.folder.state, records.versioned({"journals": lengths, **state}))

    def read_state(self) -> dict[str, Any] | None:
        if not (self.folder.state.exists() or self._has_results()):
            return None
        self.folder.check_none_newer()
        with suppress(MissingData):
            if isinstance(state := load_tensors(self.folder.state), dict) and "version" in state:
                return state
        raise self.damaged()

    def _has_results(self) -> bool:
        """Before its first save, a run has no best and one eval. Beginning again must overwrite no more."""
        metrics = self.folder.journal("metrics")
        evals = metrics.read_bytes().count(b"\n") if metrics.is_file() else 0
        return evals > 1 or self.folder.policy("best").exists()

    def rewind_to(self, state: Mapping[str, Any]) -> None:
        """The next write first cuts off what the journals gained after this save, so that no line repeats."""
        self._saved_lengths = {name: int(state["journals"][name]) for name in JOURNALS}

    def _drop_unsaved(self) -> None:
        for name, saved in self._saved_lengths.items():
            if (path := self.folder.journal(name)).exists():
                with files.changing(path):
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
        return MissingData("damaged_file", f"Cannot resume from {self.folder.state}: {cause}.")
