"""Finds the weights that a phase goes on from: its parent's, or its own newest that can be read."""

import logging
from dataclasses import dataclass
from pathlib import Path

import torch

from rollouts.stored import teacher_batches
from stages.errors import MissingData
from stages.formats import checkpoints
from stages.formats.checkpoints import EvalScore
from stages.formats.phase import LineEval, MetricsLine, PhaseFolder
from stages.storage import files, lines, records
from stages.storage.headers import plain_values
from stages.storage.paths import locate, relative
from training.policies.checkpoints import (
    Checkpoint,
    is_finite,
    read_checkpoint,
    save_tensors,
    weights_digest,
    without_resume_state,
)
from training.runs.phase.description import MOST_GENERATIONS, AncestorFacts, RunDescription
from training.runs.phase.tidying import tidy

log = logging.getLogger(__name__)


def parent_file(folder: PhaseFolder, run: RunDescription) -> Path | None:
    if run.parent is None:
        return None
    return folder.parent_weights if folder.parent_weights.is_file() else locate(run.parent.path)


def note_start(folder: PhaseFolder, run: RunDescription) -> RunDescription:
    """Add what only the training process knows, and cut its copy of the parent down to the weights."""
    run, source = run.replace(threads=torch.get_num_threads()), parent_file(folder, run)
    if run.parent is None or source is None:
        return run
    parent = read_checkpoint(source)
    slim = without_resume_state(parent)
    if source != folder.parent_weights or slim.keys() != parent.keys():
        save_tensors(folder.parent_weights, slim)
    carried = parent["ancestry"][:MOST_GENERATIONS] if isinstance(parent.get("ancestry"), list) else []
    ancestors = [AncestorFacts.model_validate(one, strict=True) for one in carried if isinstance(one, dict)]
    described = run.parent.replace(weights_sha256=weights_digest(parent))
    return run.replace(parent=described, ancestors=ancestors or run.ancestry()[1:])


@dataclass(frozen=True)
class ResumePoint:
    path: Path
    episode: int
    line: MetricsLine | None  # the one that ends its round
    evaluated: bool  # if not, the run was cut off between the weights and their eval

    @property
    def last_in_metrics(self) -> int:
        return self.episode if self.evaluated else self.episode - 1


def recover(folder: PhaseFolder, run_id: str) -> ResumePoint | None:
    """Take the folder back to its newest readable weights. None if the phase has saved nothing yet."""
    path, line = _newest_readable(folder, run_id)
    episode = int(path.stem) if path else -1
    index = checkpoints.mend_index(folder)
    score = next((entry for entry in index.entries if entry.episode == episode), None)
    lines.drop_after(folder.eval_history, index.episode_saved)
    lines.drop_after(folder.metrics, episode - 1 if line and not score else episode)
    last = lines.tail(folder.metrics, MetricsLine, 1)
    if line and score and not (last and last[0].episode == episode):
        lines.append(folder.metrics, with_score(line, score))
    teacher_batches.clear(folder)
    tidy(folder)
    folder.note(episode=max(episode, 0))
    return ResumePoint(path, episode, line, score is not None) if path else None


def with_score(line: MetricsLine, score: EvalScore) -> MetricsLine:
    """The line that ends a round carries that round's own eval."""
    played = LineEval(**score.model_dump(include=set(LineEval.model_fields)))
    return line.replace(coverage=score.coverage, eval=played)


def _newest_readable(folder: PhaseFolder, run_id: str) -> tuple[Path | None, MetricsLine | None]:
    index = checkpoints.read_index(folder)
    paths = {folder.checkpoint("best", entry.id) for entry in index.best}
    paths |= {folder.checkpoint("latest", entry.id) for entry in index.latest}
    paths.update(checkpoints.on_disk(folder, "latest"))
    faults: dict[Path, MissingData] = {}
    for path in sorted(paths, key=lambda path: (path.stem, path.parent.name), reverse=True):
        try:
            carried = read_own_checkpoint(path, run_id).get("metrics_line")
            line = records.checked(carried, MetricsLine, path) if carried else None
        except MissingData as error:
            faults[path] = error
            continue
        for unreadable, fault in faults.items():
            log.warning("%s Going back to %s.", fault.message, relative(path))
            folder.set_aside(unreadable)
        return path, line
    if faults:
        raise next(iter(faults.values()))
    return None, None


def read_own_checkpoint(path: Path, run_id: str | None) -> Checkpoint:
    """Read a checkpoint, which must be the one that its name and its folder say it is."""
    plain_values(locate(relative(path)))
    content = read_checkpoint(path)
    if run_id not in (None, content.get("run_id")) or content["counters"]["episode"] != int(path.stem):
        raise files.damaged(path, "it belongs to another run or episode")
    if not is_finite(content):
        raise files.damaged(path, "its weights are not all finite numbers")
    return content
