"""A phase's whole run: its curves, what decides how it trains, and its games as files."""

from rest_framework import serializers

from snakeproj.api.serializers.common import PHASE_STATUSES, PHASES, Shape, StoredShape
from training.runs.history.figures import GROUPS

DEFAULT_POINTS, FEWEST_POINTS, MOST_POINTS = 600, 10, 5000
SERIES_GROUPS = [group.name for group in GROUPS]
THEMES = ["light", "dark"]


class HistoryQuerySerializer(Shape):
    points = serializers.IntegerField(
        default=DEFAULT_POINTS,
        min_value=FEWEST_POINTS,
        max_value=MOST_POINTS,
        help_text="The most points that a series may have.",
    )


class SeriesSerializer(StoredShape):
    name = serializers.CharField()
    group = serializers.ChoiceField(SERIES_GROUPS)
    count = serializers.IntegerField(help_text="Its points before thinning.")
    episodes = serializers.ListField(child=serializers.IntegerField())
    values = serializers.ListField(child=serializers.FloatField())


class HistorySerializer(Shape):
    stage_id = serializers.IntegerField()
    phase = serializers.ChoiceField(PHASES)
    status = serializers.ChoiceField(PHASE_STATUSES)
    run_id = serializers.CharField(allow_null=True)
    episode = serializers.IntegerField(help_text="The newest.")
    tensorboard_command = serializers.CharField(help_text="Shows every phase of the data folder.")
    series = SeriesSerializer(many=True)


class RunSettingSerializer(Shape):
    key = serializers.CharField()
    value = serializers.CharField()
    default = serializers.CharField(help_text="The recipe's value today.")
    meaning = serializers.CharField()


class AncestorSerializer(Shape):
    name = serializers.CharField(help_text="The checkpoint's POLICY name when it was inherited.")
    stage_id = serializers.IntegerField(allow_null=True)
    phase = serializers.ChoiceField(PHASES, allow_null=True)
    checkpoint_id = serializers.CharField(allow_null=True)
    run_id = serializers.CharField(allow_null=True)
    recipe = serializers.CharField(allow_null=True)
    seed = serializers.IntegerField(allow_null=True)
    present = serializers.BooleanField(help_text="Its run is still in this data folder.")


class RepeatSerializer(Shape):
    run_id = serializers.CharField(help_text="The original run's.")
    matched = serializers.BooleanField(
        allow_null=True, help_text="Whether the weights came out the same. Null until they are compared."
    )


class RunSerializer(Shape):
    stage_id = serializers.IntegerField()
    phase = serializers.ChoiceField(PHASES)
    run_id = serializers.CharField()
    recipe = serializers.CharField()
    seed = serializers.IntegerField()
    network = serializers.CharField()
    device = serializers.CharField(allow_null=True)
    threads = serializers.IntegerField(allow_null=True, help_text="Torch's, when the phase started.")
    created_at_ms = serializers.IntegerField()
    versions = serializers.DictField(child=serializers.CharField())
    settings = RunSettingSerializer(many=True)
    ancestry = AncestorSerializer(many=True, help_text="The parent first.")
    rounds = serializers.IntegerField(allow_null=True, help_text="Whole rounds so far.")
    unbroken_rounds = serializers.IntegerField(
        allow_null=True, help_text="Those before its first resume. A repeat has the same weights up to there."
    )
    has_parent_file = serializers.BooleanField(help_text="`parent.pt` can be downloaded.")
    repeat_command = serializers.CharField(help_text="Repeats the phase in a fresh data folder.")
    repeat_of = RepeatSerializer(allow_null=True, help_text="Set if this run is itself a repeat.")


class GameQuerySerializer(Shape):
    game = serializers.CharField(
        max_length=200,
        help_text="Such as `10/ppo/eval/000000012-3`, `10/bc/manual/best` or `pretrained:10`.",
    )


class GifQuerySerializer(GameQuerySerializer):
    theme = serializers.ChoiceField(THEMES, default="light")
