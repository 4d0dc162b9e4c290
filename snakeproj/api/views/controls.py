"""The routes that change a stage. Each answers with the stage's new detail."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.exceptions import ParseError, UnsupportedMediaType
from rest_framework.request import Request
from rest_framework.response import Response

from snakeproj.api.present.stages import stage_detail
from snakeproj.api.serializers.common import Shape
from snakeproj.api.serializers.stages import (
    ResetSerializer,
    StageDetailSerializer,
    StartSerializer,
    StopSerializer,
    SwitchSerializer,
)
from snakeproj.api.views.base import PHASE_IN_PATH, WRITE_ERRORS, Endpoint, replies, reply
from snakeproj.celery import queue_training
from stages.errors import BadParameter
from training.runs import controls, switching
from training.runs.planning import StartOptions
from training.settings.phase import PHASE_SETTINGS

# Never HEAD, which Django would answer by running `get`.
POST_ONLY = ["post", "options"]
GET_OR_POST = ["get", *POST_ONLY]


class Control(Endpoint):
    acting_methods = ("GET", "POST")
    http_method_names = POST_ONLY
    serializer_class: type[Shape] = Shape  # even with no fields, it gives the browsable API a POST button

    def act(self, size: int, phase: str | None) -> None:
        raise NotImplementedError

    def options_given(self, shape: type[Shape]) -> dict[str, Any]:
        """For the routes that once took no parameters, and so still act on a body that cannot hold any."""
        try:
            return self.parameters(shape)
        except (BadParameter, ParseError, UnsupportedMediaType):
            query = shape(data=self.request.query_params.dict())
            query.is_valid(raise_exception=True)
            return dict(query.validated_data)

    def post(self, request: Request, stage_id: int, phase: str | None = None) -> Response:
        self.act(stage_id, phase)
        return reply(StageDetailSerializer, stage_detail(stage_id))

    def get(self, request: Request, stage_id: int, phase: str | None = None) -> Response:
        return self.post(request, stage_id, phase)


def documented(name: str, *path: Any, body: Any = None) -> Callable[[type[Control]], Any]:
    responses = replies(StageDetailSerializer, WRITE_ERRORS)
    methods = {
        "post": extend_schema(name, list(path), request=body, responses=responses),
        "get": extend_schema(f"{name}_by_get", [*path, body] if body else list(path), responses=responses),
    }

    def document(view: type[Control]) -> Any:
        return extend_schema_view(**{it: methods[it] for it in methods if it in view.http_method_names})(view)

    return document


@documented("start_phase", PHASE_IN_PATH, body=StartSerializer)
class StartPhaseView(Control):
    """Start the phase on the training worker."""

    http_method_names = GET_OR_POST
    serializer_class = StartSerializer

    def act(self, size: int, phase: str | None) -> None:
        asked = self.parameters(StartSerializer)
        if phase == "ppo" and "inherit" in asked:
            raise BadParameter(
                "bad_inherit", "PPO always starts from its stage's best BC: leave `inherit` out."
            )
        target = (
            [(f"{phase}.target_coverage", asked.pop("target_coverage"))] if "target_coverage" in asked else []
        )
        options = StartOptions(
            **asked,
            flags=PHASE_SETTINGS.parse(target, "The request"),
            fallback_recipe=settings.SNAKE.default_recipe,
        )
        controls.start(size, str(phase), options, queue_training)


@documented("resume_stage")
class ResumeStageView(Control):
    """Go on from the paused phase's newest readable checkpoint."""

    def act(self, size: int, phase: str | None) -> None:
        controls.resume(size, phase, queue_training)


@documented("pause_stage", body=StopSerializer)
class PauseStageView(Control):
    """Ask the run to stop. The phase turns `paused` once its weights and their eval are on disk."""

    serializer_class = StopSerializer

    def act(self, size: int, phase: str | None) -> None:
        controls.stop(size, phase, **self.options_given(StopSerializer))


@documented("complete_stage")
class CompleteStageView(Control):
    """Mark the paused phase as completed."""

    def act(self, size: int, phase: str | None) -> None:
        controls.complete(size, phase)


@documented("resume_phase", PHASE_IN_PATH)
class ResumePhaseView(ResumeStageView):
    """Resume this phase, which must be the current one."""

    http_method_names = GET_OR_POST


@documented("stop_phase", PHASE_IN_PATH, body=StopSerializer)
class StopPhaseView(PauseStageView):
    """Stop this phase. It turns `paused` once its weights and their eval are on disk."""

    http_method_names = GET_OR_POST


@documented("complete_phase", PHASE_IN_PATH)
class CompletePhaseView(CompleteStageView):
    """Complete this phase, which must be paused."""

    http_method_names = GET_OR_POST


@documented("reopen_stage")
class ReopenStageView(Control):
    """Turn the completed current phase back to `paused`."""

    def act(self, size: int, phase: str | None) -> None:
        controls.reopen(size)


@documented("switch_recipe", body=SwitchSerializer)
class SwitchRecipeView(Control):
    """Stop the run, pin each phase's best, clear the stage, and start its BC under another recipe."""

    serializer_class = SwitchSerializer

    def act(self, size: int, phase: str | None) -> None:
        switching.switch(size, **self.parameters(SwitchSerializer), dispatch=queue_training)


@documented("reset_stage", body=ResetSerializer)
class ResetStageView(Control):
    """Delete the current phase's checkpoints, metrics and rollouts. This cannot be undone."""

    http_method_names = GET_OR_POST
    serializer_class = ResetSerializer

    def act(self, size: int, phase: str | None) -> None:
        controls.reset(size, **self.options_given(ResetSerializer))
