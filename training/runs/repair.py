"""Puts a phase in order after a crash, or after some of its files were lost. None of it needs torch."""

from contextlib import suppress
from pathlib import Path

from rollouts import evals, manual, sets
from stages.errors import SnakeLabError
from stages.models.base import every_phase
from stages.storage import checkpoints, files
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
    saved = checkpoints.read_index(folder)
    games = evals.read_index(folder).up_to(checkpoints.saved_episode(saved))
    evals.write_index(folder, games)
    sets.sweep(folder.evals, games)
    checkpoints.sweep(folder, saved)
    with state_lock():
        manual.trim(folder)
        for draft in list(folder.root.rglob(f".*{files.DRAFT_SUFFIX}")):
            files.remove(draft)


def mend_checkpoints(folder: PhaseFolder) -> Shelves:
    """Drop the entries whose files are gone. A lost best is copied anew from the best of the latest."""
    saved = checkpoints.read_index(folder)
    best, latest = (_present(entries) for entries in (saved.best, saved.latest))
    if not saved.entries:  # every score is lost, and the next save would delete what was the best
        for unranked in checkpoints.on_disk(folder, "best"):
            set_aside(folder, unranked)
    if not best and (successor := best_of(latest)):
        best = [checkpoints.copy_to_best(folder, successor)]
    mended = Shelves(best, latest)
    checkpoints.write_index(folder, mended)
    return mended


def _present(entries: list[Document]) -> list[Document]:
    return [entry for entry in entries if (data_root() / entry["path"]).is_file()]


def set_aside(folder: PhaseFolder, path: Path) -> None:
    """Move a file that cannot be read out of the way. It is never deleted: a newer version may read it."""
    target = folder.root / "unreadable" / "-".join(path.relative_to(folder.root).parts)
    if path.exists() or path.is_symlink():
        files.make_folder(target.parent)
        with files.changing(target):
            path.replace(target)
