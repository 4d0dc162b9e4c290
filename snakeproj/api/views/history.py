"""A phase's whole run of curves, and what it takes to repeat it."""

from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from snakeproj.api.present.history import begun_phase, download_name, phase_history, run_detail
from snakeproj.api.serializers.history import HistoryQuerySerializer, HistorySerializer, RunSerializer
from snakeproj.api.views.base import PHASE_IN_PATH, Endpoint, replies, reply
from snakeproj.api.views.downloads import Download, attachment, file_replies
from stages.models.base import phase_folder
from stages.storage import files
from training.runs.description import read_run
from training.runs.history.table import csv_chunks

CSV, JSON, BYTES = "text/csv", "application/json", "application/octet-stream"


class HistoryView(Endpoint):
    """Every curve of a phase, from its start. A long one keeps the lowest and highest point of each span."""

    @extend_schema(
        operation_id="get_history",
        parameters=[PHASE_IN_PATH, HistoryQuerySerializer],
        responses=replies(HistorySerializer),
    )
    def get(self, request: Request, stage_id: int, phase: str) -> Response:
        points = self.parameters(HistoryQuerySerializer)["points"]
        return reply(HistorySerializer, phase_history(phase_folder(stage_id, phase), points))


class HistoryCsvView(Download):
    """Every curve of a phase, with a row for each episode."""

    @extend_schema(operation_id="download_history", parameters=[PHASE_IN_PATH], responses=file_replies(CSV))
    def get(self, request: Request, stage_id: int, phase: str) -> HttpResponseBase:
        folder = begun_phase(stage_id, phase)
        return attachment(csv_chunks(folder), download_name(folder, "history.csv"), CSV)


class RunView(Endpoint):
    """A phase's settings, seed, device, library versions and ancestry."""

    @extend_schema(operation_id="get_run", parameters=[PHASE_IN_PATH], responses=replies(RunSerializer))
    def get(self, request: Request, stage_id: int, phase: str) -> Response:
        return reply(RunSerializer, run_detail(begun_phase(stage_id, phase)))


class RunFileView(Download):
    """A phase's `run.json`, for `train --from-run`."""

    @extend_schema(
        operation_id="download_run", parameters=[PHASE_IN_PATH], responses=file_replies(JSON, dict)
    )
    def get(self, request: Request, stage_id: int, phase: str) -> HttpResponseBase:
        folder = begun_phase(stage_id, phase)
        read_run(folder)  # a damaged file is refused here, and not on the day that it is needed
        return attachment(files.read_bytes(folder.run), download_name(folder, "run.json"), JSON)


class ParentFileView(Download):
    """The weights that a phase started from, for `train --from-run … --parent`."""

    @extend_schema(operation_id="download_parent", parameters=[PHASE_IN_PATH], responses=file_replies(BYTES))
    def get(self, request: Request, stage_id: int, phase: str) -> HttpResponseBase:
        folder = begun_phase(stage_id, phase)
        return attachment(files.read_bytes(folder.parent_weights), download_name(folder, "parent.pt"), BYTES)
