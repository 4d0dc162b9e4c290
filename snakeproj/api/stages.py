"""The stages, and their controls. Each control answers with the stage's new detail."""

from dataclasses import replace
from typing import Any

from pydantic import Field
from rest_framework import serializers

from rollouts.game.terms import MAX_SIZE, MIN_SIZE
from rollouts.models import Rollout
from snakeproj.api.framework.errors import as_refusal
from snakeproj.api.framework.routing import Parameters, api
from snakeproj.api.games import RolloutItem
from snakeproj.api.settings import SettingsField
from snakeproj.celery import queue
from stages import models
from stages.errors import BadParameter, SnakeLabError
from stages.formats import checkpoints, curriculum
from stages.formats.curriculum import StagePhase, StageState
from stages.formats.phase import MetricsLine, Played
from stages.models import LastEval, PhaseRow, StageRow
from stages.storage import records
from stages.storage.records import Fields, Maybe
from stages.terms import MAX_SEED, PHASES, Status
from training.runs import switching
from training.runs.kinds import stage
from training.runs.lifecycle.runtime import Error
from training.runs.phase import teacher_help
from training.runs.phase.description import RunDescription
from training.runs.phase.planning import StartOptions
from training.runs.phase.teacher_help import Help
from training.settings.phase import PHASE_SETTINGS
from training.settings.recipes import RECIPES, network_settings

STAGE = "stages/<int:stage_id>"
PHASE = f"{STAGE}/<str:phase>"


class Progress(Fields):
    done: int
    total: int


class Probe(stage.Probe):
    progress: Progress | None = Field(default=None, description="How far the activity has got.")


class Stage(StageState):
    stage_id: int
    size: int
    algorithm: str = Field(default="PPO", description="The second phase's name as it is shown.")
    last_eval: LastEval | None = None
    last_status_change_at_ms: int
    last_activity_at_ms: int = Field(default=0, description="The newest eval or change of status.")
    probe: Probe
    error: Maybe[Error] = Field(default=None, description="In the list only: the stage cannot be read.")


class PreviousStage(Fields):
    stage_id: int
    bc_status: Status
    ppo_status: Status
    completed: bool
    recipe: str | None = Field(description="The recipe of its second phase.")
    network: str | None = Field(description="The network that inheriting would take.")
    fitting_recipes: list[str] = Field(description="Those that can inherit that phase's weights.")


class Origin(Fields):
    """The weights that a phase starts from."""

    name: str
    shipped: bool = Field(description="They are a pretrained policy's.")

    @classmethod
    def of(cls, run: RunDescription | None) -> "Origin | None":
        return cls(name=run.parent.policy_name, shipped=run.parent.is_shipped) if run and run.parent else None


class PhaseDetail(PhaseRow):
    last_eval: LastEval | None
    eval_pending: bool = Field(description="It paused before the eval of its newest weights.")
    fitting_recipes: list[str] = Field(description="Those that can go on from its weights.")
    parent: Origin | None = Field(description="Null if it began with new weights, or has not begun.")
    target_coverage: float | None = Field(description="The phase pauses when an eval first reaches it.")
    teacher_help: list[Help] | None = Field(description="Empty if none did. Null until the phase has begun.")
    changed_plug_ins: list[str] = Field(description="Their source changed after the phase began.")


class Phases(Fields):
    bc: PhaseDetail
    ppo: PhaseDetail


class Metrics(Fields):
    bc: list[MetricsLine]
    ppo: list[MetricsLine]


class EvalPoint(Played):
    episode: int
    coverage: float


class Evals(Fields):
    bc: list[EvalPoint]
    ppo: list[EvalPoint]


class StageDetail(Stage):
    has_bc_best_checkpoint: bool
    has_ppo_best_checkpoint: bool
    prev_stage: PreviousStage | None = Field(description="The nearest smaller stage.")
    phases: Phases
    eval_rollouts: list[RolloutItem]
    metrics: Metrics = Field(description="The newest 200 episodes of each phase, oldest first.")
    evals: Evals = Field(description="Each phase's, from episode 0, thinned evenly to at most 200.")
    actions: stage.Actions


def _summary(size: int) -> tuple[StageRow, Stage]:
    # A run may end between the two reads. Reading again keeps `paused` from showing beside a live probe.
    found, row = stage.probe(size), models.Stage.objects.load(size)
    if (found.alive or found.stale_running) != ("running" in (row.bc_status, row.ppo_status)):
        found, row = stage.probe(size), models.Stage.objects.load(size)
    if found.phase and found.stale_running:  # until the repair drops them, the files count the lost episodes
        row = row.replace(**{f"{found.phase}_episode": row.episode_of(found.phase) - found.lost_episodes})
    probe = Probe.combining(found, progress=Progress.combining(found) if found.total else None)
    return row, Stage.combining(row, last_activity_at_ms=row.last_updated_ms, probe=probe)


@api.get("stages")
def list_stages() -> list[Stage]:
    """Every stage, smallest first."""
    listed = []
    for size in curriculum.listed_sizes():
        try:
            listed.append(_summary(size)[1])
        except (SnakeLabError, OSError) as failure:  # one unreadable stage must not hide the others
            error = Error.of(as_refusal(failure))
            listed.append(
                Stage.combining(StageState.blank(), stage_id=size, size=size, probe=Probe(), error=error)
            )
    return listed


@api.get(STAGE)
def get_stage(stage_id: int) -> StageDetail:
    """One stage: its state, its newest metrics and eval rollouts, its run, and what may be done to it."""
    row, summary = _summary(stage_id)
    folders = curriculum.phases_of(stage_id)
    metrics = {folder.phase: checkpoints.newest_metrics(folder) for folder in folders}
    if summary.probe.stale_running and (phase := summary.probe.phase):
        metrics[phase] = [line for line in metrics[phase] if line.episode <= row.episode_of(phase)]
    games = [RolloutItem.combining(game) for folder in folders for game in Rollout.objects.of(folder, "eval")]
    return StageDetail.combining(
        row,
        summary,
        prev_stage=row.prev_stage and _previous(row.prev_stage),
        phases=Phases(**{it.phase: _phase(it, row.episode_of(it.phase)) for it in folders}),
        eval_rollouts=sorted(games, key=lambda game: (not game.is_best, -game.created_at_ms)),
        metrics=Metrics(bc=metrics["bc"], ppo=metrics["ppo"]),
        evals=Evals(
            **{own.phase: list(map(EvalPoint.combining, checkpoints.eval_curve(own))) for own in folders}
        ),
        actions=stage.Actions.of(stage_id),
    )


def _previous(size: int) -> PreviousStage:
    bc, ppo = map(models.Phase.objects.of, curriculum.phases_of(size))
    return PreviousStage(
        stage_id=size,
        bc_status=bc.status,
        ppo_status=ppo.status,
        completed=stage.is_completed(size),
        recipe=ppo.recipe,
        network=ppo.network,
        fitting_recipes=_fitting_recipes(_description(StagePhase(size, "ppo"))),
    )


def _description(folder: StagePhase) -> RunDescription | None:
    return records.read_if_sound(folder.run, RunDescription) if folder.has_begun() else None


def _fitting_recipes(run: RunDescription | None) -> list[str]:
    if run is None:
        return []
    own = network_settings(run.network, run.settings.vit)
    return [
        name
        for name, recipe in RECIPES.items()
        if name == run.recipe or network_settings(recipe.snake.network, recipe.vit) == own
    ]


def _phase(folder: StagePhase, episodes: int) -> PhaseDetail:
    row, run = models.Phase.objects.of(folder).replace(episode_count=episodes), _description(folder)
    target = getattr(run.settings, folder.phase).target_coverage if run else None
    return PhaseDetail(
        **vars(row),
        last_eval=LastEval.of(folder.phase, checkpoints.visible(folder)),
        eval_pending=stage.eval_is_pending(folder),
        fitting_recipes=_fitting_recipes(run),
        parent=Origin.of(run),
        target_coverage=target or None,
        teacher_help=teacher_help.of_phase(folder) if folder.has_begun() else None,
        changed_plug_ins=run.changed_plug_ins if run else [],
    )


class NewStageSerializer(Parameters):
    size = serializers.IntegerField(min_value=MIN_SIZE, max_value=MAX_SIZE)


@api.post("stages", NewStageSerializer, status=201)
def add_stage(size: int) -> StageDetail:
    """Add a board size."""
    stage.add_stage(size)
    return get_stage(size)


@api.post(f"{STAGE}/remove")
def remove_stage(stage_id: int) -> list[Stage]:
    """Remove a stage that has not begun, and list those that remain."""
    stage.remove_stage(stage_id)
    return list_stages()


class StartSerializer(Parameters):
    inherit = serializers.CharField(
        required=False,
        help_text="For a stage's first phase: the previous stage's `best` or `latest`, `none`, or a policy.",
    )
    recipe = serializers.ChoiceField(list(RECIPES), required=False)
    seed = serializers.IntegerField(required=False, min_value=0, max_value=MAX_SEED)
    to_budget = serializers.BooleanField(required=False, help_text="Pause when the recipe's budget is spent.")
    target_coverage = serializers.FloatField(
        required=False, min_value=0, max_value=1, help_text="Pause at the first eval that reaches it."
    )
    settings = SettingsField(required=False, help_text='Overrides, such as `{"ppo.lr": 0.0003}`.')


def _start_options(size: int, phase: str, target_coverage: float | None = None, **asked: Any) -> StartOptions:
    if phase == "ppo" and "inherit" in asked and StagePhase(size, "bc").has_begun():
        message = "The second phase starts from its stage's best BC: leave `inherit` out."
        raise BadParameter("bad_inherit", message)
    settings = asked.pop("settings", None)
    options = StartOptions(**asked, flags=PHASE_SETTINGS.parse([], "The request", settings))
    if target_coverage is None:
        return options
    target = f"{stage.phase_to_start(size, phase, options)[0].phase}.target_coverage", target_coverage
    return replace(options, flags=PHASE_SETTINGS.parse([target], "The request", settings))


@api.get_or_post(f"{PHASE}/start", "start_phase", StartSerializer)
def start_phase(stage_id: int, phase: str, **asked: Any) -> StageDetail:
    """Start the phase on the training worker. With no teacher or demonstrations, either starts `ppo`."""
    queue(stage.start(stage_id, phase, _start_options(stage_id, phase, **asked)))
    return get_stage(stage_id)


@api.post(f"{STAGE}/resume", StartSerializer)
@api.get_or_post(f"{PHASE}/resume", "resume_phase", StartSerializer)
def resume_stage(stage_id: int, phase: str | None = None, **asked: Any) -> StageDetail:
    """Go on from the paused phase's newest readable checkpoint. A named phase must be the current one.

    A start's parameters are refused unless they are what the phase began with.
    """
    curriculum.check_listed(stage_id)
    current = curriculum.read_state(stage_id).current_phase or "bc"
    queue(stage.resume(stage_id, phase, _start_options(stage_id, current, **asked) if asked else None))
    return get_stage(stage_id)


class StopSerializer(Parameters):
    skip_eval = serializers.BooleanField(
        required=False, help_text="Pause once the weights are saved. Resume or complete scores them."
    )


@api.post(f"{STAGE}/pause", StopSerializer)
@api.get_or_post(f"{PHASE}/stop", "stop_phase", StopSerializer)
def pause_stage(stage_id: int, phase: str | None = None, skip_eval: bool = False) -> StageDetail:
    """Ask the run to stop. The phase turns `paused` once its weights and their eval are on disk."""
    stage.stop(stage_id, phase, skip_eval=skip_eval)
    return get_stage(stage_id)


@api.post(f"{STAGE}/complete")
@api.get_or_post(f"{PHASE}/complete", "complete_phase")
def complete_stage(stage_id: int, phase: str | None = None) -> StageDetail:
    """Mark the paused phase as completed. With `eval_pending`, it first runs that eval: poll for the end."""
    scoring = stage.complete(stage_id, phase)
    if scoring:
        queue(scoring)
    return get_stage(stage_id)


@api.post(f"{STAGE}/reopen")
def reopen_stage(stage_id: int) -> StageDetail:
    """Turn the completed current phase back to `paused`."""
    stage.reopen(stage_id)
    return get_stage(stage_id)


class ResetSerializer(Parameters):
    phase = serializers.ChoiceField(
        [*PHASES, stage.NO_PHASE], required=False, help_text="Refuse unless this is the current phase."
    )
    run_id = serializers.CharField(required=False, help_text="Refuse unless this is the current phase's.")


@api.get_or_post(f"{STAGE}/reset", "reset_stage", ResetSerializer)
def reset_stage(stage_id: int, phase: str | None = None, run_id: str | None = None) -> StageDetail:
    """Delete the current phase's checkpoints, metrics and rollouts. This cannot be undone."""
    stage.reset(stage_id, phase, run_id)
    return get_stage(stage_id)


class SwitchSerializer(Parameters):
    recipe = serializers.ChoiceField(list(RECIPES))
    run_id = serializers.CharField(help_text="The current phase's. Any other is refused.")


class SwitchPlan(Fields):
    parent: Origin | None = Field(description="What the stage would start from. Null for new weights.")


@api.get(f"{STAGE}/switch/plan", SwitchSerializer)
def plan_switch(stage_id: int, recipe: str, run_id: str) -> SwitchPlan:
    """What a switch would start. It changes nothing."""
    options = switching.options_for(stage_id, recipe, run_id)
    return SwitchPlan(parent=Origin.of(stage.plan_afresh(stage_id, options).run))


@api.post(f"{STAGE}/switch", SwitchSerializer)
def switch_recipe(stage_id: int, recipe: str, run_id: str) -> StageDetail:
    """Stop the run, pin each phase's best, clear the stage, and start it under another recipe."""
    queue(switching.switch(stage_id, recipe, run_id))
    return get_stage(stage_id)
