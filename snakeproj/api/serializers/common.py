"""What several resources share: the enums, progress and the error shape."""

from typing import Any, get_args

from rest_framework import serializers

from rollouts.game.terms import ACTIONS, DIRECTIONS, END_REASONS
from training.comparing.terms import VerdictKey
from training.recipes import RECIPES
from training.runs.named_policies import Kind

PHASES = ["bc", "ppo"]
PHASE_STATUSES = ["not_started", "running", "paused", "completed"]
WORKER_STATUSES = ["idle", "queued", "running", "stopping", "stopped", "failed", "crashed"]
ACTIVITIES = ["starting", "collecting", "training", "warming_up", "evaluating", "stopping"]
JOB_STATUSES = ["queued", "running", "succeeded", "failed"]
LOOP_STATUSES = ["queued", "running", "stopping", "paused", "finished", "failed", "crashed"]
QUESTION_TYPES = ["reflection", "verification", "exploration"]
POLICY_KINDS = list(get_args(Kind))
VERDICT_KEYS = list(get_args(VerdictKey))
CHECKPOINT_TYPES = ["best", "latest"]
SOURCES = ["eval", "manual"]
RECIPE_NAMES = list(RECIPES)
MOVES = list(ACTIONS)
HEADINGS = list(DIRECTIONS)
ENDINGS = list(END_REASONS.values())
ERROR_CODES = [(code, code) for code in (4001, 4002, 4003, 4004, 5001)]


class Shape(serializers.Serializer[Any]):
    pass


class StoredShape(Shape):
    # Describes a stored record and sends it as it is, with any extra fields and at no cost per field.
    def to_representation(self, instance: Any) -> Any:
        return instance


class ProgressSerializer(Shape):
    done = serializers.IntegerField()
    total = serializers.IntegerField()


class ErrorSerializer(Shape):
    code = serializers.ChoiceField(ERROR_CODES)
    reason = serializers.CharField(help_text="A stable key, for programs and translations.")
    message = serializers.CharField(help_text="One line in English.")


class ErrorReplySerializer(Shape):
    ok = serializers.BooleanField(help_text="Always false.")
    error = ErrorSerializer()
