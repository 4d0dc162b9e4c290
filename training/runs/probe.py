"""Whether a stage is really training, told from the slot's lock and not from what its state says."""

from dataclasses import dataclass, replace

from stages.storage.locks import state_lock
from stages.storage.paths import PhaseFolder
from stages.storage.state import read_state
from stages.terms import PhaseName
from training.runs import slot, stop_flags
from training.runs.runtime import Runtime, read_runtime


@dataclass
class Probe(Runtime):
    phase: PhaseName | None = None
    alive: bool = False  # a process holds the slot for this phase, or a worker is about to
    effective_training: bool = False
    stale_running: bool = False


def probe(size: int) -> Probe:
    found = _look(size)
    if found.stale_running:
        # A run that ends between two of our reads looks crashed. It cannot do so under the lock.
        with state_lock():
            return _look(size)
    return found


def _look(size: int) -> Probe:
    state = read_state(size)
    if state.current_phase is None:
        return Probe()
    folder = PhaseFolder(size, state.current_phase)
    launch = slot.live_launch(folder) if state.status(folder.phase) == "running" else None
    found = Probe(**vars(read_runtime(folder)), phase=folder.phase)
    if launch:
        return _live(found, launch)
    found = replace(found, activity=None, done=0, total=0)
    if state.status(folder.phase) == "running":
        return replace(found, status="crashed", stale_running=True, last_error=crash_cause(found))
    return replace(found, status="failed" if found.last_error else "stopped")


def _live(found: Probe, launch: slot.Launch) -> Probe:
    found = replace(found, alive=True, effective_training=True)
    if slot.queued() == launch:
        return replace(found, status="queued")
    if found.status == "stopping" or stop_flags.raised_as_file(launch.token):
        activity = "evaluating" if found.activity == "evaluating" else "stopping"
        return replace(found, status="stopping", activity=activity)
    return replace(found, status="running", activity=found.activity or "starting")


def crash_cause(runtime: Runtime) -> str:
    if runtime.last_error:
        return runtime.last_error
    if runtime.status == "queued":
        return "No worker took up the run."
    process = f"The training process (pid {runtime.pid})" if runtime.pid else "The training process"
    return f"{process} ended without pausing: it was killed, ran out of memory, or the machine went down."
