"""Hands what a learner produces to the background writer."""

from functools import partial
from typing import Any

from rollouts import teacher_batches
from rollouts.recording import Occasion
from stages.storage import checkpoints
from stages.storage.files import Document
from stages.storage.paths import PhaseFolder
from stages.terms import episode_id, now_ms
from training.algorithms.contracts import Evaluation, TeacherBatch
from training.runs import events, saving
from training.runs.history.figures import Episode
from training.runs.history.tensorboard_log import TensorBoardLog
from training.runs.provenance import Provenance, store_checkpoint
from training.runs.writer import OrderedWriter

TARGET = ("rollout_count", "min_rollout_coverage", "max_steps", "max_attempts")


class Recorder:
    def __init__(self, folder: PhaseFolder, provenance: Provenance, writer: OrderedWriter) -> None:
        self.folder, self._provenance, self._writer = folder, provenance, writer
        self._board = TensorBoardLog(folder, provenance.stamp["run_id"])
        newest = max(checkpoints.read_index(folder).entries, key=lambda entry: entry["episode"], default=None)
        self._coverage: float = newest["coverage"] if newest else 0.0

    def begin(self, last_episode: int) -> None:
        """`last_episode` is the newest in the metrics, or -1."""
        self._writer.submit(partial(self._board.begin, last_episode))

    def save_teacher_batch(self, batch: TeacherBatch) -> None:
        occasion = Occasion(self.folder, "train", batch.episode_start, now_ms())
        target = {name: getattr(batch, name) for name in TARGET}
        self._writer.submit(
            partial(teacher_batches.store_batch, occasion, batch.games, batch.rejected, target)
        )

    def save_line(self, line: Document) -> None:
        self._writer.submit(partial(self._write_line, {**line, "coverage": self._coverage}))

    def save_weights(self, episode: int, snapshot: dict[str, Any], line: Document | None) -> None:
        """The round's last line goes along, so that a kill during the eval leaves no gap in the metrics."""
        content = {**snapshot, **self._provenance.stamp, "metrics_line": line}
        self._writer.submit(partial(self._write_weights, episode, content))

    def save_eval(self, episode: int, evaluation: Evaluation, line: Document | None) -> None:
        self._coverage = evaluation.summary.coverage
        self._writer.submit(partial(self._write_eval, episode, evaluation, line))

    def note_failed_eval(self) -> None:
        events.record("eval_failed", stage_id=self.folder.size, phase=self.folder.phase)

    def _write_line(self, line: Document) -> None:
        saving.save_line(self.folder, line)
        self._board.add(Episode(line["episode"], line, None))

    def _write_weights(self, episode: int, content: dict[str, Any]) -> None:
        store_checkpoint(self.folder.checkpoint("latest", episode_id(episode)), content)
        self._provenance.note_save(content)

    def _write_eval(self, episode: int, evaluation: Evaluation, line: Document | None) -> None:
        try:
            score = saving.save_round(self.folder, episode, evaluation, line)
        except Exception:
            self.note_failed_eval()
            raise
        self._board.add(Episode(episode, line, score))
