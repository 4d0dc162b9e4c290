"""What `experiment run` and `experiment search` do, be it the command or the function."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace

from stages.errors import SnakeLabError
from stages.formats.experiments import ExperimentFolder
from stages.storage import records
from stages.terms import duration
from training.foreground.bars import Bars
from training.monitoring import Unwatched
from training.runs.experiments.planning import Planner
from training.runs.experiments.request import Request
from training.runs.experiments.workload import estimate_seconds, workload_of
from training.runs.kinds.experiment import ExperimentRun
from training.runs.lifecycle.execution import execute
from training.runs.lifecycle.monitor import Host, RunProgress
from training.runs.phase.description import RunDescription
from training.runs.phase.plug_in_sources import change_in_words, changed_since
from training.runs.phase.sequence import idle_bc_settings

LOGGER = "training.runs.experiments"  # its trials' own lines would be too many to show


def carry_out(asked: Request, steering: AbstractContextManager[Host], shown: Bars) -> ExperimentRun:
    """`steering` begins after the estimate, so that an interrupt during that leaves nothing behind."""
    if not asked.sizes:  # then the name may be a number, so it must stand for one experiment
        ExperimentFolder.find(asked.name, "To make one, give its --stage.")
    task = shown.add_task("trials", total=None, note="timing the phases")

    def update(progress: RunProgress) -> None:
        runtime = progress.runtime
        note = "pausing" if runtime.status == "stopping" else ""
        shown.update(task, completed=runtime.done, total=runtime.total or None, note=note)

    _announce(asked, shown)
    with steering as host:
        launch = ExperimentRun.start(asked)
        execute(launch, replace(host, on_beat=update))
    shown.update(task, note="")
    return ExperimentRun(launch.run.folder)


def _announce(asked: Request, shown: Bars) -> None:
    """Say what is about to be trained, and how long it takes."""

    def tell_lower_bound(seconds: float) -> None:
        shown.say(f"It takes at least {duration(seconds)}. Its other phases are still being timed.")

    planner = ExperimentRun.plan(asked)
    shown.say(planner.recipe_in_words(asked))
    for caveat in _caveats(planner):
        shown.say(caveat, "yellow")
    try:
        workload = workload_of(planner)
        if workload.phases:
            shown.say(workload.in_words(estimate_seconds(workload, Unwatched(), if_slow=tell_lower_bound)))
    except SnakeLabError as error:  # it will fail only its own trials, and the others should still run
        shown.say(f"There is no estimate: {error.message}")


def _caveats(planner: Planner) -> Iterator[str]:
    """What was asked for, or has been edited, and yet will not show in the answer."""
    experiment = planner.experiment
    phases = planner.folder.phases_of(*experiment.trials)
    keys = [*experiment.design.settings, *experiment.vary]
    idle = idle_bc_settings({phase.phase for phase in phases}, keys)
    if phases and idle:  # a new search has no trials yet
        yield idle
    runs = (records.read_if_sound(phase.run, RunDescription) for phase in phases)
    edited = sorted({name for run in runs if run for name in changed_since(run)})
    if edited:
        yield (
            f"Since earlier trials trained, {change_in_words(edited)}. Their results stand:"
            " to train them with the new code, give the experiment another name."
        )
