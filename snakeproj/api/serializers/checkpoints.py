"""Checkpoints, and the jobs that play manual rollouts from them."""

from rest_framework import serializers

from rollouts.manual import MANUAL_ROLLOUTS
from snakeproj.api.serializers.common import (
    CHECKPOINT_TYPES,
    JOB_STATUSES,
    PHASES,
    ErrorSerializer,
    ProgressSerializer,
    Shape,
)


class CheckpointSerializer(Shape):
    id = serializers.CharField()
    stage_id = serializers.IntegerField()
    phase = serializers.ChoiceField(PHASES)
    type = serializers.ChoiceField(CHECKPOINT_TYPES, help_text="The list that this entry comes from.")
    episode = serializers.IntegerField()
    coverage = serializers.FloatField()
    step_count = serializers.IntegerField()
    games = serializers.IntegerField(required=False)
    wins = serializers.IntegerField(required=False)
    is_best = serializers.BooleanField()
    created_at_ms = serializers.IntegerField()
    path = serializers.CharField()
    available = serializers.BooleanField(help_text="Its file is there, and not cut short.")
    has_manual_rollouts = serializers.BooleanField()
    manual_rollout_count = serializers.IntegerField()
    active_job_id = serializers.CharField(allow_null=True, help_text="The job playing its rollouts now.")


class CheckpointFilterSerializer(Shape):
    stage_id = serializers.IntegerField(required=False)
    phase = serializers.ChoiceField(PHASES, required=False)
    type = serializers.ChoiceField(CHECKPOINT_TYPES, required=False)


class ManualRolloutsSerializer(Shape):
    stage_id = serializers.IntegerField(required=False, help_text="Needed only when the id is ambiguous.")
    phase = serializers.ChoiceField(PHASES, required=False, help_text="Needed only when the id is ambiguous.")
    count = serializers.IntegerField(
        required=False,
        min_value=MANUAL_ROLLOUTS,
        max_value=MANUAL_ROLLOUTS,
        error_messages=dict.fromkeys(
            ("min_value", "max_value"), f"A set always has {MANUAL_ROLLOUTS} games."
        ),
    )
    source = serializers.RegexField(
        r"^manual$", required=False, error_messages={"invalid": "Only `manual` can be generated."}
    )  # type: ignore[assignment]


class JobSerializer(Shape):
    job_id = serializers.CharField()
    status = serializers.ChoiceField(JOB_STATUSES)
    stage_id = serializers.IntegerField()
    phase = serializers.ChoiceField(PHASES)
    checkpoint_id = serializers.CharField()
    progress = ProgressSerializer(help_text="In percent.")
    error = ErrorSerializer(allow_null=True)
    created_at_ms = serializers.IntegerField()
    updated_at_ms = serializers.IntegerField()
