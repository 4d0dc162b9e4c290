"""The stage list, a stage's detail and a phase's log."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from snakeproj.api.present.stages import stage_detail, stage_list
from snakeproj.api.serializers.common import Shape
from snakeproj.api.serializers.stages import (
    LogQuerySerializer,
    LogSerializer,
    NewStageSerializer,
    StageDetailSerializer,
    StageSerializer,
)
from snakeproj.api.views.base import PHASE_IN_PATH, WRITE_ERRORS, Endpoint, replies, reply
from stages.models import Phase
from training.runs import controls


class StageListView(Endpoint):
    """Every stage, smallest first. POST adds a board size."""

    serializer_class = NewStageSerializer

    @extend_schema(operation_id="list_stages", responses=replies(StageSerializer(many=True)))
    def get(self, request: Request) -> Response:
        return reply(StageSerializer, stage_list())

    @extend_schema(operation_id="add_stage", responses=replies(StageDetailSerializer, WRITE_ERRORS, 201))
    def post(self, request: Request) -> Response:
        size = self.parameters(NewStageSerializer)["size"]
        controls.add_stage(size)
        return reply(StageDetailSerializer, stage_detail(size), 201)


class RemoveStageView(Endpoint):
    """Remove a stage that has not begun, and list those that remain."""

    serializer_class = Shape

    @extend_schema("remove_stage", request=None, responses=replies(StageSerializer(many=True), WRITE_ERRORS))
    def post(self, request: Request, stage_id: int) -> Response:
        controls.remove_stage(stage_id)
        return reply(StageSerializer, stage_list())


class StageDetailView(Endpoint):
    """One stage: its state, its newest metrics and eval rollouts, its run, and what may be done to it."""

    @extend_schema(operation_id="get_stage", responses=replies(StageDetailSerializer))
    def get(self, request: Request, stage_id: int) -> Response:
        return reply(StageDetailSerializer, stage_detail(stage_id))


class PhaseLogView(Endpoint):
    """The last lines of a phase's log."""

    @extend_schema(
        operation_id="get_log",
        parameters=[PHASE_IN_PATH, LogQuerySerializer],
        responses=replies(LogSerializer),
    )
    def get(self, request: Request, stage_id: int, phase: str) -> Response:
        count = self.parameters(LogQuerySerializer)["lines"]
        return reply(LogSerializer, {"lines": Phase.objects.load(stage_id, phase).log_tail(count)})
