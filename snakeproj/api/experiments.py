"""Experiments. Each control answers with the experiment's new detail."""

from typing import Any, get_args

from django.http.response import HttpResponseBase
from pydantic import Field
from rest_framework import serializers

from rollouts.game.terms import MAX_SIZE, MIN_SIZE
from snakeproj.api.checkpoints import JobState
from snakeproj.api.framework.routing import Parameters, api, attachment
from snakeproj.api.history import CSV
from snakeproj.api.settings import MappingField, SettingsField
from snakeproj.celery import queue, send
from stages.formats.experiments import ExperimentFolder
from stages.invocation import tensorboard_command
from stages.storage.records import Fields
from stages.terms import MAX_SEED, PHASES
from training.runs.experiments import request
from training.runs.experiments.curves import Axis, Figure, VariantCurve, variant_curves
from training.runs.experiments.report import Report, report, trials_csv
from training.runs.kinds.experiment import EstimateJob, ExperimentRun, ExperimentSummary
from training.settings.recipes import RECIPES

EXPERIMENT = "experiments/<int:number>"


class ExperimentDetail(Report, ExperimentSummary):
    tensorboard_command: str


@api.get("experiments")
def list_experiments() -> list[ExperimentSummary]:
    """The experiments, newest first."""
    return [run.summary() for run in ExperimentRun.every()]


@api.get(EXPERIMENT)
def get_experiment(number: int) -> ExperimentDetail:
    """One experiment: its variants, their trials and scores, and the verdict."""
    folder = ExperimentFolder.find(number)
    command = tensorboard_command(folder.tensorboard)
    return ExperimentDetail.combining(
        ExperimentRun(folder).summary(), report(folder), tensorboard_command=command
    )


def _number(name: str) -> serializers.IntegerField:
    least, most = request.LIMITS[name]
    return serializers.IntegerField(required=False, min_value=least, max_value=most)


def _whole_numbers(lowest: int, highest: int, **options: Any) -> serializers.ListField:
    each = serializers.IntegerField(min_value=lowest, max_value=highest)
    style = {"base_template": "textarea.html", "rows": 3}
    return serializers.ListField(
        child=each, required=False, max_length=request.MAX_TRIALS, style=style, **options
    )


class ExperimentSerializer(Parameters):
    name = serializers.CharField(help_text="That of an experiment which exists resumes it, or adds to it.")
    note = serializers.CharField(required=False, trim_whitespace=False)
    sizes = _whole_numbers(MIN_SIZE, MAX_SIZE, help_text="Each trial's boards. A new experiment needs them.")
    phase = serializers.ChoiceField(PHASES, required=False)
    recipe = serializers.ChoiceField(list(RECIPES), required=False)
    inherit = serializers.CharField(
        required=False, max_length=200, help_text="A policy's name; never a path."
    )
    rounds = _number("rounds")
    games = _number("games")
    seeds = _whole_numbers(0, MAX_SEED)
    settings = SettingsField(required=False, help_text='Of every trial, such as `{"bc.lr": 0.001}`.')
    vary = MappingField(required=False, help_text='A grid, such as `{"ppo.lr": [0.0001, 0.003]}`.')
    jobs = _number("jobs")
    over = MappingField(required=False, help_text='A search, such as `{"ppo.lr": "1e-5..1e-2:log"}`.')
    trials = _number("trials")
    confirm_seeds = _number("confirm_seeds")


def _request(vary: Any = (), over: Any = (), **asked: Any) -> request.Request:
    return request.Request(
        **asked, vary=request.parse_vary(vary, "vary"), over=request.parse_over(over, "over")
    )


@api.post("experiments", ExperimentSerializer, status=202)
def start_experiment(**asked: Any) -> ExperimentDetail:
    """Make an experiment, or add seeds or values to one, and run it on the training worker."""
    queue(launch := ExperimentRun.start(_request(**asked)))
    return get_experiment(launch.run.folder.number)


@api.post(f"{EXPERIMENT}/stop")
def stop_experiment(number: int) -> ExperimentDetail:
    """Save the trials that are training, and pause."""
    ExperimentRun(ExperimentFolder.find(number)).stop()
    return get_experiment(number)


@api.post(f"{EXPERIMENT}/resume")
def resume_experiment(number: int) -> ExperimentDetail:
    """Go on with the trials that have not ended."""
    return start_experiment(name=ExperimentFolder.find(number).read().name)


class NoteSerializer(Parameters):
    note = serializers.CharField(default="", trim_whitespace=False)


@api.post(f"{EXPERIMENT}/note", NoteSerializer)
def annotate_experiment(number: int, note: str) -> ExperimentDetail:
    """Replace the note."""
    ExperimentRun(ExperimentFolder.find(number)).annotate(note)
    return get_experiment(number)


@api.post(f"{EXPERIMENT}/remove")
def remove_experiment(number: int) -> list[ExperimentSummary]:
    """Delete an experiment that is not running, with its trials, and list those that remain."""
    ExperimentRun(ExperimentFolder.find(number)).remove()
    return list_experiments()


class CurvesSerializer(Parameters):
    figure = serializers.ChoiceField(get_args(Figure), default="coverage")
    against = serializers.ChoiceField(get_args(Axis), default="episodes")


@api.get(f"{EXPERIMENT}/curves", CurvesSerializer)
def get_experiment_curves(number: int, figure: Figure, against: Axis) -> list[VariantCurve]:
    """One figure of the evals in training: for each seed, and each variant's mean."""
    return variant_curves(ExperimentFolder.find(number), figure, against)


@api.get(f"{EXPERIMENT}/trials.csv", file_type=CSV)
def download_experiment(number: int) -> HttpResponseBase:
    """A row for each trial."""
    return attachment(trials_csv(ExperimentFolder.find(number)), f"snake-experiment-{number}.csv", CSV)


class ExperimentEstimate(Fields):
    id: str
    job: JobState
    trials: int
    phases: int = Field(description="Those to train. Shared ones count once.")
    seconds: float | None = Field(description="With one job. Null until the job has succeeded.")


@api.post("experiments/estimates", ExperimentSerializer, status=202)
def estimate_experiment(**asked: Any) -> ExperimentEstimate:
    """Check a request, and queue a job that times a little of its work. No experiment is made."""
    return get_experiment_estimate(EstimateJob.ask(_request(**asked), send).id)


@api.get("experiments/estimates/<str:job_id>")
def get_experiment_estimate(job_id: str) -> ExperimentEstimate:
    """How far such a job has got, and then its answer."""
    job = EstimateJob.get(job_id)
    state = JobState.of(job.state())
    seconds = job.seconds() if state.status == "succeeded" else None
    return ExperimentEstimate.combining(job.workload(), id=job.id, job=state, seconds=seconds)
