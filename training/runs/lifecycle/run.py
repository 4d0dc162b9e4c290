"""What a kind of run has to say of itself. The rest of the life cycle is the same for all."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

from stages.errors import SnakeLabError
from stages.storage import files, records
from stages.storage.folders import Folder, KeptFolder
from stages.terms import now_ms
from training.runs.lifecycle.monitor import RunMonitor
from training.runs.lifecycle.runtime import Runtime

OwnFolder = TypeVar("OwnFolder", bound=Folder)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Run(ABC, Generic[OwnFolder, Result]):
    """A kind needs only `work`. To be handed to a worker, it also needs a line in `RUN_KINDS`."""

    folder: OwnFolder

    folder_kind: ClassVar[type[Any]] = Folder
    needs_slot: ClassVar[bool] = True  # if not, it goes to the job worker, and runs beside training
    patient: ClassVar[bool] = False  # whether a shutdown waits for the eval that follows its last save
    failure_reason: ClassVar[str] = "training_failed"
    crash_reason: ClassVar[str] = "crashed"
    when_cancelled: ClassVar[SnakeLabError | None] = None  # by default a stop is a pause, and no failure
    when_abandoned: ClassVar[SnakeLabError] = SnakeLabError("crashed", "No worker took up the run.")

    @abstractmethod
    def work(self, monitor: RunMonitor) -> Result:
        """Do the run. Report to `monitor` as it goes, and return soon after that asks for a stop."""

    @classmethod
    def at(cls, place: str) -> Self:
        """The run whose folder has this `place`."""
        return cls(cls.folder_kind(place))

    @classmethod
    def every(cls) -> Iterable[Self]:
        """Those that a server checks for a crash when it starts."""
        return map(cls, cls.folder_kind.every()) if issubclass(cls.folder_kind, KeptFolder) else ()

    def mark_running(self) -> None:
        """Called when it is queued, for a kind that records that elsewhere too."""

    def mark_ended(self, runtime: Runtime) -> None:
        """Called however it ends, under the state lock."""

    def says_running(self, runtime: Runtime) -> bool:
        """If so, and no process is carrying it out, it has crashed."""
        return runtime.is_live

    def waiting_since_ms(self, runtime: Runtime) -> int:
        return runtime.queued_at_ms

    def unsaved_episodes(self) -> int:
        return 0

    def tidy(self) -> None:
        """Put the folder in order once no process writes to it."""

    def discard(self) -> None:
        """Take back a first start that could not be handed to a worker."""

    @property
    def runtime_path(self) -> Path:
        return self.folder.runtime

    @property
    def lock_path(self) -> Path:
        """Held by the process that carries the run out. A kill frees it, so a reused pid fools nobody."""
        return self.runtime_path.with_suffix(".lock")

    def forget_runtime(self) -> None:
        files.remove(self.runtime_path)
        files.remove(self.lock_path)

    def read_runtime(self) -> Runtime:
        return records.read_if_sound(self.runtime_path, Runtime) or Runtime()

    def write_runtime(self, runtime: Runtime) -> None:
        records.write(self.runtime_path, runtime.replace(updated_at_ms=now_ms()), durable=False)


AnyRun = Run[Any, Any]


@dataclass(frozen=True)
class Launch(Generic[Result]):
    """One start or resume, from its claim until a process takes it up."""

    run: Run[Any, Result]
    token: str
    is_new: bool = False


Dispatch = Callable[[Launch[Any]], None]
