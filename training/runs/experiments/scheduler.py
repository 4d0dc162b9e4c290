"""Trains the phases that an experiment's trials still need, some side by side."""

import logging
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from typing import NamedTuple

from stages.errors import SnakeLabError, WriteFailed
from stages.formats.experiments import Experiment, ExperimentFolder, Trial, TrialPhase
from stages.storage import records
from training.runs.experiments.resuming import RecipesAsBegun, phases_to_retry
from training.runs.experiments.search import Searcher
from training.runs.experiments.trial import PhaseResult, TrialRun, has_ended, read_result
from training.runs.experiments.workers import new_worker
from training.runs.lifecycle import control
from training.runs.lifecycle.execution import execute
from training.runs.lifecycle.monitor import Host, Limits, RunMonitor, RunProgress
from training.runs.lifecycle.run import Launch
from training.runs.lifecycle.runtime import Error

log = logging.getLogger(__name__)

POLL_SECONDS = 0.1
KILLED = SnakeLabError("crashed", "Its process was killed, or ran out of memory.")


class Task(NamedTuple):
    trial: Trial
    run: TrialRun
    worker: Executor


class Scheduler:
    def __init__(self, folder: ExperimentFolder, monitor: RunMonitor) -> None:
        self._folder, self._monitor, experiment = folder, monitor, folder.read()
        self._jobs, self._limits = experiment.jobs, Limits(None, experiment.design.rounds, to_budget=True)
        self._searcher = Searcher(folder) if experiment.search else None
        self._recipes = RecipesAsBegun(folder)
        self._tasks: dict[Future[None], Task] = {}
        self._idle: list[Executor] = []

    def run(self) -> None:
        experiment = self._folder.read()
        for trial in experiment.trials:
            for phase in phases_to_retry(self._folder, experiment, trial):
                phase.remove_own(phase.result)
        try:
            while self._fill() or self._tasks:
                self._collect(self._await_any())
        finally:
            while self._tasks:  # after a failure of the experiment's own, its phases still save
                self._monitor.request_stop()
                for ended in self._await_any():
                    self._idle.append(self._tasks.pop(ended).worker)
            for worker in self._idle:
                worker.shutdown()

    def _fill(self) -> bool:
        """Start as much as may start, and say whether anything did or was settled."""
        changed = False
        while len(self._tasks) < self._jobs and not self._monitor.stop_requested():
            experiment = self._folder.read()
            unfinished = [it for it in experiment.trials if not has_ended(self._folder, it)]
            total = max(len(experiment.trials), experiment.search.trials if experiment.search else 0)
            self._monitor.report("training", len(experiment.trials) - len(unfinished), total)
            if ready := next(self._ready(unfinished), None):
                self._start(experiment, *ready)
            elif not (self._searcher and len(unfinished) < self._jobs and self._searcher.add_trials()):
                break
            changed = True
        return changed and bool(self._tasks)

    def _ready(self, unfinished: list[Trial]) -> Iterator[tuple[Trial, int]]:
        busy = {task.run.folder for task in self._tasks.values()}
        for trial in unfinished:
            phases = self._folder.phases_of(trial)
            index = next((at for at, it in enumerate(phases) if read_result(it) is None), len(phases) - 1)
            if phases[index] not in busy:
                yield trial, index

    def _start(self, experiment: Experiment, trial: Trial, index: int) -> None:
        phases, variant = self._folder.phases_of(trial), experiment.variant_of(trial)
        games = experiment.design.games if index == len(phases) - 1 else 0
        run = TrialRun(phases[index], games, variant.games_seed)
        try:
            is_new = not run.folder.has_begun()
            launch = run.begin(self._recipes.plan(experiment, trial, index)) if is_new else run.resume()
        except SnakeLabError as error:
            self._fail(run.folder, error)
            return
        log.info("%s, seed %d: %s.", variant.label, trial.seed, run.folder)
        worker = self._idle.pop() if self._idle else new_worker(self._jobs)
        self._tasks[worker.submit(_carry_out, launch, self._limits)] = Task(trial, run, worker)

    def _await_any(self) -> set[Future[None]]:
        """A stop does not wait for evals: the weights are saved, and a resume plays them."""
        while not (ended := wait(self._tasks, POLL_SECONDS, FIRST_COMPLETED).done):
            for task in self._tasks.values():
                if self._monitor.stop_requested() or self._is_pruned(task):
                    control.stop(task.run, at_once=True)
            self._monitor.check_server_if_due()
        return ended

    def _is_pruned(self, task: Task) -> bool:
        return self._searcher is not None and self._searcher.prunes(task.trial.id)

    def _collect(self, ended: set[Future[None]]) -> None:
        for future in ended:
            task, failure = self._tasks.pop(future), future.exception()
            if isinstance(failure, BrokenExecutor):
                control.repair(task.run, queued_too=True)
                failure = KILLED
            else:
                self._idle.append(task.worker)
            task.run.forget_runtime()
            if failure and not isinstance(failure, SnakeLabError):
                raise failure
            if isinstance(failure, SnakeLabError) and not self._monitor.stop_requested():
                self._fail(task.run.folder, failure)
            self._is_pruned(task)

    def _fail(self, folder: TrialPhase, error: SnakeLabError) -> None:
        if isinstance(error, WriteFailed):  # no other trial would fare better
            raise error
        log.warning("%s failed: %s", folder, error.message)
        records.write(folder.result, PhaseResult(status="failed", error=Error.of(error)))


def _carry_out(launch: Launch[RunProgress], limits: Limits) -> None:
    execute(launch, Host(limits=limits))
