"""Comparisons of policies on the same seeds."""

from typing import Any

from django.http.response import HttpResponseBase
from rest_framework import serializers

from rollouts.game.terms import MAX_SIZE, MIN_SIZE
from rollouts.patterns import Patterns
from rollouts.starts import USUAL_LENGTH, listed_starts, parse_starts, starts_of
from snakeproj.api.checkpoints import ExplanationJob, JobState, get_explanation
from snakeproj.api.framework.routing import Parameters, api, attachment
from snakeproj.api.games import RolloutReply, WindowQuerySerializer
from snakeproj.api.history import CSV
from snakeproj.api.play import GAME_BYTES
from snakeproj.celery import send
from stages.errors import BadParameter, MissingData
from stages.terms import MAX_SEED
from training.runs.kinds import explanation
from training.runs.kinds.comparison import ComparisonFolder, ComparisonJob, ComparisonRequest
from training.runs.kinds.job import INTERRUPTED
from training.runs.lifecycle.runtime import Error, Runtime
from training.scores import DEFAULT_GAMES, MAX_MOVE_SECONDS, MAX_POLICIES, MIN_POLICIES, ComparisonResult

COMPARISON = "comparisons/<str:comparison_id>"
MAX_GAMES = 1000  # every one is recorded
JSON_LINES = "application/jsonl"


class ComparisonItem(JobState, ComparisonRequest):
    id: str


class Comparison(ComparisonItem):
    result: ComparisonResult | None


def _item(folder: ComparisonFolder) -> ComparisonItem:
    """A job's record is not kept for long, so without one it is the folder that tells how it ended."""
    job = ComparisonJob.find(folder.id)
    found, request = job.state() if job else Runtime(), folder.read_request()
    if not found.is_live:
        error = request.error or found.error or Error.of(INTERRUPTED)
        found = Runtime(error=None if folder.result.exists() else error)
    return ComparisonItem.combining(request, JobState.of(found), id=folder.id)


@api.get("comparisons")
def list_comparisons() -> list[ComparisonItem]:
    """The comparisons, newest first."""
    return sorted(ComparisonFolder.read_each(_item), key=lambda item: -item.created_at_ms)


class NewComparisonSerializer(Parameters):
    policies = serializers.ListField(
        child=serializers.CharField(),
        min_length=MIN_POLICIES,
        max_length=MAX_POLICIES,
        help_text="Names from /api/policies. In a form, one a line.",
        style={"base_template": "textarea.html", "rows": 4},
    )
    size = serializers.IntegerField(
        required=False, min_value=MIN_SIZE, max_value=MAX_SIZE, help_text="By default the policies' own."
    )
    games = serializers.IntegerField(default=DEFAULT_GAMES, min_value=1, max_value=MAX_GAMES)
    seed = serializers.IntegerField(default=0, min_value=0, max_value=MAX_SEED)
    move_seconds = serializers.FloatField(
        required=False,
        min_value=0.001,
        max_value=MAX_MOVE_SECONDS,
        help_text="What a Python bot may take for a move.",
    )
    starts = serializers.JSONField(
        required=False, help_text="States to start from, in turn: a list, or the text of a file of starts."
    )
    starts_file = serializers.CharField(required=False, max_length=255, help_text="A name for `starts`.")
    start_length = serializers.IntegerField(required=False, min_value=USUAL_LENGTH, max_value=MAX_SIZE**2 - 1)


@api.post("comparisons", NewComparisonSerializer, status=202, most_bytes=GAME_BYTES)
def start_comparison(
    starts: object = None, starts_file: str | None = None, start_length: int | None = None, **asked: Any
) -> Comparison:
    """Queue a new comparison on the job worker."""
    if starts is None:
        chosen = starts_of(None, start_length)
    elif start_length:
        raise BadParameter("bad_starts", "Give either `starts` or `start_length`, not both.")
    else:  # text is never taken for a path
        chosen = (
            parse_starts(starts, starts_file)
            if isinstance(starts, str)
            else listed_starts(starts, starts_file)
        )
    return get_comparison(ComparisonJob.ask(**asked, starts=chosen, dispatch=send).id)


@api.get(COMPARISON)
def get_comparison(comparison_id: str) -> Comparison:
    """How far a comparison has got, and then its result."""
    folder = ComparisonFolder.find(comparison_id)
    item = _item(folder)
    return Comparison.combining(item, result=folder.read_result() if item.status == "succeeded" else None)


@api.post(f"{COMPARISON}/cancel")
def cancel_comparison(comparison_id: str) -> Comparison:
    """Give the comparison up. It turns `failed`, with the reason `job_cancelled`."""
    ComparisonFolder.find(comparison_id).cancel()
    return get_comparison(comparison_id)


@api.post(f"{COMPARISON}/remove")
def remove_comparison(comparison_id: str) -> list[ComparisonItem]:
    """Delete a comparison that has ended, with its games, and list those that remain."""
    ComparisonFolder.find(comparison_id).remove()
    return list_comparisons()


@api.get(f"{COMPARISON}/games/<int:game>/<int:policy>", WindowQuerySerializer)
def get_comparison_game(comparison_id: str, game: int, policy: int, **window: int) -> RolloutReply:
    """The game that one policy played on one seed. Both are counted from 0."""
    return RolloutReply.of(ComparisonFolder.find(comparison_id).read_game(policy, game), **window)


@api.post(f"{COMPARISON}/games/<int:game>/<int:policy>/explanation", status=202)
def explain_comparison_game(comparison_id: str, game: int, policy: int) -> ExplanationJob:
    """Queue a job that finds the move that lost this game."""
    job = explanation.ExplanationJob.ask_of_comparison(
        ComparisonFolder.find(comparison_id), policy, game, send
    )
    return get_explanation(job.id)


@api.get(f"{COMPARISON}/leaderboard.csv", file_type=CSV)
def download_leaderboard(comparison_id: str) -> HttpResponseBase:
    """A row for each policy, the best first."""
    if (result := ComparisonFolder.find(comparison_id).read_result()) is None:
        raise MissingData("missing_file", "The comparison has no result.")
    return attachment(result.leaderboard_csv(), f"snake-leaderboard-{comparison_id[:8]}.csv", CSV)


@api.get(f"{COMPARISON}/starts.jsonl", file_type=JSON_LINES)
def download_starts(comparison_id: str) -> HttpResponseBase:
    """The comparison's own copy of its positions, as `--starts` takes them."""
    starts = ComparisonFolder.find(comparison_id).read_starts()
    if not (starts and starts.positions):
        raise MissingData("missing_file", "The comparison was given no positions.")
    return attachment(starts.as_lines(), f"snake-starts-{comparison_id[:8]}.jsonl", JSON_LINES)


@api.get(f"{COMPARISON}/patterns/<int:policy>")
def get_comparison_patterns(comparison_id: str, policy: int) -> Patterns:
    """Over one policy's games: where it died, and its steps for each food."""
    return ComparisonFolder.find(comparison_id).patterns(policy)
