"""Where everything lies under the data folder."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from stages.errors import MissingData
from stages.terms import PhaseName, Shelf


def data_root() -> Path:
    return Path(settings.SNAKE_DATA_DIR)


def stage_index_path() -> Path:
    return data_root() / "index.json"


def events_path() -> Path:
    return data_root() / "events.jsonl"


def run_dir() -> Path:
    """Locks, flags and heartbeats: nothing here is worth keeping once every process has ended."""
    return data_root() / ".run"


def stage_dir(size: int) -> Path:
    return data_root() / "stages" / str(size)


def state_path(size: int) -> Path:
    return stage_dir(size) / "state.json"


class TrainingFolder(ABC):
    """The folder of anything that trains: a phase, or a run of the RL Loop."""

    @property
    @abstractmethod
    def root(self) -> Path: ...

    @property
    def run(self) -> Path:
        return self.root / "run.json"

    @property
    def log(self) -> Path:
        return self.root / "train.log"


@dataclass(frozen=True)
class PhaseFolder(TrainingFolder):
    """One phase of one stage, and the paths of its files."""

    size: int
    phase: PhaseName

    def __str__(self) -> str:
        return f"Stage {self.size} {self.phase.upper()}"

    @property
    def root(self) -> Path:
        return stage_dir(self.size) / self.phase

    @property
    def parent_weights(self) -> Path:
        """The phase's own copy of a parent that lies elsewhere than in the phase before it."""
        return self.root / "parent.pt"

    @property
    def metrics(self) -> Path:
        return self.root / "metrics" / "episodes.jsonl"

    @property
    def eval_history(self) -> Path:
        return self.root / "metrics" / "evals.jsonl"

    @property
    def checkpoints(self) -> Path:
        return self.root / "checkpoints"

    @property
    def evals(self) -> Path:
        return self.root / "evals"

    @property
    def manual(self) -> Path:
        return self.root / "manual"

    @property
    def train_rollouts(self) -> Path:
        return self.root / "train_rollouts"

    @property
    def runtime(self) -> Path:
        return run_dir() / f"{self.size}-{self.phase}-runtime.json"

    def checkpoint(self, shelf: Shelf, checkpoint_id: str) -> Path:
        return self.checkpoints / shelf / f"{checkpoint_id}.pt"


def relative(path: Path) -> str:
    """How files and messages name `path`: from the data folder, so that the folder can be moved."""
    root = data_root()
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def is_plain_relative(stored: str) -> bool:
    """Whether `stored`, read as text, stays under the folder that it starts from."""
    return not ({"", ".."} & set(stored.split("/")) or set(stored) & set("\\:\0"))


def locate(stored: str) -> Path:
    """Return the file that an index names, unless the name or a link leads out of the data folder."""
    root = data_root()
    if not is_plain_relative(stored) or not (root / stored).resolve().is_relative_to(root.resolve()):
        raise MissingData("path_outside_data", f"The path {stored!r} leads outside the data folder.")
    return root / stored
