"""How a run of the RL Loop stands, told from the slot's lock and from its files."""

from contextlib import suppress
from dataclasses import replace

from stages.errors import MissingData
from stages.storage import files
from stages.storage.files import Document, Shape
from stages.storage.locks import state_lock
from training.runs import slot, stop_flags
from training.runs.evolving.folders import LoopFolder
from training.runs.probe import crash_cause
from training.runs.runtime import Runtime, read_runtime

LIVE = ("queued", "running", "stopping")
RATES = ("avg_reward", "success_rate", "exploration_rate", "policy_stability", "best_held_out_rate")
STATS: Shape = {
    "world": str,
    "ended_by": str | None,
    **dict.fromkeys(("episodes", "questions", "attributions", "best_episode", "unseen_games"), int),
    **dict.fromkeys((*RATES, "unseen_rate_before", "unseen_rate"), float | int | None),
}


def live_launch(folder: LoopFolder) -> slot.LoopLaunch | None:
    launch = slot.queued() or slot.working()
    return launch if isinstance(launch, slot.LoopLaunch) and launch.folder == folder else None


def read_stats(folder: LoopFolder) -> Document | None:
    """None until the first eval. A damaged file is written anew at the next."""
    with suppress(MissingData):
        return dict.fromkeys(STATS) | files.read_json(folder.files.stats, STATS)
    return None


def probe(folder: LoopFolder) -> Runtime:
    found = _look(folder)
    if found.status == "crashed":
        # A run that ends between two of our reads looks crashed. It cannot do so under the lock.
        with state_lock():
            return _look(folder)
    return found


def _look(folder: LoopFolder) -> Runtime:
    launch, runtime = live_launch(folder), read_runtime(folder)
    if launch:
        stopping = runtime.status == "stopping" or stop_flags.raised_as_file(launch.token)
        working = "stopping" if stopping else "running"
        return replace(runtime, status="queued" if slot.queued() == launch else working)
    runtime = replace(runtime, activity=None)
    if runtime.status in LIVE:
        return replace(runtime, status="crashed", last_error=crash_cause(runtime))
    if runtime.last_error:
        return replace(runtime, status="failed")
    finished = (read_stats(folder) or {}).get("ended_by") is not None
    return replace(runtime, status="finished" if finished else "paused")
