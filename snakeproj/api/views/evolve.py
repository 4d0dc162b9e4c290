"""The RL Loop: its runs, and the question why a recorded game was lost."""

import gymnasium
from drf_spectacular.utils import extend_schema
from gymnasium.envs.registration import parse_env_id
from rest_framework.request import Request
from rest_framework.response import Response

from rollouts.models import Rollout
from snakeproj.api.present.evolve import run_detail, run_summary
from snakeproj.api.present.records import job_status
from snakeproj.api.serializers.common import Shape
from snakeproj.api.serializers.evolve import (
    ExplanationJobSerializer,
    LoopDetailSerializer,
    LoopRunSerializer,
    LoopStartSerializer,
    RolloutAddressSerializer,
)
from snakeproj.api.views.base import WRITE_ERRORS, Endpoint, replies, reply
from snakeproj.celery import queue_job, queue_loop
from stages.errors import BadParameter
from training.jobs.explaining import find_explanation, request_explanation
from training.runs.evolving import controls
from training.runs.evolving.folders import find_folder, loop_folders
from training.runs.evolving.plans import Plan
from training.runs.named_policies import find_policy
from training.settings.rl_loop import parse_config

CONTROL_REPLIES = replies(LoopDetailSerializer, WRITE_ERRORS)


def _check_source(policy: str | None, env: str | None) -> None:
    """A request may not name a file to read or a module to import, as the command line may."""
    if (policy is None) == (env is None):
        raise BadParameter("bad_parameter", "Give either `policy` or `env`.")
    if policy is not None:
        find_policy(policy).weights()
    if env is not None and not any(env in (known, parse_env_id(known)[1]) for known in gymnasium.registry):
        raise BadParameter("unsuitable_environment", f"Gymnasium has no environment {env!r}.")


class LoopRunsView(Endpoint):
    """The runs of the RL Loop, newest first. A POST starts one on the training worker."""

    serializer_class = LoopStartSerializer

    @extend_schema(operation_id="list_evolve_runs", responses=replies(LoopRunSerializer(many=True)))
    def get(self, request: Request) -> Response:
        return reply(LoopRunSerializer, [run_summary(folder) for folder in loop_folders()])

    @extend_schema(operation_id="start_evolve_run", responses=CONTROL_REPLIES)
    def post(self, request: Request) -> Response:
        asked = self.parameters(LoopStartSerializer)
        _check_source(asked.get("policy"), asked.get("env"))
        settings = parse_config(asked.get("config", ""), "config")
        launch = controls.start(
            Plan(asked.get("policy"), asked.get("env"), asked["seed"], settings), queue_loop
        )
        return reply(LoopDetailSerializer, run_detail(launch.folder))


class LoopRunView(Endpoint):
    """One run, with its curves and its latest questions."""

    @extend_schema(operation_id="get_evolve_run", responses=replies(LoopDetailSerializer))
    def get(self, request: Request, run: int) -> Response:
        return reply(LoopDetailSerializer, run_detail(find_folder(run)))


class StopLoopView(Endpoint):
    """Save the run and pause it. Sent again while it is stopping, it skips the last comparison."""

    serializer_class = Shape

    @extend_schema(operation_id="stop_evolve_run", request=None, responses=CONTROL_REPLIES)
    def post(self, request: Request, run: int) -> Response:
        controls.stop(run)
        return reply(LoopDetailSerializer, run_detail(find_folder(run)))


class ResumeLoopView(Endpoint):
    """Go on from the run's last save."""

    serializer_class = Shape

    @extend_schema(operation_id="resume_evolve_run", request=None, responses=CONTROL_REPLIES)
    def post(self, request: Request, run: int) -> Response:
        return reply(LoopDetailSerializer, run_detail(controls.resume(run, queue_loop).folder))


def _explanation(job_id: str, status: int = 200) -> Response:
    job, explanation = find_explanation(job_id)
    return reply(ExplanationJobSerializer, {"job": job_status(job), "explanation": explanation}, status)


class ExplainView(Endpoint):
    """Queue a job that finds the move that lost this game."""

    serializer_class = RolloutAddressSerializer

    @extend_schema(
        operation_id="explain_rollout", responses=replies(ExplanationJobSerializer, WRITE_ERRORS, 202)
    )
    def post(self, request: Request, rollout_id: str) -> Response:
        where = self.parameters(RolloutAddressSerializer)
        rollout = Rollout.objects.find(where["stage_id"], where["phase"], where["source"], rollout_id)
        return _explanation(request_explanation(rollout, queue_job).job_id, 202)


class ExplanationView(Endpoint):
    """How far such a job has got, and then its answer."""

    @extend_schema(operation_id="get_explanation", responses=replies(ExplanationJobSerializer))
    def get(self, request: Request, job_id: str) -> Response:
        return _explanation(job_id)
