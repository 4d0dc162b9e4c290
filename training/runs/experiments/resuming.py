"""What a resume does about an experiment's past: its failures, and recipes that have been retuned since."""

from contextlib import suppress
from dataclasses import replace

from stages.errors import SnakeLabError, StateConflict
from stages.formats.experiments import Experiment, ExperimentFolder, Trial, TrialPhase
from stages.formats.phase import Value
from training.registry import OUR_SECTIONS, TABLES, is_built_in
from training.runs.experiments.planning import Planner
from training.runs.experiments.request import CHOICES
from training.runs.experiments.trial import read_result
from training.runs.phase.description import PlugInFacts, read_run
from training.runs.phase.planning import Plan, plan_run
from training.settings.phase import PHASE_SETTINGS
from training.settings.schema import Overrides

# Another try would only repeat these, or else hide them by luck.
OWN_FAULTS = ("diverged", "no_teacher_game", "bad_setting", "network_mismatch")
BY_BOARD = (".budget_rounds", ".episodes_per_train", "ppo.lr", "_max_steps")


def phases_to_retry(folder: ExperimentFolder, experiment: Experiment, trial: Trial) -> list[TrialPhase]:
    """A plug-in's code is loaded anew, so any failure of one may have been mended."""
    failed = []
    for phase in folder.phases_of(trial) if trial.pruned_at is None else ():
        result = read_result(phase)
        error = result.error if result else None
        if error and (error.reason not in OWN_FAULTS or _has_plug_in(experiment, trial)):
            failed.append(phase)
    return failed


def _has_plug_in(experiment: Experiment, trial: Trial) -> bool:
    design = experiment.design
    own = {"inherit": design.inherit} | experiment.environment | design.settings
    own |= experiment.variant_of(trial).settings
    sources = (experiment.parents.get(str(own.get(key))) for key in ("inherit", "snake.teacher"))
    networks = [source.network for source in sources if source and source.form == "checkpoint"]
    chosen = (table.get(str(own.get(f"snake.{kind}"))) for kind, table in TABLES.items())
    return (
        any(part and not part.built_in for part in chosen)
        or any(key.partition(".")[0] not in (*OUR_SECTIONS, *CHOICES) for key in own)
        or not all(is_built_in(str(network)) for network in [own.get("snake.network"), *networks] if network)
    )


def _scope(key: str, phase: TrialPhase) -> tuple[object, ...]:
    """Where a recipe has one value for this setting."""
    if key in ("snake.ranking_games", "snake.score_every"):
        return phase.size, phase.phase
    return (phase.size,) if key.endswith(BY_BOARD) else ()


class RecipesAsBegun:
    """Gives later trials the settings of the earlier ones, though an upgrade has changed their recipe.

    The change is what differs between a begun phase's `run.json` and today's plan for that same phase.
    """

    def __init__(self, folder: ExperimentFolder) -> None:
        self._folder = folder
        self._retuned: dict[tuple[object, ...], tuple[Value, Value]] = {}  # the value then, and now
        self._reread: set[tuple[object, ...]] = set()  # flags that gave another value then
        self._plug_ins: list[PlugInFacts] = []  # of the earlier trials, the earliest last
        experiment, seen = folder.read(), set[tuple[int, int]]()
        for trial in experiment.trials:
            for index, phase in enumerate(folder.phases_of(trial)):
                if (trial.variant, index) not in seen and phase.has_begun():
                    seen.add((trial.variant, index))
                    with suppress(SnakeLabError):  # a damaged phase must not stop the others
                        self._compare(phase, self._plan(experiment, trial, index, {}))

    def plan(self, experiment: Experiment, trial: Trial, index: int) -> Plan:
        today, phase = self._plan(experiment, trial, index, {}), self._folder.phases_of(trial)[index]
        restored = {}
        for key, own in PHASE_SETTINGS.flatten(today.run.settings).items():
            where = (today.run.recipe, key, *_scope(key, phase))
            if key in today.run.flags and where in self._reread:
                message = f"The earlier trials trained with another {key} than was given: take another name."
                raise StateConflict("experiment_differs", message)
            then, now = self._retuned.get(where, (own, own))
            if own == now != then:  # any other value was fitted to this trial's teacher or parent
                restored[key] = then
        plan = self._plan(experiment, trial, index, restored) if restored else today
        return plan._replace(run=plan.run.replace(plug_ins=self._plug_ins))  # so that it notes a change

    def _compare(self, phase: TrialPhase, today: Plan) -> None:
        begun = read_run(phase)
        self._plug_ins[:0] = begun.plug_ins
        then, now = (PHASE_SETTINGS.flatten(run.settings) for run in (begun, today.run))
        for key in now:
            if then.get(key, now[key]) != now[key]:
                where = (today.run.recipe, key, *_scope(key, phase))
                self._retuned.setdefault(where, (then[key], now[key]))
                if key in today.run.flags:
                    self._reread.add(where)

    def _plan(self, experiment: Experiment, trial: Trial, index: int, restored: Overrides) -> Plan:
        phases = self._folder.phases_of(trial)
        options = Planner(self._folder, experiment).steps_of(trial)[index].options
        options = replace(options, environment=options.environment_or_ours | restored)
        return plan_run(phases[index], options, phases[index - 1] if index else None)
