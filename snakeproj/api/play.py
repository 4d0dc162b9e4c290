"""What the Play page and the player ask of a policy. Each is a short job."""

from typing import Any

from pydantic import Field
from rest_framework import serializers

from rollouts import schema
from rollouts.game.terms import MAX_SIZE, MIN_SIZE
from rollouts.recording import FULL_STEPS_LIMIT, check_not_replaced
from rollouts.referee import replay
from snakeproj.api.checkpoints import JobState
from snakeproj.api.framework.routing import Parameters, api
from snakeproj.api.games import ShownGameSerializer
from snakeproj.celery import send
from stages.errors import BadParameter
from stages.storage import records
from stages.storage.records import Fields
from training.registry import TEACHERS
from training.runs.game_names import named_game
from training.runs.kinds.play import GameJob, InsightJob
from training.scores import Insight
from training.settings.schema import MAX_WHOLE_NUMBER

GAME_BYTES = 1024 * 1024


class PolicyGame(Fields):
    id: str
    job: JobState
    rollout: schema.Rollout | None = Field(description="With a trace, and no steps. Null until it is played.")


class NewPolicyGameSerializer(Parameters):
    policy = serializers.CharField(max_length=200, help_text="A name from /api/policies.")
    seed = serializers.IntegerField(
        default=0, min_value=0, max_value=MAX_WHOLE_NUMBER, help_text="The game's own."
    )
    size = serializers.IntegerField(
        required=False, min_value=MIN_SIZE, max_value=MAX_SIZE, help_text="For a new game."
    )
    state = serializers.JSONField(
        required=False, help_text="Or else the `size`, `snake`, `food` and `dir` to play on from."
    )


@api.post("play/games", NewPolicyGameSerializer, status=202)
def start_policy_game(policy: str, seed: int, size: int | None = None, state: Any = None) -> PolicyGame:
    """Queue a job in which a policy plays one game."""
    return get_policy_game(GameJob.ask(policy, seed, size, state, send).id)


@api.get("play/games/<str:job_id>")
def get_policy_game(job_id: str) -> PolicyGame:
    """How far such a job has got, and then its game."""
    job = GameJob.get(job_id)
    state = JobState.of(job.state())
    return PolicyGame(id=job.id, job=state, rollout=job.game() if state.status == "succeeded" else None)


class GameInsight(Fields):
    id: str
    job: JobState
    insight: Insight | None = Field(description="Null until the job has succeeded.")


class NewInsightSerializer(ShownGameSerializer):
    game = serializers.CharField(required=False, max_length=200, help_text="A game's name, as for an export.")
    rollout = serializers.JSONField(
        required=False, help_text="Or else a game: `meta.size`, and a `trace` or `steps`."
    )
    policy = serializers.CharField(required=False, max_length=200)
    teacher = serializers.ChoiceField(list(TEACHERS), default="tree")
    offset = serializers.IntegerField(default=0, min_value=0)
    limit = serializers.IntegerField(default=FULL_STEPS_LIMIT, min_value=1, max_value=FULL_STEPS_LIMIT)


@api.post("play/insights", NewInsightSerializer, status=202, most_bytes=GAME_BYTES)
def start_insight(
    teacher: str,
    offset: int,
    limit: int,
    game: str | None = None,
    rollout: Any = None,
    policy: str | None = None,
    created_at_ms: int | None = None,
) -> GameInsight:
    """Queue a job that asks a policy and a teacher about a game's positions."""
    if (game is None) == (rollout is None):
        raise BadParameter("bad_parameter", "Give either `game` or `rollout`.")
    document = rollout if game is None else check_not_replaced(named_game(game), created_at_ms)
    return get_insight(
        InsightJob.ask(replay(document, game or "The game"), policy, teacher, offset, limit, send).id
    )


@api.get("play/insights/<str:job_id>")
def get_insight(job_id: str) -> GameInsight:
    """How far such a job has got, and then its answer."""
    job = InsightJob.get(job_id)
    state = JobState.of(job.state())
    insight = records.read(job.result, Insight) if state.status == "succeeded" else None
    return GameInsight(id=job.id, job=state, insight=insight)
