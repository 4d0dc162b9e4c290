"""Comparisons of policies on the same seeds."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from snakeproj.api.present.comparisons import comparison_detail, comparison_list
from snakeproj.api.present.records import window_of
from snakeproj.api.serializers.common import Shape
from snakeproj.api.serializers.comparisons import (
    ComparisonItemSerializer,
    ComparisonSerializer,
    NewComparisonSerializer,
)
from snakeproj.api.serializers.policies import WindowQuerySerializer
from snakeproj.api.serializers.rollouts import RolloutReplySerializer
from snakeproj.api.views.base import WRITE_ERRORS, Endpoint, replies, reply
from snakeproj.celery import queue_job
from training.comparing.store import comparison_game, find_folder
from training.jobs.comparing import cancel_comparison, remove_comparison, request_comparison


class ComparisonListView(Endpoint):
    """The comparisons, newest first. A POST queues a new one on the job worker."""

    serializer_class = NewComparisonSerializer

    @extend_schema(operation_id="list_comparisons", responses=replies(ComparisonItemSerializer(many=True)))
    def get(self, request: Request) -> Response:
        return reply(ComparisonItemSerializer, comparison_list())

    @extend_schema(
        operation_id="start_comparison", responses=replies(ComparisonSerializer, WRITE_ERRORS, 202)
    )
    def post(self, request: Request) -> Response:
        folder = request_comparison(**self.parameters(NewComparisonSerializer), dispatch=queue_job)
        return reply(ComparisonSerializer, comparison_detail(folder), 202)


class ComparisonView(Endpoint):
    """How far a comparison has got, and then its result."""

    @extend_schema(operation_id="get_comparison", responses=replies(ComparisonSerializer))
    def get(self, request: Request, comparison_id: str) -> Response:
        return reply(ComparisonSerializer, comparison_detail(find_folder(comparison_id)))


class CancelComparisonView(Endpoint):
    """Give the comparison up. It turns `failed`, with the reason `job_cancelled`."""

    serializer_class = Shape

    @extend_schema("cancel_comparison", request=None, responses=replies(ComparisonSerializer, WRITE_ERRORS))
    def post(self, request: Request, comparison_id: str) -> Response:
        folder = find_folder(comparison_id)
        cancel_comparison(folder)
        return reply(ComparisonSerializer, comparison_detail(folder))


class RemoveComparisonView(Endpoint):
    """Delete a comparison that has ended, with its games, and list those that remain."""

    serializer_class = Shape

    @extend_schema(
        "remove_comparison",
        request=None,
        responses=replies(ComparisonItemSerializer(many=True), WRITE_ERRORS),
    )
    def post(self, request: Request, comparison_id: str) -> Response:
        remove_comparison(find_folder(comparison_id))
        return reply(ComparisonItemSerializer, comparison_list())


class ComparisonGameView(Endpoint):
    """The game that one policy played on one seed. Both are counted from 0."""

    @extend_schema("get_comparison_game", [WindowQuerySerializer], responses=replies(RolloutReplySerializer))
    def get(self, request: Request, comparison_id: str, game: int, policy: int) -> Response:
        query = self.parameters(WindowQuerySerializer)
        return reply(RolloutReplySerializer, window_of(comparison_game(comparison_id, policy, game), query))
