"""What several resources share: the enums, progress and the error shape."""

from typing import Any, get_args

from rest_framework import serializers

from rollouts.game.terms import ACTIONS, DIRECTIONS, END_REASONS
from rollouts.models import Source
from stages.terms import PhaseName, Shelf, Status
from training.evaluation.records import VerdictKey
from training.jobs.records import Status as JobStatus
from training.runs import runtime
from training.runs.named_policies import Kind
from training.settings.recipes import RECIPES

PHASES = list(get_args(PhaseName))
PHASE_STATUSES = list(get_args(Status))
WORKER_STATUSES = [*runtime.STATUSES, "crashed"]
ACTIVITIES = ["starting", "collecting", "training", "warming_up", "evaluating", "stopping"]
JOB_STATUSES = list(get_args(JobStatus))
LOOP_STATUSES = ["queued", "running", "stopping", "paused", "finished", "failed", "crashed"]
QUESTION_TYPES = ["reflection", "verification", "exploration"]
POLICY_KINDS = list(get_args(Kind))
VERDICT_KEYS = list(get_args(VerdictKey))
CHECKPOINT_TYPES = list(get_args(Shelf))
SOURCES = list(get_args(Source))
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
