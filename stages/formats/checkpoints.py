"""A phase's checkpoint files and their index.

Writing this index is what makes a round's save count: readers ignore whatever is newer than it.
"""

import logging
import re
from pathlib import Path
from typing import Annotated

from pydantic import Field, model_validator

from stages.errors import MissingData
from stages.formats.index import Entry, Index, best_of
from stages.formats.phase import MetricsLine, PhaseFolder, Played
from stages.storage import files, lines, migrations, records
from stages.storage.headers import is_whole, plain_values, read_whole
from stages.storage.paths import locate, relative
from stages.storage.records import Maybe
from stages.terms import CHART_EPISODES, SHELVES, Shelf

log = logging.getLogger("training.checkpoints")  # so that it reaches the phase's log


class EvalScore(Played):
    """A line of the eval history."""

    id: Annotated[str, Field(pattern="^[0-9]{9}$")]
    episode: int
    created_at_ms: int
    coverage: float
    step_count: int
    length_max: Maybe[int] = None
    env_steps: Maybe[int] = Field(default=None, description="Played in training since the phase began.")
    held_out_agreement: Maybe[float] = Field(
        default=None, description="A clone's, with the moves of unseen games."
    )
    seconds: Maybe[float] = Field(default=None, description="Spent since then, on training and its evals.")

    _migrate = model_validator(mode="before")(migrations.score)


class CheckpointEntry(EvalScore, Entry):
    @property
    def rank(self) -> tuple[float, ...]:
        return self.coverage, -(self.openings_failed or 0), -self.step_count, self.created_at_ms

    def file(self) -> Path:
        """Return the file, unless it is missing or plainly not a checkpoint."""
        plain_values(path := locate(self.path))
        return path


CheckpointIndex = Index[CheckpointEntry]


def read_stored_index(folder: PhaseFolder) -> CheckpointIndex:
    path = folder.checkpoints / "index.json"
    return records.read(path, CheckpointIndex).checked(path)


def read_index(folder: PhaseFolder) -> CheckpointIndex:
    """If the stored index is lost, the files that are there are matched with their scores in the history."""
    try:
        return read_stored_index(folder)
    except MissingData:
        found = [on_disk(folder, shelf) for shelf in SHELVES]
    scores = {score.id: score for score in all_scores(folder.eval_history)} if any(found) else {}
    best, latest = (
        [CheckpointEntry(**vars(scores[one.stem]), path=relative(one)) for one in paths if one.stem in scores]
        for paths in found
    )
    return CheckpointIndex.empty().holding(best, latest)


def write_index(folder: PhaseFolder, index: CheckpointIndex) -> None:
    records.write(folder.checkpoints / "index.json", index)


def visible(folder: PhaseFolder) -> CheckpointIndex:
    """The index as a user sees it: empty once the phase has been reset."""
    return read_index(folder) if folder.has_begun() else CheckpointIndex.empty()


def find(folder: PhaseFolder, which: str) -> CheckpointEntry:
    """Return the checkpoint that `which` stands for: `best`, `latest` or an id."""
    index = visible(folder)
    for shelf in SHELVES:
        if found := next((entry for entry in index.on(shelf) if which in (shelf, entry.id)), None):
            return found
    raise MissingData("no_checkpoint", f"{folder} has no checkpoint {which!r}.")


def newest_metrics(folder: PhaseFolder, count: int = CHART_EPISODES) -> list[MetricsLine]:
    """Oldest first. The line that carries an eval is part of a save, and waits for its checkpoint."""
    found = lines.tail(folder.metrics, MetricsLine, count + 1) if folder.has_begun() else []
    if found and found[-1].eval and found[-1].episode > read_index(folder).episode_saved:
        found.pop()
    return found[max(0, len(found) - count) :]


def eval_curve(folder: PhaseFolder, most: int = CHART_EPISODES) -> list[EvalScore]:
    """The evals that count, oldest first. A long run's are thinned evenly, but for the first and the last."""
    if not folder.has_begun():
        return []
    saved = read_index(folder).episode_saved
    return lines.thinned([score for score in all_scores(folder.eval_history) if score.episode <= saved], most)


@files.cached_until_changed
def all_scores(history: Path) -> list[EvalScore]:
    return list(lines.read(history, EvalScore))


def on_disk(folder: PhaseFolder, shelf: Shelf) -> list[Path]:
    """The shelf's files, indexed or not, newest first."""
    found = files.children(folder.checkpoints / shelf)
    return [path for path in reversed(found) if re.fullmatch(r"[0-9]{9}\.pt", path.name)]


def awaiting_eval(folder: PhaseFolder) -> Path | None:
    """The newest weights, if their eval was skipped or cut off. They have no rank until a resume."""
    saved = read_index(folder).episode_saved
    return next((path for path in on_disk(folder, "latest") if int(path.stem) > saved), None)


def copy_to_best(folder: PhaseFolder, entry: CheckpointEntry) -> CheckpointEntry:
    """Give `entry` a file on the best shelf, so that trimming the latest cannot remove it."""
    path = folder.checkpoint("best", entry.id)
    files.write_bytes(path, files.read_bytes(locate(entry.path)))
    return entry.replace(path=relative(path))


def sweep(folder: PhaseFolder, *indexes: CheckpointIndex) -> None:
    """Delete the files that none of `indexes` names, but for weights that still await their eval."""
    kept = {entry.location for index in indexes for entry in index.entries}
    newest = max(index.episode_saved for index in indexes)
    kept |= {path for shelf in SHELVES for path in on_disk(folder, shelf) if int(path.stem) > newest}
    _set_aside_unranked(folder, indexes[-1])
    for best in indexes[-1].best:
        if folder.checkpoint("latest", best.id) not in kept:
            _mend_best(folder, best)
    for home in (folder.checkpoints / shelf for shelf in SHELVES):
        folder.remove_own(home, kept={home, *kept})


def mend_index(folder: PhaseFolder) -> CheckpointIndex:
    """Drop the entries whose files are gone. A lost or damaged best is copied anew from the latest."""
    index = read_index(folder)
    _set_aside_unranked(folder, index)
    if not index.entries:  # every score is lost, and the next save would delete what was the best
        for unranked in on_disk(folder, "best"):
            folder.set_aside(unranked)
    for best in index.best:
        _mend_best(folder, best)
    index = index.without(entry for entry in index.entries if not entry.location.is_file())
    if not index.best and (successor := best_of(one for one in index.latest if is_whole(one.location))):
        index = index.adding([], copy_to_best(folder, successor))
    write_index(folder, index)
    return index


def _mend_best(folder: PhaseFolder, best: CheckpointEntry) -> None:
    """Replace a damaged best with its copy among the latest, while there is one."""
    path, copy = (folder.checkpoint(shelf, best.id) for shelf in SHELVES)
    if copy.is_file() and not is_whole(path) and is_whole(copy):
        log.warning("%s is lost or damaged, and is restored from %s.", relative(path), relative(copy))
        folder.set_aside(path)
        files.write_bytes(path, read_whole(copy))


def _set_aside_unranked(folder: PhaseFolder, index: CheckpointIndex) -> None:
    """A best file that is newer than the index's own best was never beaten: it has only lost its score."""
    ranked = max((best.episode for best in index.best), default=-1)
    for path in on_disk(folder, "best"):
        if ranked < int(path.stem) <= index.episode_saved:
            log.warning("The score of %s is lost, so it is set aside.", relative(path))
            folder.set_aside(path)
