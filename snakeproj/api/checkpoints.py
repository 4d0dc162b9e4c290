"""Checkpoints, and the jobs that one plays: its manual rollouts, and the explanation of a lost game."""

from collections import Counter
from typing import Any

from pydantic import Field
from rest_framework import serializers

from rollouts.models import Rollout
from rollouts.recording import check_not_replaced
from rollouts.stored.listing import Source
from rollouts.stored.manual import MANUAL_ROLLOUTS
from snakeproj.api.framework.routing import api
from snakeproj.api.games import PhaseFilterSerializer, RolloutAddressSerializer, chosen_phases, listed_games
from snakeproj.api.stages import Progress
from snakeproj.celery import send
from stages import models
from stages.errors import MissingData
from stages.formats.checkpoints import CheckpointEntry
from stages.formats.experiments import find_phase
from stages.storage import records
from stages.storage.headers import is_readable
from stages.storage.records import Fields
from stages.terms import SHELVES, PhaseName, Shelf
from training.runs.explaining import Explanation
from training.runs.kinds import explanation
from training.runs.kinds.comparison import ComparisonJob
from training.runs.kinds.job import CheckpointJob, JobStatus, job_status
from training.runs.kinds.manual_games import ManualGamesJob, only_checkpoint
from training.runs.lifecycle.runtime import Error, Runtime


class CheckpointFilterSerializer(PhaseFilterSerializer):
    type = serializers.ChoiceField(SHELVES, required=False)


class Checkpoint(CheckpointEntry):
    trial: str | None
    stage_id: int
    phase: PhaseName
    type: Shelf = Field(description="The list that this entry comes from.")
    available: bool = Field(description="Its file is there, and not cut short.")
    has_manual_rollouts: bool
    manual_rollout_count: int
    active_job_id: str | None = Field(description="The job playing its rollouts now.")


@api.get("checkpoints", CheckpointFilterSerializer)
def list_checkpoints(type: Shelf | None = None, **where: Any) -> list[Checkpoint]:
    """Each phase's best, then its latest, newest first. Filter by `stage_id`, `phase`, `type` and `trial`."""
    playing, listed = {key: job.id for key, job in ManualGamesJob.active().items()}, []
    for folder in chosen_phases(**where):
        run_id = folder.run_id()
        games = Counter(game.checkpoint_id for game in listed_games(folder, "manual"))
        listed += [
            Checkpoint.combining(
                row,
                type=row.shelf,
                available=is_readable(row.location),
                has_manual_rollouts=games[row.id] > 0,
                manual_rollout_count=games[row.id],
                active_job_id=playing.get((run_id, row.id)),
            )
            for row in models.Checkpoint.objects.of(folder, type)
        ]
    return listed


class JobState(Fields):
    status: JobStatus
    progress: Progress = Field(description="In percent.")
    error: Error | None

    @classmethod
    def of(cls, found: Runtime) -> "JobState":
        status = job_status(found)
        done = 100 if status == "succeeded" else 100 * found.done // max(found.total, 1)
        return cls(status=status, progress=Progress(done=done, total=100), error=found.error)


class Job(JobState):
    job_id: str
    trial: str | None
    stage_id: int
    phase: PhaseName
    checkpoint_id: str
    created_at_ms: int
    updated_at_ms: int


def _job(job: CheckpointJob) -> Job:
    found = job.state()
    times = {"created_at_ms": found.queued_at_ms, "updated_at_ms": found.updated_at_ms}
    return Job.combining(JobState.of(found), job.request(), **times, job_id=job.id)


class ManualRolloutsSerializer(PhaseFilterSerializer):
    count = serializers.IntegerField(
        required=False,
        min_value=MANUAL_ROLLOUTS,
        max_value=MANUAL_ROLLOUTS,
        error_messages=dict.fromkeys(
            ("min_value", "max_value"), f"A set always has {MANUAL_ROLLOUTS} games."
        ),
    )
    source = serializers.RegexField(  # type: ignore[assignment]
        r"^manual$", required=False, error_messages={"invalid": "Only `manual` can be generated."}
    )


@api.post("checkpoints/<str:checkpoint_id>/rollouts", ManualRolloutsSerializer, status=202)
def generate_rollouts(
    checkpoint_id: str,
    stage_id: int | None = None,
    phase: str | None = None,
    trial: str | None = None,
    **fixed: object,
) -> Job:
    """Queue ten games to replace this checkpoint's manual ones. An ambiguous id needs a stage and phase."""
    return _job(
        ManualGamesJob.ask(*only_checkpoint(checkpoint_id, chosen_phases(stage_id, phase, trial)), send)
    )


@api.get("jobs/<str:job_id>")
def get_job(job_id: str) -> Job:
    """How far a job has got, and why it failed if it did."""
    if job := ManualGamesJob.find(job_id) or explanation.ExplanationJob.find(job_id):
        return _job(job)
    if ComparisonJob.find(job_id):
        raise MissingData("unknown_job", f"That is a comparison: see /api/comparisons/{job_id}.")
    raise MissingData("unknown_job", f"There is no job {job_id!r}.")


class ExplanationJob(Fields):
    job: Job
    explanation: Explanation | None = Field(description="Null until the job has succeeded.")


@api.post("rollouts/<str:rollout_id>/explanation", RolloutAddressSerializer, status=202)
def explain_rollout(
    rollout_id: str,
    stage_id: int,
    phase: str,
    source: Source,
    created_at_ms: int | None = None,
    trial: str | None = None,
) -> ExplanationJob:
    """Queue a job that finds the move that lost this game."""
    folder = find_phase(stage_id, phase, trial)
    game = check_not_replaced(Rollout.objects.read(folder, source, rollout_id), created_at_ms)
    return get_explanation(explanation.ExplanationJob.ask(folder, game, send).id)


@api.get("explanations/<str:job_id>")
def get_explanation(job_id: str) -> ExplanationJob:
    """How far such a job has got, and then its answer."""
    job = explanation.ExplanationJob.get(job_id)
    shown = _job(job)
    answer = records.read(job.result, Explanation) if shown.status == "succeeded" else None
    return ExplanationJob(job=shown, explanation=answer)
