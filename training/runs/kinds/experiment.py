"""An experiment as a kind of run, and the job that estimates how long one would take."""

import logging
from collections import Counter
from contextlib import suppress
from typing import Literal

from pydantic import Field

from stages.errors import SnakeLabError, StateConflict, WriteFailed
from stages.formats.experiments import Design, ExperimentFolder, Search
from stages.formats.phase import Value
from stages.invocation import import_extra
from stages.storage import records
from stages.storage.locks import state_lock
from stages.storage.records import Fields, Record
from training import environment
from training.runs.experiments.planning import Planner
from training.runs.experiments.request import Request, check_note, count_combinations
from training.runs.experiments.resuming import phases_to_retry
from training.runs.experiments.trial import TrialRun, drop_unpaired_scores, trial_status
from training.runs.experiments.workload import Workload, estimate_seconds, workload_of
from training.runs.kinds.job import Job
from training.runs.lifecycle import control, slot
from training.runs.lifecycle.monitor import RunMonitor
from training.runs.lifecycle.run import Dispatch, Launch, Run

log = logging.getLogger(__name__)

ExperimentStatus = Literal["queued", "running", "stopping", "paused", "completed", "failed", "crashed"]


class ExperimentSummary(Fields):
    number: int
    name: str
    note: str = ""
    status: ExperimentStatus
    last_error: str | None
    created_at_ms: int | None = None
    design: Design | None = Field(default=None, description="Null if its record is damaged.")
    seeds: list[int] = Field(default_factory=list)
    vary: dict[str, list[Value]] = Field(default_factory=dict)
    search: Search | None = None
    jobs: int = 1
    trial_count: int = Field(default=0, description="For a search, with those still to come.")
    trials_ended: int = 0
    trials_failed: int = 0
    trials_to_retry: int = Field(default=0, description="Those of the failed that a resume tries again.")
    is_exhausted: bool = Field(
        default=False, description="A search that has a trial for each of its choices."
    )


class ExperimentRun(Run[ExperimentFolder, None]):
    folder_kind = ExperimentFolder

    @staticmethod
    def plan(request: Request) -> Planner:
        """Raise whatever would refuse a start. Nothing is written."""
        slot.check_idle()
        planner = Planner.of(request)
        if planner.experiment.search:
            import_extra("optuna", "search")
        planner.folder.check_none_newer()
        return planner

    @classmethod
    def start(cls, request: Request) -> Launch[None]:
        """Make the experiment, or add to the one of that name, and claim the slot for it."""
        if request.recipe is None:
            cls.plan(request)  # so that a device's check is made before the lock is taken
        with slot.kept_idle():
            planner = cls.plan(request)
            run, is_new = cls(planner.folder), not planner.folder.exists()
            if planner.experiment.environment != dict(environment.current().overrides):
                log.warning("%r keeps the environment's overrides that it began with.", request.name)
            planner.save()
            try:
                return control.claim(run, is_new=is_new)
            except SnakeLabError:
                if is_new:
                    run.discard()
                raise

    def stop(self) -> None:
        with state_lock():
            if not (found := control.probe(self)).is_live and found.status != "crashed":
                raise StateConflict("not_running", f"{self.folder} is not running.")
            control.stop(self)

    def annotate(self, note: str) -> None:
        with state_lock():
            records.write(self.folder.record, self.folder.read().replace(note=check_note(note)))

    def remove(self) -> None:
        with state_lock():
            phases = self.folder.phases_on_disk()
            control.remove(self)
            for phase in phases:
                TrialRun(phase).forget_runtime()

    def work(self, monitor: RunMonitor) -> None:
        from training.runs.experiments.scheduler import Scheduler

        drop_unpaired_scores(self.folder)
        Scheduler(self.folder, monitor).run()

    def tidy(self) -> None:
        for phase in self.folder.phases_on_disk():
            control.repair(TrialRun(phase), queued_too=True)

    def discard(self) -> None:
        with suppress(WriteFailed):
            self.folder.remove()
            self.forget_runtime()

    def summary(self) -> ExperimentSummary:
        """One damaged experiment must not take a list down."""
        found, shown = control.probe(self), {"number": self.folder.number, "name": str(self.folder)}
        try:
            experiment = self.folder.read()
        except SnakeLabError as error:
            return ExperimentSummary.combining(**shown, status="failed", last_error=error.message)
        statuses = Counter(trial_status(self.folder, trial) for trial in experiment.trials)
        ended, count = statuses["completed"] + statuses["failed"] + statuses["pruned"], len(experiment.trials)
        search = experiment.search
        if search:
            confirming = sum(bool(experiment.variant_of(trial).games_seed) for trial in experiment.trials)
            may_have_a_winner = statuses["failed"] + statuses["pruned"] < search.trials
            count = search.trials + (confirming or 2 * search.confirm_seeds * may_have_a_winner)
        to_retry = (phases_to_retry(self.folder, experiment, trial) for trial in experiment.trials)
        return ExperimentSummary.combining(
            experiment,
            number=self.folder.number,
            status=found.shown_status(at_rest="completed" if ended == count else "paused"),
            last_error=found.message,
            trial_count=count,
            trials_ended=ended,
            trials_failed=statuses["failed"],
            trials_to_retry=sum(map(bool, to_retry)) if statuses["failed"] else 0,
            is_exhausted=bool(search and search.trials >= count_combinations(search.over)),
        )


class EstimateJob(Job):
    """It times a little of each kind of phase on this machine, and trains nothing."""

    topic = "estimate"

    @classmethod
    def ask(cls, request: Request, dispatch: Dispatch) -> "EstimateJob":
        return cls.submit(workload_of(Planner.of(request)), [], dispatch)

    def workload(self) -> Workload:
        return records.read(self.folder.run, Workload)

    def seconds(self) -> float:
        return records.read(self.result, Duration).seconds

    def play(self, monitor: RunMonitor) -> None:
        seconds = estimate_seconds(self.workload(), monitor)
        records.write(self.result, Duration(seconds=seconds), durable=False)


class Duration(Record):
    seconds: float
