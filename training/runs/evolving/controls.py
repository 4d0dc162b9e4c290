"""Starting, stopping and resuming the RL Loop, for the API and the command alike. None of it needs torch."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from stages.errors import SnakeLabError, StateConflict, WriteFailed
from stages.storage import files
from stages.storage.locks import state_lock
from training.runs import slot, stop_flags
from training.runs.evolving import status
from training.runs.evolving.folders import LoopFolder, find_folder, loop_folders
from training.runs.evolving.plans import Plan, read_plan, write_plan
from training.runs.pausing import release_run_files, reserve_space
from training.runs.runtime import Runtime, read_runtime, write_runtime
from training.runs.slot import LoopLaunch
from training.settings.rl_loop import check_enabled

Dispatch = Callable[[LoopLaunch], None]


def start(plan: Plan, dispatch: Dispatch | None = None) -> LoopLaunch:
    """Make the run's folder, with a copy of its checkpoint, and claim the slot for it."""
    check_enabled(plan.settings)
    checkpoint = plan.checkpoint()
    with slot.kept_idle():
        folder = LoopFolder(max((other.number for other in loop_folders()), default=0) + 1)
        try:
            if checkpoint:
                files.write_bytes(folder.files.policy("start"), files.read_bytes(checkpoint))
            write_plan(folder, plan)
            launch = _queue(folder)
        except SnakeLabError:
            _forget(folder)
            raise
    return _hand_over(launch, dispatch, undo=_forget)


def resume(number: int, dispatch: Dispatch | None = None) -> LoopLaunch:
    folder = find_folder(number)
    with slot.kept_idle():
        plan = read_plan(folder)
        if status.probe(folder).status == "finished":
            advice = "" if plan.env else f" To go further, start a new run from evolve/{number}/best."
            raise StateConflict("run_finished", f"{folder} has finished.{advice}")
        launch = _queue(folder)
    return _hand_over(launch, dispatch, undo=lambda folder: mark_ended(folder, Runtime(), None))


def stop(number: int) -> None:
    """Ask the run to save and pause. Asked again, it skips its last comparison with the best."""
    folder = find_folder(number)
    with state_lock():
        launch, found = status.live_launch(folder), status.probe(folder)
        if launch is None:
            raise StateConflict("not_running", f"{folder} is not running.")
        if found.status == "queued":
            mark_ended(folder, read_runtime(folder), None)
        else:
            stop_flags.raise_flag(hurry_token(launch) if found.status == "stopping" else launch.token)


def hurry_token(launch: LoopLaunch) -> str:
    return f"{launch.token}-at-once"


def mark_ended(folder: LoopFolder, runtime: Runtime, error: str | None) -> None:
    """Call this under the state lock, once no process is carrying out the run."""
    slot.withdraw(folder)
    with suppress(WriteFailed):
        release_run_files()
        write_runtime(folder, replace(runtime, status="failed" if error else "stopped", last_error=error))


def _queue(folder: LoopFolder) -> LoopLaunch:
    reserve_space()
    write_runtime(folder, Runtime(status="queued"))
    return slot.claim_for_loop(folder)


def _hand_over(
    launch: LoopLaunch, dispatch: Dispatch | None, undo: Callable[[LoopFolder], None]
) -> LoopLaunch:
    try:
        if dispatch:
            dispatch(launch)
    except Exception:
        with state_lock():
            if slot.queued() == launch:
                undo(launch.folder)
        raise
    return launch


def _forget(folder: LoopFolder) -> None:
    with suppress(WriteFailed):
        slot.withdraw(folder)
        files.remove(folder.root)
        files.remove(folder.runtime)
