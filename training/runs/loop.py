"""The round loop, which the worker and `train` share."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from django.conf import settings

from stages.errors import TrainingFailed
from stages.storage import checkpoints
from stages.storage.files import Document
from stages.storage.paths import PhaseFolder
from training.algorithms import opening
from training.algorithms.contracts import Learner, Pace, RunSpec, TeacherBatch
from training.policies.checkpoints import is_finite
from training.runs import estimates, events
from training.runs.description import RunDescription, differences, read_run, write_run
from training.runs.limits import Limits
from training.runs.monitor import EvalSkipped, RunMonitor
from training.runs.provenance import Provenance, note_start, parent_file
from training.runs.recorder import Recorder
from training.runs.recovery import ResumePoint, recover
from training.runs.repeating.conditions import on_original_device, original_threads
from training.runs.runtime import Estimate
from training.runs.saving import metrics_line
from training.runs.writer import OrderedWriter

log = logging.getLogger(__name__)


def train_phase(
    folder: PhaseFolder, monitor: RunMonitor, limits: Limits, after_round: Callable[[], None]
) -> None:
    run = read_run(folder)
    with original_threads(run):
        _train(folder, run, monitor, limits, after_round)


def _train(
    folder: PhaseFolder,
    run: RunDescription,
    monitor: RunMonitor,
    limits: Limits,
    after_round: Callable[[], None],
) -> None:
    point = recover(folder, run.run_id)
    learner = _open(folder, run, point)
    run = replace(
        run if point else note_start(folder, run), device=learner.device_name, rounds=learner.counters.rounds
    )
    write_run(folder, run)
    monitor.runtime.device = learner.device_name
    events.record("stage_running", stage_id=folder.size, phase=folder.phase)
    with OrderedWriter(on_failure=monitor.request_stop) as writer:
        recorder = Recorder(folder, Provenance(folder, run, resumed=point is not None), writer)
        rounds = Rounds(learner, recorder, monitor, run)
        rounds.begin(point, limits)
        if limits.minutes is not None:
            monitor.stop_after(limits.minutes * 60)
        while rounds.remain():
            rounds.train_one()
            if not monitor.stop_requested():
                after_round()


def _open(folder: PhaseFolder, run: RunDescription, point: ResumePoint | None) -> Learner:
    spec = RunSpec(folder.size, folder.phase, run.seed, on_original_device(run))
    if point is None:
        origin = run.parent["path"] if run.parent else "new weights"
        log.info("%s starts from %s: recipe %s, seed %d.", folder, origin, run.recipe, run.seed)
        return opening.open_learner(spec, parent=parent_file(folder, run))
    log.info("%s resumes from episode %d: recipe %s, seed %d.", folder, point.episode, run.recipe, run.seed)
    if changed := differences(run, settings.SNAKE_OVERRIDES):
        log.warning("It keeps its own settings, though the environment differs: %s.", "; ".join(changed))
    return opening.open_learner(spec, resume=point.path)


@dataclass
class Rounds:
    learner: Learner
    recorder: Recorder
    monitor: RunMonitor
    run: RunDescription
    target_coverage: float | None = None
    best_coverage: float = 0.0
    pace: Pace = field(init=False)

    def begin(self, point: ResumePoint | None, limits: Limits) -> None:
        """See that the weights that training starts from are saved and evaluated."""
        self._aim(limits)
        self._show_counters()
        found = self._estimate(self.learner.measure_pace())
        log.info("%s", estimates.in_words(found, self.recorder.folder.size))
        self.recorder.begin(point.last_in_metrics if point else -1)
        if point is None:
            self._save(None)
        elif not point.evaluated:
            self._evaluate(point.line)

    def remain(self) -> bool:
        self.monitor.look_for_stop()
        progress = self.monitor.progress
        if self.monitor.stop_requested():
            return False
        if self.target_coverage is not None and self.best_coverage >= self.target_coverage:
            log.info("%s has reached its target coverage of %g.", self.recorder.folder, self.target_coverage)
            progress.ending = "target"
            return False
        return progress.target_rounds is None or self.learner.counters.rounds < progress.target_rounds

    def train_one(self) -> None:
        began, before, last_line = time.monotonic(), replace(self.learner.counters), None
        for result in self.learner.train_round(self.monitor):
            if isinstance(result, TeacherBatch):
                self.recorder.save_teacher_batch(result)
            elif result.ends_round:
                last_line = metrics_line(self.recorder.folder, result)
            else:
                self.recorder.save_line(metrics_line(self.recorder.folder, result))
        if self.learner.counters.episode > before.episode:
            self._save(last_line)
        if self.learner.counters.rounds > before.rounds:
            self.monitor.runtime.round_seconds = round(time.monotonic() - began, 3)
            # A round that held the warm-up says little about those to come.
            trial = self.pace.round_seconds if self.pace.once_seconds else None
            self._estimate(Pace(trial or self.monitor.runtime.round_seconds))
        self._show_counters()

    def _aim(self, limits: Limits) -> None:
        folder, learner = self.recorder.folder, self.learner
        self.best_coverage = max(
            (best["coverage"] for best in checkpoints.read_index(folder).best), default=0.0
        )
        wanted = getattr(self.run.settings, folder.phase).target_coverage
        self.target_coverage = limits.target_coverage(wanted, self.best_coverage)
        if self.run.to_budget and learner.counters.rounds < learner.budget_rounds:
            limits = replace(limits, to_budget=True)
        self.monitor.progress.target_rounds = limits.target_rounds(learner)
        self.monitor.runtime.to_budget = self.monitor.progress.target_rounds == learner.budget_rounds

    def _estimate(self, pace: Pace) -> Estimate:
        self.pace = pace
        self.monitor.runtime.estimate = estimates.estimate(self.learner, pace, self.run.recipe)
        return self.monitor.runtime.estimate

    def _save(self, line: Document | None) -> None:
        if not is_finite(snapshot := self.learner.snapshot()):
            message = (
                "The weights are no longer finite numbers, and were not saved. Try a lower learning rate."
            )
            raise TrainingFailed("diverged", message)
        # The weights go first, so that a stop never waits for an eval to have them on disk.
        self.recorder.save_weights(self.learner.counters.episode, snapshot, line)
        self.monitor.progress.saved = True
        self._evaluate(line)

    def _evaluate(self, line: Document | None) -> None:
        try:
            evaluation = self.learner.evaluate(self.monitor)
        except EvalSkipped:
            log.info("The eval of episode %d is left for a resume.", self.learner.counters.episode)
            return
        except Exception:
            self.recorder.note_failed_eval()
            raise
        episode, score = self.learner.counters.episode, evaluation.summary
        self.recorder.save_eval(episode, evaluation, line)
        self.monitor.progress.last_eval = score
        self.best_coverage = max(self.best_coverage, score.coverage)
        outcome = f"coverage {score.coverage:.3f}, {score.wins} of {score.games} won, {score.steps} steps"
        log.info("Episode %d: %s.", episode, outcome)

    def _show_counters(self) -> None:
        progress, counters = self.monitor.progress, self.learner.counters
        progress.episode, progress.rounds = counters.episode, counters.rounds
