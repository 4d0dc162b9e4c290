"""Recorded games."""

from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from snakeproj.api.present.records import rollout_list, rollout_window
from snakeproj.api.serializers.rollouts import (
    RolloutFilterSerializer,
    RolloutItemSerializer,
    RolloutQuerySerializer,
    RolloutReplySerializer,
)
from snakeproj.api.views.base import Endpoint, replies, reply
from stages.errors import MissingData
from training.runs import events

TRIMMED = OpenApiResponse(
    description="With `preview` only: training has trimmed the game since it was listed."
)


class RolloutListView(Endpoint):
    """Rollouts, filtered by `stage_id`, `phase`, `source` and `checkpoint_id`."""

    @extend_schema(
        operation_id="list_rollouts",
        parameters=[RolloutFilterSerializer],
        responses=replies(RolloutItemSerializer(many=True)),
    )
    def get(self, request: Request) -> Response:
        return reply(RolloutItemSerializer, rollout_list(self.parameters(RolloutFilterSerializer)))


class RolloutView(Endpoint):
    """One game. It needs `stage_id`, `phase` and `source`; `offset` and `limit` choose the steps."""

    @extend_schema(
        operation_id="get_rollout",
        parameters=[RolloutQuerySerializer],
        responses=replies(RolloutReplySerializer) | {204: TRIMMED},
    )
    def get(self, request: Request, rollout_id: str) -> Response:
        query = self.parameters(RolloutQuerySerializer)
        try:
            window = rollout_window(rollout_id, query)
        except MissingData as error:
            if query["preview"] and error.reason == "unknown_rollout":
                return Response(status=204)
            raise
        if request.method == "GET" and query["offset"] == 0 and not query["preview"]:
            where = {name: query[name] for name in ("stage_id", "phase", "source")}
            events.record("rollout_play", rollout_id=rollout_id, **where)
        return reply(RolloutReplySerializer, window)
