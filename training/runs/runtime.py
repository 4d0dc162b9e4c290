"""The runtime file, in which a run says what it is doing, and after its end, why it ended."""

from dataclasses import asdict, dataclass

from stages.errors import MissingData
from stages.storage import files
from stages.storage.files import Shape
from training.runs.evolving.folders import RunFolder

STATUSES = ("idle", "queued", "running", "stopping", "stopped", "failed")
SHAPE: Shape = {
    "status": str,
    "heartbeat_at_ms": int | None,
    "last_error": str | None,
    "pid": int | None,
    "activity": str | None,
    "done": int | None,
    "total": int | None,
    "round_seconds": float | int | None,
    "device": str | None,
    "recipe": str | None,
}


@dataclass
class Runtime:
    status: str = "idle"
    heartbeat_at_ms: int | None = None
    last_error: str | None = None
    pid: int | None = None
    activity: str | None = None
    done: int = 0
    total: int = 0
    round_seconds: float | None = None
    device: str | None = None
    recipe: str | None = None


def read_runtime(folder: RunFolder) -> Runtime:
    try:
        stored = files.read_json(folder.runtime, SHAPE)
    except MissingData:
        return Runtime()
    if stored["status"] not in STATUSES:
        return Runtime()
    return Runtime(**{name: stored[name] for name in SHAPE if stored.get(name) is not None})


def write_runtime(folder: RunFolder, runtime: Runtime) -> None:
    files.write_json(folder.runtime, asdict(runtime), durable=False)
