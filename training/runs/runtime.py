"""The runtime file, in which a run says what it is doing, and after its end, why it ended."""

from dataclasses import asdict, dataclass
from typing import Literal, get_args

from stages.errors import MissingData
from stages.storage import files
from stages.storage.files import Shape
from training.runs.evolving.folders import RunFolder

Ending = Literal["budget", "target", "minutes", "stop"]

ENDINGS = get_args(Ending)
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
    "ended_by": str | None,
    "to_budget": bool | None,
    "estimate": dict | None,
}
ESTIMATE: Shape = {
    "round_seconds": float | int,
    "remaining_seconds": float | int,
    "rounds": int,
    "budget_rounds": int,
    "quicker_recipe": str | None,
}


@dataclass(frozen=True)
class Estimate:
    """How long the phase takes at its measured speed."""

    round_seconds: float
    remaining_seconds: float  # until the budget is spent
    rounds: int  # done so far
    budget_rounds: int
    quicker_recipe: str | None = None  # when that takes hours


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
    ended_by: Ending | None = None
    to_budget: bool = False
    estimate: Estimate | None = None


def read_runtime(folder: RunFolder) -> Runtime:
    try:
        stored = files.read_json(folder.runtime, SHAPE)
    except MissingData:
        return Runtime()
    if stored["status"] not in STATUSES or stored.get("ended_by") not in (None, *ENDINGS):
        return Runtime()
    if (estimate := stored.pop("estimate", None)) and not files.shape_fault(estimate, ESTIMATE):
        stored["estimate"] = Estimate(**{name: estimate.get(name) for name in ESTIMATE})
    return Runtime(**{name: stored[name] for name in SHAPE if stored.get(name) is not None})


def write_runtime(folder: RunFolder, runtime: Runtime) -> None:
    files.write_json(folder.runtime, asdict(runtime), durable=False)
