"""Recorded games: list items, whole games and windows of steps."""

from typing import Any

from rest_framework import serializers

from rollouts.recording import FULL_STEPS_LIMIT
from snakeproj.api.serializers.common import ENDINGS, HEADINGS, MOVES, PHASES, SOURCES, Shape, StoredShape

DEFAULT_WINDOW, MAX_WINDOW = 200, FULL_STEPS_LIMIT


def cell(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2, **options)


def cells(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=cell(), **options)


class RolloutItemSerializer(Shape):
    rollout_id = serializers.CharField()
    stage_id = serializers.IntegerField()
    phase = serializers.ChoiceField(PHASES)
    source = serializers.ChoiceField(SOURCES)  # type: ignore[assignment]
    checkpoint_id = serializers.CharField()
    episode = serializers.IntegerField()
    coverage = serializers.FloatField()
    steps = serializers.IntegerField()
    length_max = serializers.IntegerField()
    reward_total = serializers.FloatField()
    end_reason = serializers.ChoiceField(ENDINGS, required=False)
    created_at_ms = serializers.IntegerField()
    is_best = serializers.BooleanField()


class RewardsSerializer(Shape):
    hunger_budget = serializers.FloatField()
    hunger_grace_steps = serializers.IntegerField()
    terminal_incomplete_beta = serializers.FloatField()
    completion_bonus = serializers.FloatField()
    distance_shaping = serializers.FloatField()


class RolloutMetaSerializer(Shape):
    schema_version = serializers.IntegerField()
    stage_id = serializers.IntegerField()
    size = serializers.IntegerField()
    phase = serializers.ChoiceField(PHASES)
    kind = serializers.CharField()
    rollout_id = serializers.CharField()
    eval_id = serializers.CharField(required=False)
    seed = serializers.IntegerField()
    created_at_ms = serializers.IntegerField()
    max_steps = serializers.IntegerField()
    coord = serializers.CharField()
    action_space = serializers.CharField()
    action_map = serializers.ListField(child=serializers.CharField())
    step_state = serializers.CharField()
    coord_origin = serializers.CharField(required=False)
    row_dir = serializers.CharField(required=False)
    col_dir = serializers.CharField(required=False)
    dir_order = serializers.ListField(child=serializers.CharField(), required=False)
    starving = serializers.BooleanField(required=False)
    rewards = RewardsSerializer(required=False)


class RolloutSummarySerializer(Shape):
    coverage = serializers.FloatField()
    coverage_max = serializers.FloatField()
    length_max = serializers.IntegerField()
    steps = serializers.IntegerField(help_text="The whole game's, whatever the window.")
    reward_total = serializers.FloatField()
    terminated = serializers.BooleanField(required=False)
    truncated = serializers.BooleanField(required=False)
    end_reason = serializers.ChoiceField(ENDINGS, required=False)
    created_at_ms = serializers.IntegerField(required=False)


class StepSerializer(Shape):
    t = serializers.IntegerField()
    snake = cells(help_text="Before the action, head first.")
    food = cell()
    dir = serializers.ChoiceField(HEADINGS)
    action = serializers.ChoiceField(MOVES)
    done = serializers.BooleanField()
    reward = serializers.FloatField(required=False)
    info = serializers.DictField(required=False)
    snake_next = cells(required=False)
    food_next = cell(required=False)
    dir_next = serializers.ChoiceField(HEADINGS, required=False)


class TraceStartSerializer(Shape):
    snake = cells()
    dir = serializers.ChoiceField(HEADINGS)


class TraceSerializer(Shape):
    version = serializers.IntegerField()
    start = TraceStartSerializer()
    actions = serializers.CharField(help_text="One of L, S and R for each step.")
    foods = cells(help_text="Every food in order, from the one there at the start.")
    probabilities = serializers.CharField(
        required=False, help_text="Base64 of three bytes a step: 255 times the probability of L, S and R."
    )


class RolloutSerializer(StoredShape):
    meta = RolloutMetaSerializer()
    summary = RolloutSummarySerializer()
    steps = StepSerializer(many=True)
    trace = TraceSerializer(required=False)


class RolloutReplySerializer(Shape):
    ok = serializers.BooleanField()
    rollout = RolloutSerializer()
    offset = serializers.IntegerField(help_text="The first step of the window.")
    next_offset = serializers.IntegerField(
        allow_null=True, help_text="Null when the game ends in this window."
    )


class RolloutFilterSerializer(Shape):
    stage_id = serializers.IntegerField(required=False)
    phase = serializers.ChoiceField(PHASES, required=False)
    source = serializers.ChoiceField(SOURCES, required=False)  # type: ignore[assignment]
    checkpoint_id = serializers.RegexField(r"^[0-9]{9}$", required=False)


class RolloutQuerySerializer(Shape):
    stage_id = serializers.IntegerField()
    phase = serializers.ChoiceField(PHASES)
    source = serializers.ChoiceField(SOURCES)  # type: ignore[assignment]
    preview = serializers.BooleanField(default=False, help_text="Record no `rollout_play` event.")
    offset = serializers.IntegerField(default=0, min_value=0)
    limit = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=MAX_WINDOW,
        help_text=f"By default the whole game, or {DEFAULT_WINDOW} steps if it has more than {MAX_WINDOW}.",
    )
