"""The round loop: train, save the weights, evaluate them, and go on until a stop or a limit."""

import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from types import MappingProxyType

import torch

from rollouts.stored.demos import Demonstrations
from stages.errors import TrainingFailed
from stages.formats import checkpoints
from stages.formats.phase import MetricsLine, PhaseFolder
from stages.storage import records
from stages.storage.paths import relative
from training import environment
from training.algorithms.round_log import TeacherBatch
from training.algorithms.timing import Pace
from training.learner import start
from training.learner.learner import Learner
from training.learner.spec import Counters, EpisodeMetrics, Evaluation, RunSpec
from training.monitoring import Stopped
from training.policies.checkpoints import is_finite
from training.policies.names import NamedPolicy
from training.policies.policy import Policy
from training.runs.lifecycle.monitor import RunMonitor
from training.runs.lifecycle.runtime import Estimate
from training.runs.phase import teacher_help
from training.runs.phase.description import RunDescription, library_versions, read_run
from training.runs.phase.planning import teacher_caveat
from training.runs.phase.plug_in_sources import change_in_words, changed_since, keep_sources
from training.runs.phase.recorder import Recorder
from training.runs.phase.recovery import ResumePoint, note_start, parent_file, recover
from training.scores import steps_in_words
from training.settings.recipes import QUICKER
from training.settings.schema import changes

log = logging.getLogger(__name__)

LONG_SECONDS = 2 * 3600


def train_phase(folder: PhaseFolder, monitor: RunMonitor) -> None:
    run = read_run(folder)
    with _original_threads(run), _policy_teacher(folder, run) as teacher:
        point = recover(folder, run.run_id)
        learner = _open_learner(folder, run, point, teacher)
        run = run if point else note_start(folder, run)
        run = keep_sources(folder, run, learner.counters.episode).replace(
            device=learner.device_name, rounds=learner.counters.rounds, teacher_help=teacher_help.of_run(run)
        )
        monitor.runtime.device = learner.device_name
        with Recorder(folder, run, point, on_failure=monitor.request_stop) as recorder:
            folder.note_event("stage_running")
            rounds = (TrialRounds if folder.trial else Rounds)(learner, recorder, monitor, run)
            if point is None:
                rounds.save(None)
            elif not point.evaluated:
                rounds.catch_up(point.line)
            monitor.start_clock()
            while rounds.remain():
                rounds.train_one()
                if not monitor.stop_requested():
                    monitor.check_server()
            rounds.score_the_last()
    log.info("%s paused at episode %d.", folder, monitor.progress.episode)


class Rounds:
    quicker_recipes: Mapping[str, str] = QUICKER

    def __init__(
        self, learner: Learner, recorder: Recorder, monitor: RunMonitor, run: RunDescription
    ) -> None:
        self.learner, self.recorder, self.monitor, self.run = learner, recorder, monitor, run
        self.progress, self.runtime = monitor.progress, monitor.runtime
        self.progress.episode, self.progress.rounds = learner.counters.episode, learner.counters.rounds
        best, limits = checkpoints.read_index(recorder.folder).best, monitor.host.limits
        self.best_coverage = max((one.coverage for one in best), default=0.0)
        # As with a target, a resume trains on.
        self.outgrown = limits.to_budget and any(
            learner.has_outgrown(one.games, one.wins or 0) for one in best if one.games
        )
        self.target_coverage, self.progress.target_rounds = self._target_coverage(), self._target_rounds()
        self.runtime.to_budget = self.progress.target_rounds == learner.budget_rounds
        self.is_scored = True  # of the newest weights, or their score is not to be waited for
        self.pace = learner.measure_pace()
        log.info("%s", self._estimate().in_words(run.stage_id))

    def remain(self) -> bool:
        self.monitor.look_for_stop()
        if self.monitor.stop_requested():
            return False
        if self.target_coverage and self.best_coverage >= self.target_coverage:
            log.info("%s has reached its target coverage of %g.", self.recorder.folder, self.target_coverage)
            self.progress.ending = "target"
            return False
        limits = self.monitor.host.limits
        rounds_are_given = limits.rounds is not None or limits.total_rounds is not None
        if self.outgrown and not self.progress.episode and not rounds_are_given:
            log.info("%s is not needed: its weights already win most games.", self.recorder.folder)
            self.progress.ending = "outgrown"
            return False
        return self.progress.target_rounds is None or self.progress.rounds < self.progress.target_rounds

    def train_one(self) -> None:
        began, before = time.monotonic(), replace(self.learner.counters)
        self._keep_round(self.learner.train_round(self.monitor, self._record), before, began)

    def _keep_round(self, last: EpisodeMetrics | None, before: Counters, began: float) -> None:
        counters = self.learner.counters
        if counters.episode > before.episode:
            self.save(self.recorder.line_of(last) if last else None)
        if counters.rounds > before.rounds:
            self.runtime.round_seconds = seconds = round(time.monotonic() - began, 3)
            # A round that held the warm-up says little about those to come.
            self.pace = Pace(self.pace.round_seconds if self.pace.once_seconds else seconds)
            self._estimate()
        self.progress.episode, self.progress.rounds = counters.episode, counters.rounds

    def _record(self, result: TeacherBatch | EpisodeMetrics) -> None:
        if isinstance(result, TeacherBatch):
            self.recorder.save_teacher_batch(result)
        else:
            self.recorder.save_line(self.recorder.line_of(result))

    def save(self, line: MetricsLine | None) -> None:
        """The weights go first, so that a stop never waits for an eval to have them on disk."""
        if not is_finite(snapshot := self.learner.snapshot()):
            message = (
                "The weights are no longer finite numbers, and were not saved. Try a lower learning rate."
            )
            raise TrainingFailed("diverged", message)
        self.recorder.save_weights(snapshot, line)
        self.progress.saved = True
        self.evaluate(line, scored=line is None or self.score_is_due())

    def catch_up(self, line: MetricsLine | None) -> None:
        """The last run was cut off between its weights and their eval."""
        self.evaluate(line)

    def score_the_last(self) -> None:
        """A stop may come just after a round that was not scored."""
        if not self.is_scored:
            self.evaluate(None)

    def score_is_due(self) -> bool:
        rounds = self.learner.counters.rounds
        is_last = self.monitor.stop_requested() or rounds == self.progress.target_rounds
        return is_last or rounds % self.learner.score_every == 0

    def evaluate(self, line: MetricsLine | None, scored: bool = True) -> None:
        episode, recorded, self.is_scored = self.learner.counters.episode, None, scored
        try:
            if self.learner.games_go_ahead:
                recorded = self.learner.record_games(self.monitor)
                self.recorder.save_games(episode, recorded.recorded)
            if scored:
                self._keep(self.learner.evaluate(self.monitor, recorded), line)
            elif line:
                self.recorder.save_line(line)
        except Stopped:
            log.info("The eval of episode %d is left for a resume.", episode)
        except Exception:
            self.recorder.folder.note_event("eval_failed")
            raise

    def _keep(self, evaluation: Evaluation, line: MetricsLine | None) -> None:
        episode = self.learner.counters.episode
        self.recorder.save_eval(episode, evaluation, line)
        self.progress.last_eval = score = evaluation.summary
        self.best_coverage = max(self.best_coverage, score.coverage)
        self.outgrown = self.learner.has_outgrown(score.games, score.wins)
        steps = steps_in_words(score.steps, score.steps_to_win)
        outcome = f"coverage {score.coverage:.3f}, {score.wins} of {score.games} won, {steps}"
        if score.games_cut:
            outcome += f"; {score.games_cut} cut by the step cap"
        if score.openings:
            outcome += f"; {score.openings_failed} of {score.openings} openings failed"
        if (agreement := getattr(line, "held_out_agreement", None)) is not None:
            outcome += f"; it agrees with {agreement:.1%} of the held-out moves"
        log.info("Episode %d: %s.", episode, outcome)

    def _estimate(self) -> Estimate:
        rounds, budget = self.learner.counters.rounds, self.learner.budget_rounds
        remaining = max(budget - rounds, 0) * self.pace.round_seconds + self.pace.once_seconds
        self.runtime.estimate = Estimate(
            round_seconds=round(self.pace.round_seconds, 3),
            remaining_seconds=round(remaining, 3),
            rounds=rounds,
            budget_rounds=budget,
            quicker_recipe=self.quicker_recipes.get(self.run.recipe) if remaining >= LONG_SECONDS else None,
        )
        return self.runtime.estimate

    def _target_rounds(self) -> int | None:
        limits, done, budget = self.monitor.host.limits, self.progress.rounds, self.learner.budget_rounds
        if limits.rounds is not None:
            return done + limits.rounds
        if limits.total_rounds is not None:
            return limits.total_rounds
        return budget if limits.to_budget or (self.run.to_budget and done < budget) else None

    def _target_coverage(self) -> float | None:
        """A phase pauses at its target once: a resume, or `--rounds`, then trains on beyond it."""
        limits, wanted = self.monitor.host.limits, self.run.settings.of(self.run.phase).target_coverage
        goes_beyond = self.best_coverage >= wanted and (limits.rounds is not None or not limits.to_budget)
        return None if goes_beyond or (self.run.repeat_of and limits.total_rounds is not None) else wanted


class TrialRounds(Rounds):
    """However often it is stopped, a trial gets no more training and no more scores than its rivals."""

    quicker_recipes = MappingProxyType({})  # its recipe is part of the question

    def train_one(self) -> None:
        began, before = time.monotonic(), replace(self.learner.counters)
        held: list[TeacherBatch | EpisodeMetrics] = []
        last = self.learner.train_round(self.monitor, held.append)
        if self.learner.counters.rounds == before.rounds:  # a resume trains this round from its start
            self.is_scored = True
            return
        for result in held:
            self._record(result)
        self._keep_round(last, before, began)

    def catch_up(self, line: MetricsLine | None) -> None:
        self.evaluate(line, scored=self.score_is_due())


def _open_learner(
    folder: PhaseFolder, run: RunDescription, point: ResumePoint | None, teacher: Policy | None
) -> Learner:
    demos = records.read(folder.demos, Demonstrations).played() if run.demos_sha256 else []
    spec = RunSpec(folder.size, folder.phase, run.seed, run.settings, teacher, demos)
    if point is None:
        origin = run.parent.path if run.parent else "new weights"
        log.info("%s starts from %s: recipe %s, seed %d.", folder, origin, run.recipe, run.seed)
        return start.open_learner(spec, parent=parent_file(folder, run))
    log.info("%s resumes from episode %d: recipe %s, seed %d.", folder, point.episode, run.recipe, run.seed)
    changed = run.differences_from(environment.current().overrides)
    changed += changes(run.versions, library_versions())
    if changed:
        log.warning("It keeps its own settings, though the environment differs: %s.", "; ".join(changed))
    edited = changed_since(run)
    if edited:
        kept = relative(folder.plug_ins)
        log.warning("It goes on with new code: %s. %s keeps each version.", change_in_words(edited), kept)
    return start.open_learner(spec, resume=point.path)


@contextmanager
def _policy_teacher(folder: PhaseFolder, run: RunDescription) -> Iterator[Policy | None]:
    caveat = teacher_caveat(run)
    if caveat:
        log.warning("%s", caveat)
    elif run.teacher:
        log.info(
            "It learns from %s, kept to the safe moves of teacher:%s.",
            run.teacher.name,
            run.settings.snake.planner,
        )
    if run.teacher is None:
        yield None
        return
    with closing(NamedPolicy.kept_at(folder.teacher, run.teacher).load()) as teacher:
        teacher.check_plays_on(folder.size)
        yield teacher


@contextmanager
def _original_threads(run: RunDescription) -> Iterator[None]:
    own, original = torch.get_num_threads(), run.repeat_of.threads if run.repeat_of else None
    if original is None or original == own:
        yield
        return
    log.info("The original run's number of threads was %d, so this one's is too.", original)
    torch.set_num_threads(original)
    try:
        yield
    finally:
        torch.set_num_threads(own)
