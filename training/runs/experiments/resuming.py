"""What a resume does about an experiment's past: its failures, and recipes that have been retuned since."""

from contextlib import suppress
from dataclasses import replace

from stages.errors import SnakeLabError
from stages.formats.experiments import Experiment, ExperimentFolder, Trial, TrialPhase
from stages.formats.phase import Value
from training.registry import is_built_in
from training.runs.experiments.planning import Planner
from training.runs.experiments.trial import read_result
from training.runs.phase.description import read_run
from training.runs.phase.planning import Plan, plan_run
from training.settings.phase import PHASE_SETTINGS

# Another try would only repeat these, or else hide them by luck.
OWN_FAULTS = ("diverged", "no_teacher_game", "bad_setting", "network_mismatch")


def phases_to_retry(folder: ExperimentFolder, experiment: Experiment, trial: Trial) -> list[TrialPhase]:
    """A plug-in's code is not copied into the experiment, so any failure of one may have been mended."""
    failed = []
    for phase in folder.phases_of(trial) if trial.pruned_at is None else ():
        result = read_result(phase)
        if (
            result
            and result.error
            and (result.error.reason not in OWN_FAULTS or _has_plug_in(experiment, trial))
        ):
            failed.append(phase)
    return failed


def _has_plug_in(experiment: Experiment, trial: Trial) -> bool:
    design = experiment.design
    own = {"inherit": design.inherit} | experiment.environment | design.settings
    own |= experiment.variant_of(trial).settings
    sources = (experiment.parents.get(str(own.get(key))) for key in ("inherit", "snake.teacher"))
    networks = [source.network for source in sources if source and source.form == "checkpoint"]
    return not all(is_built_in(str(network)) for network in [own.get("snake.network"), *networks] if network)


class RecipesAsBegun:
    """Gives later trials the settings of the earlier ones, though an upgrade has changed their recipe.

    The change is what differs between a begun trial's `run.json` and today's plan for that same trial.
    """

    def __init__(self, folder: ExperimentFolder) -> None:
        self._folder = folder
        self._retuned: dict[tuple[str, str], tuple[Value, Value]] = {}  # by recipe and key: then, and now
        planner, seen = Planner(folder, folder.read()), set[int]()
        for trial in planner.experiment.trials:
            phase = folder.phases_of(trial)[0]
            if trial.variant not in seen and phase.has_begun():
                seen.add(trial.variant)
                with suppress(SnakeLabError):  # a damaged phase must not stop the others
                    self._compare(phase, plan_run(phase, planner.steps_of(trial)[0].options))

    def _compare(self, phase: TrialPhase, today: Plan) -> None:
        then, now = (PHASE_SETTINGS.flatten(run.settings) for run in (read_run(phase), today.run))
        for key in now:
            if then[key] != now[key]:
                self._retuned.setdefault((today.run.recipe, key), (then[key], now[key]))

    def plan(self, experiment: Experiment, trial: Trial, index: int) -> Plan:
        phases = self._folder.phases_of(trial)
        before = phases[index - 1] if index else None
        options = Planner(self._folder, experiment).steps_of(trial)[index].options
        plan = plan_run(phases[index], options, before)
        own = PHASE_SETTINGS.flatten(plan.run.settings)
        # A value that is not the recipe's was fitted to this trial's teacher or parent, and stays.
        restored = {
            key: then
            for (recipe, key), (then, now) in self._retuned.items()
            if recipe == plan.run.recipe and own[key] == now
        }
        if not restored:
            return plan
        environment = restored | (options.environment or {})
        return plan_run(phases[index], replace(options, environment=environment), before)
