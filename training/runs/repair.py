"""Puts a phase in order after a crash, or after some of its files were lost. None of it needs torch."""

from contextlib import suppress

from rollouts import evals, manual, sets
from stages.errors import SnakeLabError
from stages.models.base import every_phase
from stages.storage import checkpoints, files, ownership
from stages.storage.files import Document
from stages.storage.locks import state_lock
from stages.storage.paths import PhaseFolder, data_root
from stages.storage.ranking import Shelves, best_of
from stages.storage.state import read_state
from training.runs import slot
from training.runs.pausing import mark_paused
from training.runs.probe import crash_cause
from training.runs.runtime import read_runtime


def repair_interrupted(*, queued_too: bool = True) -> list[PhaseFolder]:
    """Pause each phase that says it is running while no process trains it, and return those.

    At start-up that includes one still queued, since nothing may start by itself.
    """
    with state_lock():
        if queued_too and isinstance(waiting := slot.queued(), slot.LoopLaunch):
            slot.withdraw(waiting.folder)
        spared = [slot.working(), None if queued_too else slot.queued()]
        alive = {launch.folder for launch in spared if launch}
        running = (f for f in every_phase() if read_state(f.size).status(f.phase) == "running")
        interrupted = [folder for folder in running if folder not in alive]
        for folder in interrupted:
            repair_phase(folder)
    return interrupted


def repair_phase(folder: PhaseFolder) -> None:
    runtime = read_runtime(folder)
    mark_paused(folder, runtime, crash_cause(runtime))
    with suppress(SnakeLabError):  # the phase is paused, and a resume tidies again
        tidy(folder)


def tidy(folder: PhaseFolder) -> None:
    """Delete what no index names. Weights that await their eval stay, for a resume to take up."""
    ownership.check_none_newer(folder.size)
    saved = checkpoints.read_index(folder)
    games = evals.read_index(folder).up_to(checkpoints.saved_episode(saved))
    evals.write_index(folder, games)
    sets.sweep(folder.evals, games)
    checkpoints.sweep(folder, saved)
    with state_lock():
        manual.trim(folder)
        for draft in list(filter(files.draft_of, ownership.own_files(folder.root))):
            files.remove(draft)


def mend_checkpoints(folder: PhaseFolder) -> Shelves:
    """Drop the entries whose files are gone. A lost or damaged best is copied anew from the latest."""
    saved = checkpoints.read_index(folder)
    checkpoints.set_aside_unranked(folder, saved)
    if not saved.entries:  # every score is lost, and the next save would delete what was the best
        for unranked in checkpoints.on_disk(folder, "best"):
            ownership.set_aside(folder, unranked)
    for entry in saved.best:
        checkpoints.mend_best(folder, entry)
    best, latest = (_present(entries) for entries in (saved.best, saved.latest))
    if not best and (
        successor := best_of(one for one in latest if checkpoints.is_whole(data_root() / one["path"]))
    ):
        best = [checkpoints.copy_to_best(folder, successor)]
    mended = Shelves(best, latest)
    checkpoints.write_index(folder, mended)
    return mended


def _present(entries: list[Document]) -> list[Document]:
    return [entry for entry in entries if (data_root() / entry["path"]).is_file()]
