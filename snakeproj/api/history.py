"""A phase's log, its whole run of curves, and what it takes to repeat it."""

import shlex
from collections.abc import Mapping, Sequence

from django.http.response import HttpResponseBase
from pydantic import Field
from rest_framework import serializers

from snakeproj.api.framework.routing import api, attachment
from snakeproj.api.games import JSON, TrialSerializer
from snakeproj.api.stages import PHASE
from stages.errors import MissingData
from stages.formats.experiments import find_phase
from stages.formats.phase import PhaseFolder, RunFacts
from stages.invocation import snakelab_command, tensorboard_command
from stages.models import Phase
from stages.storage import files
from stages.storage.records import Fields
from stages.terms import PhaseName, Status
from training.runs.kinds.stage import StageRun
from training.runs.lifecycle import control
from training.runs.phase import teacher_help
from training.runs.phase.description import AncestorFacts, PlugInFacts, Repeat, RunDescription, read_run
from training.runs.phase.history import Group, csv_chunks, read_curves, thin
from training.runs.phase.run import PhaseRun
from training.runs.phase.teacher_help import Help
from training.settings.phase import PHASE_SETTINGS
from training.settings.plugged import OF_ANY_ALGORITHM, PPO
from training.settings.resolving import resolve

CSV, BYTES = "text/csv", "application/octet-stream"


class LogQuerySerializer(TrialSerializer):
    lines = serializers.IntegerField(default=100, min_value=1, max_value=1000)


class Log(Fields):
    lines: list[str]


@api.get(f"{PHASE}/log", LogQuerySerializer)
def get_log(stage_id: int, phase: str, lines: int, trial: str | None = None) -> Log:
    """The last lines of a phase's log."""
    return Log(lines=find_phase(stage_id, phase, trial).log_tail(lines))


class HistoryQuerySerializer(TrialSerializer):
    points = serializers.IntegerField(
        default=600, min_value=10, max_value=5000, help_text="The most points that a series may have."
    )


class Series(Fields):
    name: str
    group: Group
    count: int = Field(description="Its points before thinning.")
    episodes: list[int]
    values: list[float]


class History(Fields):
    stage_id: int
    phase: PhaseName
    algorithm: str
    status: Status
    run_id: str | None
    episode: int = Field(description="The newest.")
    tensorboard_command: str = Field(description="Shows this phase, and those beside it.")
    series: list[Series]


@api.get(f"{PHASE}/history", HistoryQuerySerializer)
def get_history(stage_id: int, phase: str, points: int, trial: str | None = None) -> History:
    """Every curve of a phase, from its start. A long one keeps the lowest and highest point of each span."""
    folder = find_phase(stage_id, phase, trial)
    row, series = Phase.objects.of(folder), []
    # Until a repair drops them, the files count the episodes that a crash lost.
    found = control.probe(PhaseRun(folder) if trial else StageRun(folder))
    last = row.episode_count - found.lost_episodes if found.status == "crashed" else None
    for name, group, episodes, values in read_curves(folder, last) if folder.has_begun() else []:
        kept = thin(values, points)
        shown = {"episodes": episodes[kept].tolist(), "values": values[kept].tolist()}
        series.append(Series(name=name, group=group, count=len(values), **shown))
    command = tensorboard_command(folder.tensorboard_root)
    episode = row.episode_count if last is None else last
    return History.combining(row, episode=episode, tensorboard_command=command, series=series)


class RunSetting(Fields):
    key: str
    value: str
    default: str = Field(description="The recipe's value for this board, today.")
    meaning: str


class Ancestor(Fields):
    name: str = Field(description="The checkpoint's POLICY name when it was inherited.")
    stage_id: int | None
    phase: PhaseName | None
    checkpoint_id: str | None
    run_id: str | None
    recipe: str | None
    seed: int | None
    present: bool = Field(description="Its run is still in this data folder.")
    shipped: bool = Field(description="It is a pretrained policy, or one that such a policy descends from.")


def describe_ancestry(line: Sequence[AncestorFacts]) -> list[Ancestor]:
    described, shipped = [], False
    for facts in line:
        shipped = shipped or facts.is_shipped
        described.append(
            Ancestor.combining(
                facts,
                name=facts.policy_name,
                checkpoint_id=facts.id,
                present=facts.home() is not None,
                shipped=shipped,
            )
        )
    return described


class Run(RunFacts):
    stage_id: int
    phase: PhaseName
    algorithm: str
    teacher_help: list[Help] = Field(description="Empty if none did.")  # type: ignore[assignment]
    plug_ins: list[PlugInFacts] = Field(description="`plugins.json` has their source.")
    threads: int | None = Field(description="Torch's, when the phase started.")
    created_at_ms: int
    versions: dict[str, str]
    settings: list[RunSetting]
    ancestry: list[Ancestor] = Field(description="The parent first.")
    rounds: int | None = Field(description="Whole rounds so far.")
    unbroken_rounds: int | None = Field(description="Those before its first stop or resume.")
    unbroken_episode: int | None = Field(description="Their last. A repeat has the same weights up to there.")
    has_parent_file: bool = Field(description="`parent.pt` can be downloaded.")
    repeat_command: str = Field(description="Repeats the phase in a fresh data folder.")
    repeat_of: Repeat | None = Field(description="Set if this run is itself a repeat.")


def _is_heeded(key: str, run: RunDescription) -> bool:
    return run.settings.snake.algorithm == PPO or key in OF_ANY_ALGORITHM or not key.startswith("ppo.")


def _run_setting(key: str, value: object, usual: Mapping[str, object]) -> RunSetting:
    """A plug-in's is in no recipe, and has no meaning once the plug-in is not loaded."""
    setting = PHASE_SETTINGS.catalogue.get(key)
    default = usual.get(key, setting.default if setting else value)
    meaning = setting.meaning if setting else ""
    return RunSetting(key=key, value=str(value).lower(), default=str(default).lower(), meaning=meaning)


@api.get(f"{PHASE}/run", TrialSerializer)
def get_run(stage_id: int, phase: str, trial: str | None = None) -> Run:
    """A phase's settings, seed, device, library versions and ancestry."""
    folder = _begun(stage_id, phase, trial)
    run = read_run(folder)
    own, usual = map(PHASE_SETTINGS.flatten, (run.settings, resolve(run.recipe, run.stage_id, run.phase, {})))
    settings = [_run_setting(key, value, usual) for key, value in own.items() if _is_heeded(key, run)]
    repeat = snakelab_command(shlex.join(["train", "--from-run", str(folder.run)]))
    return Run.combining(
        run,
        algorithm=folder.algorithm(),
        teacher_help=teacher_help.of_run(run),
        settings=settings,
        ancestry=describe_ancestry(run.ancestry()),
        unbroken_rounds=run.unbroken.rounds if run.unbroken else None,
        unbroken_episode=run.unbroken.episode if run.unbroken else None,
        has_parent_file=folder.parent_weights.is_file(),
        repeat_command=f"SNAKE_DATA_DIR=repeat-{run.created_at_ms} {repeat}",
    )


@api.get(f"{PHASE}/history.csv", TrialSerializer, file_type=CSV)
def download_history(stage_id: int, phase: str, trial: str | None = None) -> HttpResponseBase:
    """Every curve of a phase, with a row for each episode."""
    return attachment(
        csv_chunks(_begun(stage_id, phase, trial)), f"snake-{stage_id}-{phase}-history.csv", CSV
    )


@api.get(f"{PHASE}/run.json", TrialSerializer, file_type=JSON, more_replies={(200, JSON): dict})
def download_run(stage_id: int, phase: str, trial: str | None = None) -> HttpResponseBase:
    """A phase's `run.json`, for `train --from-run`."""
    folder = _begun(stage_id, phase, trial)
    read_run(folder)  # a damaged file is refused here, and not on the day that it is needed
    return attachment(files.read_bytes(folder.run), f"snake-{stage_id}-{phase}-run.json", JSON)


@api.get(f"{PHASE}/plugins.json", TrialSerializer, file_type=JSON, more_replies={(200, JSON): dict})
def download_plug_ins(stage_id: int, phase: str, trial: str | None = None) -> HttpResponseBase:
    """The source of a phase's plug-ins, in each version that it trained with."""
    sources = files.read_bytes(_begun(stage_id, phase, trial).plug_ins)
    return attachment(sources, f"snake-{stage_id}-{phase}-plugins.json", JSON)


@api.get(f"{PHASE}/parent.pt", TrialSerializer, file_type=BYTES)
def download_parent(stage_id: int, phase: str, trial: str | None = None) -> HttpResponseBase:
    """The weights that a phase started from, for `train --from-run … --parent`."""
    weights = files.read_bytes(_begun(stage_id, phase, trial).parent_weights)
    return attachment(weights, f"snake-{stage_id}-{phase}-parent.pt", BYTES)


def _begun(size: int, phase: str, trial: str | None) -> PhaseFolder:
    folder = find_phase(size, phase, trial)
    if not folder.has_begun():
        raise MissingData("not_started", f"{folder} has not started.")
    return folder
