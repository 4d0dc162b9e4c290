"""Keeps in `run.json`, and beside it, all that it takes to repeat a phase and to tell if that worked."""

import io
from dataclasses import replace
from pathlib import Path

import torch

from stages.storage import files
from stages.storage.paths import PhaseFolder, locate
from training.policies.checkpoints import (
    Checkpoint,
    read_checkpoint,
    weights_digest,
    without_resume_state,
    write_checkpoint,
)
from training.runs.description import Milestone, RunDescription, write_run
from training.runs.lineage import ancestry, known_facts


def store_checkpoint(path: Path, content: Checkpoint) -> None:
    # Through memory, since torch would turn a full disk into an error that does not say so.
    buffer = io.BytesIO()
    write_checkpoint(content, buffer)
    files.write_bytes(path, buffer.getvalue())


def parent_file(folder: PhaseFolder, run: RunDescription) -> Path | None:
    if run.parent is None:
        return None
    return folder.parent_weights if folder.parent_weights.is_file() else locate(run.parent["path"])


def note_start(folder: PhaseFolder, run: RunDescription) -> RunDescription:
    """Add what only the training process knows, and cut its copy of the parent down to the weights."""
    run = replace(run, threads=torch.get_num_threads())
    source = parent_file(folder, run)
    if run.parent is None or source is None:
        return run
    parent = read_checkpoint(source)
    slim = without_resume_state(parent)
    if source != folder.parent_weights or slim.keys() != parent.keys():
        store_checkpoint(folder.parent_weights, slim)
    ancestors = known_facts(parent.get("ancestry")) or ancestry(run)[1:]
    return replace(run, parent=run.parent | {"weights_sha256": weights_digest(parent)}, ancestors=ancestors)


class Provenance:
    """Follows the saves of one start or resume."""

    def __init__(self, folder: PhaseFolder, run: RunDescription, resumed: bool) -> None:
        self._folder, self._run, self._resumed = folder, run, resumed
        self.stamp: Checkpoint = {
            "run_id": run.run_id,
            "ancestry": ancestry(run),
        }  # for each checkpoint to carry

    def note_save(self, snapshot: Checkpoint) -> None:
        run, rounds, episode = self._run, snapshot["counters"]["rounds"], snapshot["counters"]["episode"]
        self._run = replace(run, rounds=rounds)
        if not self._resumed and (episode == 0 or rounds > (run.rounds or 0)):
            self._reach(Milestone(rounds, episode, weights_digest(snapshot)))
        if self._run != run:
            write_run(self._folder, self._run)

    def _reach(self, milestone: Milestone) -> None:
        original = self._run.repeat_of
        self._run = replace(self._run, unbroken=milestone)
        if original and original.unbroken and original.unbroken.rounds == milestone.rounds:
            self._run = replace(
                self._run, repeat_of=replace(original, matched=original.unbroken == milestone)
            )
