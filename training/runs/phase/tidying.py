"""Putting a phase's folder in order after a crash, once no process writes to it."""

from rollouts.stored import evals, manual, sets
from stages.formats import checkpoints
from stages.formats.phase import PhaseFolder
from stages.storage import files, lines
from stages.storage.locks import state_lock


def unsaved_episodes(folder: PhaseFolder) -> int:
    saved = _newest_weights(folder)
    return max(folder.episodes_noted() - saved, 0) if saved >= 0 else 0


def tidy(folder: PhaseFolder) -> None:
    """Delete what no index names. Weights that await their eval stay, for a resume to take up."""
    folder.check_none_newer()
    newest = _newest_weights(folder)
    if unsaved_episodes(folder):
        lines.drop_after(folder.metrics, newest)
        folder.note(episode=newest)
    index, games = checkpoints.read_index(folder), evals.read_index(folder).up_to(newest)
    evals.write_index(folder, games)
    sets.sweep(folder, folder.evals, games)
    checkpoints.sweep(folder, index)
    with state_lock():
        manual.trim(folder)
        for draft in list(filter(files.draft_of, folder.own_files())):
            files.remove(draft)


def _newest_weights(folder: PhaseFolder) -> int:
    unranked = checkpoints.awaiting_eval(folder)
    return int(unranked.stem) if unranked else checkpoints.read_index(folder).episode_saved
