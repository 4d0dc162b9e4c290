"""The server's own state: health, recipes and usage figures."""

from rest_framework import serializers

from snakeproj.api.serializers.common import RECIPE_NAMES, Shape


class HealthSerializer(Shape):
    ok = serializers.BooleanField()
    status = serializers.CharField()
    version = serializers.CharField()


class RecipeSerializer(Shape):
    name = serializers.ChoiceField(RECIPE_NAMES)
    network = serializers.CharField()
    teacher = serializers.CharField()
    settings = serializers.DictField(
        child=serializers.DictField(), help_text="By section, with this server's overrides applied."
    )


class RecipesSerializer(Shape):
    default = serializers.ChoiceField(RECIPE_NAMES, help_text="That of a start with no recipe and no parent.")
    suggested = serializers.ChoiceField(
        RECIPE_NAMES, help_text="The one to offer first: `serve`'s if it was given one, else by the device."
    )
    recipes = RecipeSerializer(many=True)


class SuccessRateSerializer(Shape):
    attempts = serializers.IntegerField()
    succeeded = serializers.IntegerField()
    success_rate = serializers.FloatField(allow_null=True)


class CoverageSerializer(Shape):
    mean = serializers.FloatField(allow_null=True)
    max = serializers.FloatField(allow_null=True)


class CoverageByPhaseSerializer(Shape):
    bc = CoverageSerializer()
    ppo = CoverageSerializer()


class StatsSerializer(Shape):
    starts = SuccessRateSerializer()
    eval_rollouts = SuccessRateSerializer()
    manual_rollouts = SuccessRateSerializer()
    coverage = CoverageByPhaseSerializer()
    checkpoints = serializers.IntegerField()
    rollout_plays = serializers.IntegerField()
