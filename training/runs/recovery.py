"""Finds the checkpoint that a resume goes on from, and takes the folder back to that moment."""

import logging
from dataclasses import dataclass
from pathlib import Path

from rollouts import teacher_batches
from stages.errors import MissingData
from stages.models.metric import LINE
from stages.storage import checkpoints, files
from stages.storage.files import Document
from stages.storage.headers import check_archive
from stages.storage.lines import append_record, drop_records_after, tail_records
from stages.storage.ownership import set_aside
from stages.storage.paths import PhaseFolder, locate, relative
from stages.storage.state import update_phase
from training.policies.checkpoints import is_finite, read_checkpoint
from training.runs.repair import mend_checkpoints, tidy
from training.runs.saving import with_score

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ResumePoint:
    path: Path
    episode: int
    line: Document | None  # the metrics line that ends its round
    evaluated: bool  # if not, the run was cut off between the weights and their eval

    @property
    def last_in_metrics(self) -> int:
        return self.episode if self.evaluated else self.episode - 1


def recover(folder: PhaseFolder, run_id: str) -> ResumePoint | None:
    """Return where to go on from, or None if the phase has saved nothing yet."""
    path, line = _newest_readable(folder, run_id)
    episode = int(path.stem) if path else -1
    saved = mend_checkpoints(folder)
    score = next((entry for entry in saved.entries if entry["episode"] == episode), None)
    drop_records_after(folder.eval_history, checkpoints.saved_episode(saved))
    drop_records_after(folder.metrics, episode - 1 if line and not score else episode)
    last = tail_records(folder.metrics, LINE, 1)
    if line and score and not (last and last[0]["episode"] == episode):
        append_record(folder.metrics, with_score(line, score))
    teacher_batches.clear(folder)
    tidy(folder)
    update_phase(folder, episode=max(episode, 0))
    return ResumePoint(path, episode, line, score is not None) if path else None


def _newest_readable(folder: PhaseFolder, run_id: str) -> tuple[Path | None, Document | None]:
    indexed = checkpoints.read_index(folder)
    named = {folder.checkpoint("latest", entry["id"]) for entry in indexed.latest}
    named |= {folder.checkpoint("best", entry["id"]) for entry in indexed.best}
    faults: dict[Path, MissingData] = {}
    for path in sorted({*named, *checkpoints.on_disk(folder, "latest")}, key=_age, reverse=True):
        try:
            line = read_own_checkpoint(path, run_id).get("metrics_line")
        except MissingData as error:
            faults[path] = error
            continue
        for unreadable, fault in faults.items():
            log.warning("%s Going back to %s.", fault.message, relative(path))
            set_aside(folder, unreadable)
        return path, line
    if faults:
        raise next(iter(faults.values()))
    return None, None


def _age(path: Path) -> tuple[str, str]:
    return path.stem, path.parent.name


def read_own_checkpoint(path: Path, run_id: str | None) -> Document:
    """Read a checkpoint, which must be the one that its name and its folder say it is."""
    check_archive(locate(relative(path)))
    content = read_checkpoint(path)
    if run_id not in (None, content.get("run_id")) or content["counters"]["episode"] != int(path.stem):
        raise files.damaged(path, "it belongs to another run or episode")
    if not is_finite(content):
        raise files.damaged(path, "its weights are not all finite numbers")
    return content
