"""Checkpoints, their manual rollouts, and the jobs that play those."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from snakeproj.api.present.records import checkpoint_list, chosen_phases, job_status
from snakeproj.api.serializers.checkpoints import (
    CheckpointFilterSerializer,
    CheckpointSerializer,
    JobSerializer,
    ManualRolloutsSerializer,
)
from snakeproj.api.views.base import WRITE_ERRORS, Endpoint, replies, reply
from snakeproj.celery import queue_job
from stages.errors import MissingData
from training.jobs.records import find_job
from training.jobs.requests import only_checkpoint, request_manual_rollouts


class CheckpointListView(Endpoint):
    """Each phase's best, then its latest, newest first. Filter by `stage_id`, `phase` and `type`."""

    @extend_schema(
        operation_id="list_checkpoints",
        parameters=[CheckpointFilterSerializer],
        responses=replies(CheckpointSerializer(many=True)),
    )
    def get(self, request: Request) -> Response:
        return reply(CheckpointSerializer, checkpoint_list(self.parameters(CheckpointFilterSerializer)))


class ManualRolloutsView(Endpoint):
    """Queue a job that plays ten games with this checkpoint. They replace its earlier manual rollouts."""

    serializer_class = ManualRolloutsSerializer

    @extend_schema(operation_id="generate_rollouts", responses=replies(JobSerializer, WRITE_ERRORS, 202))
    def post(self, request: Request, checkpoint_id: str) -> Response:
        checkpoint = only_checkpoint(checkpoint_id, chosen_phases(self.parameters(ManualRolloutsSerializer)))
        return reply(JobSerializer, job_status(request_manual_rollouts(checkpoint, queue_job)), 202)


class JobView(Endpoint):
    """How far a job has got, and why it failed if it did."""

    @extend_schema(operation_id="get_job", responses=replies(JobSerializer))
    def get(self, request: Request, job_id: str) -> Response:
        job = find_job(job_id)
        if job.phase is None:
            raise MissingData("unknown_job", f"That is a comparison: see /api/comparisons/{job_id}.")
        return reply(JobSerializer, job_status(job))
