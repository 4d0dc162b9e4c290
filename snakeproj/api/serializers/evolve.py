"""Runs of the RL Loop, and the explanation of a lost game."""

from typing import Any

from rest_framework import serializers

from snakeproj.api.serializers.checkpoints import JobSerializer
from snakeproj.api.serializers.common import (
    ACTIVITIES,
    LOOP_STATUSES,
    MOVES,
    PHASES,
    QUESTION_TYPES,
    SOURCES,
    Shape,
)
from snakeproj.api.serializers.rollouts import RolloutSerializer
from training.runs.planning import MAX_SEED


def figure(meaning: str) -> Any:
    return serializers.FloatField(allow_null=True, help_text=meaning)


class LoopStartSerializer(Shape):
    policy = serializers.CharField(
        required=False, max_length=100, help_text="A name, such as `10/ppo/best`; never a path."
    )
    env = serializers.CharField(
        required=False, max_length=100, help_text="Or else a registered Gymnasium id."
    )
    seed = serializers.IntegerField(default=0, min_value=0, max_value=MAX_SEED)
    config = serializers.CharField(
        required=False, trim_whitespace=False, help_text="YAML with an `rl_loop` section."
    )


class LoopStatsSerializer(Shape):
    world = serializers.CharField()
    episodes = serializers.IntegerField()
    questions = serializers.IntegerField()
    attributions = serializers.IntegerField()
    avg_reward = figure("Of the last 100 episodes.")
    success_rate = figure("The bare policy's, in the last eval.")
    exploration_rate = figure("ε.")
    policy_stability = figure("The share of moves that did not change between the last two evals.")
    best_episode = serializers.IntegerField(help_text="0 while the start is still the best.")
    best_held_out_rate = figure("The best's success rate on the held-out games.")
    unseen_games = serializers.IntegerField()
    unseen_rate_before = figure("The start's success rate on those.")
    unseen_rate = figure("The best's, once the run has ended or paused.")


class LoopRunSerializer(Shape):
    run = serializers.IntegerField()
    status = serializers.ChoiceField(LOOP_STATUSES)
    activity = serializers.ChoiceField(ACTIVITIES, allow_null=True)
    last_error = serializers.CharField(allow_null=True)
    policy = serializers.CharField(allow_null=True, help_text="What it started from.")
    env = serializers.CharField(allow_null=True)
    seed = serializers.IntegerField(allow_null=True)
    max_episodes = serializers.IntegerField(allow_null=True)
    created_at_ms = serializers.IntegerField(allow_null=True)
    stats = LoopStatsSerializer(allow_null=True, help_text="Null until the first eval.")


class LoopMetricsSerializer(Shape):
    episode = serializers.IntegerField()
    avg_reward = figure("Of the last 100 episodes.")
    success_rate = serializers.FloatField()
    exploration_rate = serializers.FloatField()
    policy_stability = figure("Null at the first eval.")


class QuestionMoveSerializer(Shape):
    step = serializers.IntegerField(help_text="From 0.")
    action = serializers.CharField(help_text="left, straight or right; or `action N`.")
    alternative = serializers.CharField()
    cause = serializers.CharField(help_text="As in an attribution, or unsafe, slower or sound.")
    sample_size = serializers.IntegerField()
    features = serializers.DictField(child=serializers.FloatField())


class QuestionSerializer(Shape):
    id = serializers.CharField()
    episode = serializers.IntegerField()
    type = serializers.ChoiceField(QUESTION_TYPES)
    topic = serializers.CharField(
        allow_null=True, help_text="A stable key: what_if, hard_positions, held_out or why_lost."
    )
    question = serializers.CharField()
    context = serializers.DictField()  # type: ignore[assignment]
    expected_answer = serializers.CharField()
    answer = serializers.CharField()
    as_expected = serializers.BooleanField()
    move = QuestionMoveSerializer(allow_null=True, help_text="The one that it is about, if any.")


class LoopDetailSerializer(LoopRunSerializer):
    metrics = LoopMetricsSerializer(many=True, help_text="The newest 400 evals, oldest first.")
    questions = QuestionSerializer(many=True, help_text="The newest four of each type, newest first.")


class RolloutAddressSerializer(Shape):
    stage_id = serializers.IntegerField()
    phase = serializers.ChoiceField(PHASES)
    source = serializers.ChoiceField(SOURCES)  # type: ignore[assignment]


class AttributionSerializer(Shape):
    step = serializers.IntegerField(help_text="From 0.")
    action = serializers.ChoiceField(MOVES)
    alternative = serializers.ChoiceField(MOVES)
    contribution = serializers.FloatField(help_text="From -1 to 1.")
    confidence = serializers.FloatField(help_text="From 0 to 1.")
    cause = serializers.CharField(help_text="A stable key: wall, body, trap, circling or worse.")
    reason = serializers.CharField(help_text="One sentence in English.")
    features = serializers.DictField(child=serializers.FloatField())


class ExplanationSerializer(Shape):
    checkpoint_id = serializers.CharField(help_text="The policy that played the continuations.")
    own_checkpoint = serializers.BooleanField(help_text="False if the game's own has been trimmed.")
    steps_tried = serializers.IntegerField()
    sample_size = serializers.IntegerField()
    decisive = AttributionSerializer(required=False, help_text="Left out if no single move would save it.")
    alternative = RolloutSerializer(required=False, help_text="The whole game with the other move.")
    same_seed = serializers.BooleanField(
        required=False, help_text="False if its later foods were drawn anew."
    )


class ExplanationJobSerializer(Shape):
    job = JobSerializer()
    explanation = ExplanationSerializer(allow_null=True, help_text="Null until the job has succeeded.")
