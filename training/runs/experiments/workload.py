"""The work that an experiment has left, and how long it would take on this machine."""

import time
from collections.abc import Callable
from statistics import fmean

from pydantic import Field

from stages.formats.experiments import Variant
from stages.storage.records import Record
from stages.terms import duration
from training.monitoring import Monitor, check_in
from training.registry import TEACHERS
from training.runs.experiments.planning import Planner
from training.runs.experiments.trial import has_ended
from training.runs.phase.description import RunDescription
from training.settings.phase import NO_TEACHER, PHASE_SETTINGS

KINDS_TIMED = 8  # of each board and phase
PATIENCE_SECONDS = 12  # after which one kind of each is timed. A first run spends them compiling the game
SECONDS_A_PHASE = 1.0  # to open it, and to write its files


class Work(Record):
    """Phases that differ only in seeds and rates, and so take as long as one another."""

    run: RunDescription
    phases: int
    games: int  # that score them


class Workload(Record):
    trials: int
    phases: int = Field(description="Those to train. Shared ones count once.")
    rounds: int | None
    work: list[Work]

    def in_words(self, seconds: float) -> str:
        phases = f"{self.phases} phase{'s' if self.phases > 1 else ''}"
        return f"The rest of the experiment ({phases}) takes about {duration(seconds)} with one job."


def workload_of(planner: Planner) -> Workload:
    """A search is counted as if nothing more were pruned. Its trials are added to `planner`."""
    search = planner.experiment.search
    if search:
        to_come = search.trials + 2 * search.confirm_seeds - len(planner.experiment.trials)
        variant = Variant(settings={}, recipe=planner.first_plan({}).run.recipe)
        unused = max((trial.seed for trial in planner.experiment.trials), default=0) + 1  # so none is shared
        planner.add_trials([planner.add_variant(variant)], range(unused, unused + to_come))
    experiment, folder, kinds = planner.experiment, planner.folder, dict[object, Work]()
    runs = [planner.first_plan(variant.settings).run for variant in experiment.variants]
    unfinished = [trial for trial in experiment.trials if not has_ended(folder, trial)]
    last = {folder.phases_of(trial)[-1] for trial in unfinished}
    owners = {phase: trial for trial in reversed(unfinished) for phase in folder.phases_of(trial)}
    for phase, trial in owners.items():
        if phase.status() != "completed":
            run = runs[trial.variant - 1].replace(stage_id=phase.size, phase=phase.phase)
            values = PHASE_SETTINGS.flatten(run.settings).values()
            key = (phase.size, phase.phase, *(value for value in values if not isinstance(value, float)))
            work = kinds.get(key) or Work(run=run, phases=0, games=0)
            games = 2 * experiment.design.games * (phase in last)
            kinds[key] = work.replace(phases=work.phases + 1, games=work.games + games)
    phases = sum(work.phases for work in kinds.values())
    return Workload(
        trials=len(experiment.trials), phases=phases, rounds=experiment.design.rounds, work=[*kinds.values()]
    )


def estimate_seconds(
    workload: Workload, monitor: Monitor, if_slow: Callable[[float], None] | None = None
) -> float:
    """Time a little of each kind of phase. If that is slow, `if_slow` is told the total so far, once."""
    groups: dict[tuple[int, str], list[Work]] = {}
    for work in sorted(workload.work, key=lambda work: -work.run.stage_id):
        groups.setdefault((work.run.stage_id, work.run.phase), []).append(work)
    total, deadline = 0.0, time.monotonic() + PATIENCE_SECONDS
    for number, kinds in enumerate(groups.values()):
        if if_slow and number and time.monotonic() > deadline:
            if_slow(total)
            if_slow = None
        timed: list[float] = []
        for work in kinds[:KINDS_TIMED]:
            check_in(monitor, "training", number, len(groups))
            timed.append(seconds_for_phase(work, workload.rounds))
            if time.monotonic() > deadline:
                break
        # Any other kind of the same board and phase is taken to cost the mean of these.
        seconds = timed + [fmean(timed)] * (len(kinds) - len(timed))
        total += sum(work.phases * each for work, each in zip(kinds, seconds, strict=True))
    return total


def seconds_for_phase(work: Work, rounds: int | None) -> float:
    from training.learner.spec import RunSpec
    from training.learner.start import open_learner

    own = work.run.settings
    if own.snake.teacher not in (*TEACHERS, NO_TEACHER):  # a planner stands in for a policy
        own = PHASE_SETTINGS.apply({"snake.teacher": "tree"}, own)
    learner = open_learner(RunSpec(work.run.stage_id, work.run.phase, 0, own))
    pace = learner.measure_pace()
    training = pace.round_seconds * (learner.budget_rounds if rounds is None else rounds) + pace.once_seconds
    return SECONDS_A_PHASE + training + learner.seconds_for_games(work.games // work.phases)
