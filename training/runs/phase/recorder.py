"""Writes what a learner produces, in order, from a thread of its own: training never waits for the disk."""

import math
import queue
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import partial

from rollouts.game.terms import PlayedGame
from rollouts.recording import Metadata
from rollouts.stored import evals, manual, sets, teacher_batches
from stages.formats import checkpoints
from stages.formats.checkpoints import CheckpointEntry, EvalScore
from stages.formats.phase import MetricsLine, PhaseFolder
from stages.storage import lines, records
from stages.storage.paths import relative
from stages.storage.tensorboard import EventLog
from stages.terms import episode_id, now_ms
from training.algorithms.round_log import TeacherBatch
from training.learner.spec import EpisodeMetrics, Evaluation
from training.policies.checkpoints import Checkpoint, save_tensors, weights_digest
from training.runs.phase.description import Milestone, RunDescription
from training.runs.phase.history import Episode, read_episodes
from training.runs.phase.recovery import ResumePoint, with_score

BACKLOG = 8  # a slow disk holds training back here, before snapshots fill the memory
BATCH_TARGET = ("rollout_count", "min_rollout_coverage", "max_steps", "max_attempts")


class Recorder:
    """Follows one start or resume. After a write fails it makes no more, since each builds on the last."""

    def __init__(
        self,
        folder: PhaseFolder,
        run: RunDescription,
        resumed_from: ResumePoint | None = None,
        on_failure: Callable[[], None] = lambda: None,
    ) -> None:
        self.folder, self._run, self._point, self._on_failure = folder, run, resumed_from, on_failure
        # Each checkpoint carries its past, so that no reset can lose it.
        ancestry = [ancestor.model_dump() for ancestor in run.ancestry()]
        self._stamp = {"run_id": run.run_id, "ancestry": ancestry, "teacher_help": run.teacher_help}
        newest = max(checkpoints.read_index(folder).entries, key=lambda entry: entry.episode, default=None)
        self._coverage = newest.coverage if newest else 0.0
        self._began = time.monotonic() - ((newest.seconds or 0.0) if newest else 0.0)
        self._events = EventLog(*folder.tensorboard(run.run_id))
        self._writes: queue.Queue[Callable[[], object] | None] = queue.Queue(BACKLOG)
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._write_in_order, name="writer", daemon=True)

    def __enter__(self) -> "Recorder":
        records.write(self.folder.run, self._run)
        self._thread.start()
        self._submit(self._restart_events)
        return self

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        self._writes.put(None)
        self._thread.join()
        if self._failure and error is None:
            raise self._failure

    def line_of(self, metrics: EpisodeMetrics) -> MetricsLine:
        figures = {name: float(value) for name, value in metrics.values.items() if math.isfinite(value)}
        return MetricsLine(
            stage_id=self.folder.size,
            phase=self.folder.phase,
            episode=metrics.episode,
            timestamp_ms=now_ms(),
            step_count=metrics.step_count,
            env_steps=metrics.env_steps,
            partial=metrics.partial or None,
        ).replace(**figures)

    def save_teacher_batch(self, batch: TeacherBatch) -> None:
        metadata = Metadata(self.folder.phase, "train", batch.episode_start, now_ms())
        target = {name: getattr(batch, name) for name in BATCH_TARGET}
        self._submit(
            partial(teacher_batches.store_batch, self.folder, metadata, batch.games, batch.rejected, target)
        )

    def save_line(self, line: MetricsLine) -> None:
        self._submit(partial(self._write_line, line.replace(coverage=self._coverage)))

    def save_weights(self, snapshot: Checkpoint, line: MetricsLine | None) -> None:
        """The round's last line goes along, so that a kill during the eval leaves no gap in the metrics."""
        carried = {"metrics_line": line and records.versioned(line)}
        self._submit(partial(self._write_weights, snapshot | self._stamp | carried))

    def save_games(self, episode: int, games: list[PlayedGame]) -> None:
        """Those of weights that are scored later, or never."""
        metadata = Metadata(self.folder.phase, "eval", episode, now_ms())
        self._submit(partial(evals.add_unscored, self.folder, metadata, games))

    def save_eval(self, episode: int, evaluation: Evaluation, line: MetricsLine | None) -> None:
        self._coverage = evaluation.summary.coverage
        self._submit(partial(self._write_eval, episode, evaluation, line, time.monotonic() - self._began))

    def _submit(self, write: Callable[[], object]) -> None:
        if self._failure:
            raise self._failure
        self._writes.put(write)

    def _write_in_order(self) -> None:
        while (write := self._writes.get()) is not None:
            try:
                if self._failure is None:
                    write()
            except Exception as error:
                self._failure = error
                self._on_failure()

    def _restart_events(self) -> None:
        """Make TensorBoard's events say what the metrics do."""
        last_episode = self._point.last_in_metrics if self._point else -1
        if (logged := self._events.restart(last_episode)) < last_episode:
            self._add_events(episode for episode in read_episodes(self.folder) if episode.number > logged)

    def _add_events(self, episodes: Iterable[Episode]) -> None:
        self._events.add(episode.scalars(self._run.algorithm or "PPO") for episode in episodes)

    def _write_line(self, line: MetricsLine) -> None:
        lines.append(self.folder.metrics, line)
        self.folder.note(status="running", episode=line.episode)
        self._add_events([Episode(line.episode, line, None)])

    def _write_weights(self, content: Checkpoint) -> None:
        rounds, episode = content["counters"]["rounds"], content["counters"]["episode"]
        save_tensors(self.folder.checkpoint("latest", episode_id(episode)), content)
        run = self._run.replace(rounds=rounds)
        if self._point is None and (episode == 0 or rounds > (self._run.rounds or 0)):
            reached = Milestone(rounds=rounds, episode=episode, weights_sha256=weights_digest(content))
            run = run.replace(unbroken=reached)
            if (original := run.repeat_of) and original.unbroken and original.unbroken.rounds == rounds:
                run = run.replace(
                    repeat_of=original.replace(matched=vars(original.unbroken) == vars(reached))
                )
        if run != self._run:
            self._run = run
            records.write(self.folder.run, run)

    def _write_eval(
        self, episode: int, evaluation: Evaluation, line: MetricsLine | None, seconds: float
    ) -> None:
        try:
            score = publish(self.folder, episode, evaluation, line, round(seconds, 3))
        except Exception:
            self.folder.note_event("eval_failed")
            raise
        self._add_events([Episode(episode, line, score)])


def publish(
    folder: PhaseFolder,
    episode: int,
    evaluation: Evaluation,
    line: MetricsLine | None,
    seconds: float | None = None,
) -> EvalScore:
    """Make weights that are on disk count: files first, the checkpoint index last, and deletions after it."""
    metadata = Metadata(folder.phase, "eval", episode, now_ms())
    figures = asdict(evaluation.summary) | {"episode": episode, "created_at_ms": metadata.created_at_ms}
    summary = sets.SetSummary(eval_id=metadata.id, **figures)
    figures |= {"env_steps": line.env_steps if line else evaluation.env_steps, "seconds": seconds}
    figures["held_out_agreement"] = getattr(line, "held_out_agreement", None)
    score = EvalScore(id=metadata.id, step_count=figures.pop("steps"), **figures)
    index, games = checkpoints.read_index(folder), evals.read_index(folder)

    new_games = evals.add_eval(folder, metadata, evaluation.recorded, summary, games)
    entry = CheckpointEntry(**vars(score), path=relative(folder.checkpoint("latest", score.id)))
    new_index = index.adding(
        [entry], checkpoints.copy_to_best(folder, entry) if index.challenger([entry]) else None
    )
    lines.append(folder.eval_history, score)
    if line:
        lines.append(folder.metrics, with_score(line, score))
    checkpoints.write_index(folder, new_index)

    folder.note_event("checkpoint_generate", checkpoint_id=score.id, coverage=score.coverage)
    folder.note(status="running", episode=episode, last_eval_coverage=score.coverage)
    # What the last index named stays for one more round, for a reader who has only just read it.
    checkpoints.sweep(folder, index, new_index)
    sets.sweep(folder, folder.evals, games, new_games)
    manual.trim(folder)
    return score
