"""Comparisons. Inside one, a policy is its index in `policies`, and a game its index in `seeds`."""

from rest_framework import serializers

from rollouts.game.terms import MAX_SIZE, MIN_SIZE
from snakeproj.api.serializers.common import (
    ENDINGS,
    JOB_STATUSES,
    VERDICT_KEYS,
    ErrorSerializer,
    ProgressSerializer,
    Shape,
    StoredShape,
)
from snakeproj.api.serializers.policies import PolicySerializer, ScoreSerializer, interval
from training.evaluation.records import DEFAULT_GAMES, MAX_POLICIES, MIN_POLICIES
from training.runs.planning import MAX_SEED

MAX_GAMES = 1000  # every one is recorded


class NewComparisonSerializer(Shape):
    policies = serializers.ListField(
        child=serializers.CharField(),
        min_length=MIN_POLICIES,
        max_length=MAX_POLICIES,
        help_text="Names from /api/policies.",
    )
    size = serializers.IntegerField(
        required=False, min_value=MIN_SIZE, max_value=MAX_SIZE, help_text="By default the policies' own."
    )
    games = serializers.IntegerField(default=DEFAULT_GAMES, min_value=1, max_value=MAX_GAMES)
    seed = serializers.IntegerField(default=0, min_value=0, max_value=MAX_SEED)


class VerdictSerializer(Shape):
    key = serializers.ChoiceField(VERDICT_KEYS)
    better = serializers.IntegerField(allow_null=True)
    text = serializers.CharField(help_text="In English.")


class DifferenceSerializer(Shape):
    mean = serializers.FloatField(help_text="The first policy's figure less the second's.")
    interval = interval(allow_null=True)


class PairSerializer(Shape):
    first = serializers.IntegerField()
    second = serializers.IntegerField()
    games = serializers.IntegerField()
    alike = serializers.IntegerField(help_text="Games with the same ending, length and steps.")
    both_won = serializers.IntegerField()
    only_first_won = serializers.IntegerField()
    only_second_won = serializers.IntegerField()
    win_rate = DifferenceSerializer()
    steps_to_win = DifferenceSerializer(allow_null=True, help_text="Over the games that both won.")
    coverage = DifferenceSerializer()
    verdict = VerdictSerializer()
    notable_games = serializers.ListField(
        child=serializers.IntegerField(), help_text="Those that only one won, then the widest gaps."
    )


class PolicyScoreSerializer(ScoreSerializer):
    policy = serializers.CharField()


class OutcomesSerializer(Shape):
    steps = serializers.ListField(child=serializers.IntegerField())
    lengths = serializers.ListField(child=serializers.IntegerField())
    end_reasons = serializers.ListField(child=serializers.ChoiceField(ENDINGS))


class ComparisonResultSerializer(StoredShape):
    confidence = serializers.FloatField(help_text="Of each paired interval. It rises with the pairs.")
    verdict = VerdictSerializer()
    scores = PolicyScoreSerializer(many=True)
    pairs = PairSerializer(many=True)
    seeds = serializers.ListField(child=serializers.IntegerField())
    outcomes = OutcomesSerializer(many=True, help_text="Each policy's games, in the order of `seeds`.")


class ComparisonItemSerializer(Shape):
    id = serializers.CharField()
    policies = serializers.ListField(child=serializers.CharField())
    players = PolicySerializer(many=True, help_text="What each name stood for at the time.")
    size = serializers.IntegerField()
    games = serializers.IntegerField()
    seed = serializers.IntegerField()
    created_at_ms = serializers.IntegerField()
    status = serializers.ChoiceField(JOB_STATUSES)
    progress = ProgressSerializer(help_text="In percent.")
    error = ErrorSerializer(allow_null=True)


class ComparisonSerializer(ComparisonItemSerializer):
    result = ComparisonResultSerializer(allow_null=True)
