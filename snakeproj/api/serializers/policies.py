"""Policies by name: all that can be chosen, the pinned ones and the pretrained ones."""

from typing import Any

from rest_framework import serializers

from snakeproj.api.serializers.common import POLICY_KINDS, Shape
from snakeproj.api.serializers.rollouts import RolloutQuerySerializer


def interval(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField(), min_length=2, max_length=2, **options)


class ScoreSerializer(Shape):
    games = serializers.IntegerField()
    wins = serializers.IntegerField()
    win_rate = serializers.FloatField()
    win_rate_interval = interval(help_text="Wilson's, at 95%.")
    mean_steps_to_win = serializers.FloatField(allow_null=True)
    steps_to_win_interval = interval(allow_null=True, help_text="Student's t, at 95%.")
    mean_coverage = serializers.FloatField()
    end_reasons = serializers.DictField(child=serializers.IntegerField())


class PolicyFacts(Shape):
    name = serializers.CharField()
    recipe = serializers.CharField(allow_null=True)
    episode = serializers.IntegerField(allow_null=True)
    coverage = serializers.FloatField(
        allow_null=True, help_text="In its own eval, as `games` and `wins` are."
    )
    games = serializers.IntegerField(allow_null=True)
    wins = serializers.IntegerField(allow_null=True)


class PolicySerializer(PolicyFacts):
    kind = serializers.ChoiceField(POLICY_KINDS)
    size = serializers.IntegerField(allow_null=True, help_text="The board that it was trained on.")
    network = serializers.CharField(allow_null=True)


class PinSerializer(PolicyFacts):
    source = serializers.CharField(help_text="The policy that was pinned.")  # type: ignore[assignment]
    size = serializers.IntegerField()
    network = serializers.CharField()
    stage_id = serializers.IntegerField(allow_null=True)
    phase = serializers.CharField(allow_null=True)
    checkpoint_id = serializers.CharField(allow_null=True)
    run_id = serializers.CharField(allow_null=True)
    seed = serializers.IntegerField(allow_null=True)
    created_at_ms = serializers.IntegerField()


class NewPinSerializer(Shape):
    policy = serializers.CharField(help_text="A name from /api/policies, but for a teacher's.")
    name = serializers.CharField(trim_whitespace=False)


class PretrainedSerializer(Shape):
    id = serializers.CharField(help_text="Such as `10` or `vision-10`.")
    name = serializers.CharField()
    recipe = serializers.CharField()
    size = serializers.IntegerField()
    network = serializers.CharField()
    command = serializers.CharField(help_text="The one that trained it.")
    seed = serializers.IntegerField()
    settings = serializers.DictField(child=serializers.DictField())
    score = ScoreSerializer()


class WindowQuerySerializer(RolloutQuerySerializer):
    """Which steps to give, of a game that its path names in full."""

    stage_id = phase = source = preview = None  # type: ignore[assignment]
