"""A stage in the list and in detail, and the parameters of its controls."""

from rest_framework import serializers

from rollouts.game.terms import MAX_SIZE, MIN_SIZE
from snakeproj.api.serializers.common import (
    ACTIVITIES,
    PHASE_STATUSES,
    PHASES,
    RECIPE_NAMES,
    WORKER_STATUSES,
    ErrorSerializer,
    ProgressSerializer,
    Shape,
    StoredShape,
)
from snakeproj.api.serializers.rollouts import RolloutItemSerializer
from training.runs.controls import NO_PHASE
from training.runs.planning import MAX_SEED
from training.runs.runtime import ENDINGS

MAX_LOG_LINES = 1000


class EstimateSerializer(Shape):
    round_seconds = serializers.FloatField()
    remaining_seconds = serializers.FloatField(help_text="Until the recipe's budget is spent.")
    rounds = serializers.IntegerField(help_text="Done so far.")
    budget_rounds = serializers.IntegerField()
    quicker_recipe = serializers.CharField(allow_null=True, help_text="Named when the budget takes hours.")


class ProbeSerializer(Shape):
    effective_training = serializers.BooleanField(help_text="A phase is `running` and its run is alive.")
    stale_running = serializers.BooleanField(help_text="A phase is `running` but its run has died.")
    status = serializers.ChoiceField(WORKER_STATUSES)
    phase = serializers.ChoiceField(PHASES, allow_null=True)
    alive = serializers.BooleanField(help_text="A process is training it, or a worker is about to.")
    pid = serializers.IntegerField(allow_null=True, help_text="The process of the last run.")
    heartbeat_at_ms = serializers.IntegerField(allow_null=True)
    last_error = serializers.CharField(allow_null=True, help_text="Why the last run ended badly.")
    activity = serializers.ChoiceField(ACTIVITIES, allow_null=True)
    progress = ProgressSerializer(allow_null=True, help_text="How far the activity has got.")
    round_seconds = serializers.FloatField(allow_null=True, help_text="The last whole round's time.")
    device = serializers.CharField(allow_null=True)
    recipe = serializers.CharField(allow_null=True)
    estimate = EstimateSerializer(
        allow_null=True, help_text="From the speed measured at the start, then in rounds."
    )
    to_budget = serializers.BooleanField(help_text="The run pauses when its budget is spent.")
    ended_by = serializers.ChoiceField(ENDINGS, allow_null=True, help_text="Why the last run paused.")


class LastEvalSerializer(Shape):
    phase = serializers.ChoiceField(PHASES)
    eval_id = serializers.CharField()
    episode = serializers.IntegerField()
    coverage = serializers.FloatField()
    steps = serializers.IntegerField()
    games = serializers.IntegerField(required=False)
    wins = serializers.IntegerField(required=False)
    created_at_ms = serializers.IntegerField()


class StageSerializer(Shape):
    stage_id = serializers.IntegerField()
    size = serializers.IntegerField()
    current_phase = serializers.ChoiceField(PHASES, allow_null=True)
    bc_status = serializers.ChoiceField(PHASE_STATUSES)
    ppo_status = serializers.ChoiceField(PHASE_STATUSES)
    bc_episode = serializers.IntegerField()
    ppo_episode = serializers.IntegerField()
    last_eval = LastEvalSerializer(allow_null=True)
    last_eval_coverage = serializers.FloatField(allow_null=True)
    updated_at_ms = serializers.IntegerField()
    last_status_change_at_ms = serializers.IntegerField()
    last_activity_at_ms = serializers.IntegerField(help_text="The newest eval, else the last status change.")
    probe = ProbeSerializer()
    error = ErrorSerializer(
        required=False, help_text="In the list only: the stage is unreadable, and its other fields are blank."
    )


class ActionStateSerializer(Shape):
    allowed = serializers.BooleanField()
    reason = serializers.CharField(required=False, help_text="The error's key, when not allowed.")
    message = serializers.CharField(required=False)


class ActionsSerializer(Shape):
    start_bc = ActionStateSerializer()
    start_ppo = ActionStateSerializer()
    stop = ActionStateSerializer()
    resume = ActionStateSerializer()
    complete = ActionStateSerializer()
    reopen = ActionStateSerializer()
    reset = ActionStateSerializer()


class MetricSerializer(StoredShape):
    stage_id = serializers.IntegerField()
    phase = serializers.ChoiceField(PHASES)
    episode = serializers.IntegerField()
    timestamp_ms = serializers.IntegerField()
    step_count = serializers.IntegerField(required=False)
    env_steps = serializers.IntegerField(required=False)
    coverage = serializers.FloatField(required=False)
    partial = serializers.BooleanField(required=False)  # type: ignore[assignment]
    bc_loss = serializers.FloatField(required=False)
    ppo_loss = serializers.FloatField(required=False)
    reward_mean = serializers.FloatField(required=False)
    kl = serializers.FloatField(required=False)
    entropy = serializers.FloatField(required=False)


class MetricsSerializer(Shape):
    bc = MetricSerializer(many=True)
    ppo = MetricSerializer(many=True)


class PhaseDetailSerializer(Shape):
    run_id = serializers.CharField(
        allow_null=True, help_text="Changes when the phase is reset and restarted."
    )
    recipe = serializers.CharField(allow_null=True)
    network = serializers.CharField(allow_null=True)
    seed = serializers.IntegerField(allow_null=True)
    device = serializers.CharField(allow_null=True)
    last_eval = LastEvalSerializer(allow_null=True)
    eval_pending = serializers.BooleanField(
        required=False, help_text="It paused before the eval of its newest weights, which a resume plays."
    )


class PhasesSerializer(Shape):
    bc = PhaseDetailSerializer()
    ppo = PhaseDetailSerializer()


class PreviousStageSerializer(Shape):
    stage_id = serializers.IntegerField()
    bc_status = serializers.ChoiceField(PHASE_STATUSES)
    ppo_status = serializers.ChoiceField(PHASE_STATUSES)
    completed = serializers.BooleanField()
    recipe = serializers.CharField(allow_null=True, help_text="The recipe of its PPO phase.")
    network = serializers.CharField(allow_null=True, help_text="The network that inheriting would take.")


class StageDetailSerializer(StageSerializer):
    has_bc_best_checkpoint = serializers.BooleanField()
    has_ppo_best_checkpoint = serializers.BooleanField()
    prev_stage = PreviousStageSerializer(allow_null=True, help_text="The nearest smaller stage.")
    phases = PhasesSerializer()
    eval_rollouts = RolloutItemSerializer(many=True)
    metrics = MetricsSerializer(help_text="The newest 200 episodes of each phase, oldest first.")
    actions = ActionsSerializer()


class NewStageSerializer(Shape):
    size = serializers.IntegerField(min_value=MIN_SIZE, max_value=MAX_SIZE)


class StartSerializer(Shape):
    inherit = serializers.CharField(
        required=False,
        help_text="BC only: `best` or `latest` of the previous stage's PPO, `none`, or a policy's name.",
    )
    recipe = serializers.ChoiceField(RECIPE_NAMES, required=False)
    seed = serializers.IntegerField(required=False, min_value=0, max_value=MAX_SEED)
    to_budget = serializers.BooleanField(required=False, help_text="Pause when the recipe's budget is spent.")
    target_coverage = serializers.FloatField(
        required=False, min_value=0, max_value=1, help_text="Pause at the first eval that reaches it."
    )


class StopSerializer(Shape):
    skip_eval = serializers.BooleanField(
        required=False, help_text="Pause once the weights are saved. A resume evaluates them."
    )


class ResetSerializer(Shape):
    phase = serializers.ChoiceField(
        [*PHASES, NO_PHASE], required=False, help_text="Refuse unless this is the current phase."
    )
    run_id = serializers.CharField(required=False, help_text="Refuse unless this is the current phase's.")


class SwitchSerializer(Shape):
    recipe = serializers.ChoiceField(RECIPE_NAMES)
    run_id = serializers.CharField(help_text="The current phase's. Any other is refused.")


class LogQuerySerializer(Shape):
    lines = serializers.IntegerField(default=100, min_value=1, max_value=MAX_LOG_LINES)


class LogSerializer(Shape):
    lines = serializers.ListField(child=serializers.CharField(allow_blank=True))
