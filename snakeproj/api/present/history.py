"""A phase's curves and its run as the API shows them."""

import shlex
from dataclasses import asdict

from snakeproj.api.present.records import Fields
from snakeproj.invocation import snakelab_command, tensorboard_command
from stages.errors import MissingData
from stages.models import Phase
from stages.models.base import phase_folder
from stages.storage.paths import PhaseFolder, stage_dir
from stages.storage.state import has_begun
from training.runs import lineage
from training.runs.description import RunDescription, read_run
from training.runs.history.curves import read_curves
from training.runs.history.thinning import thin
from training.settings.phase import PHASE_SETTINGS
from training.settings.recipes import RECIPES


def begun_phase(size: int, phase: str) -> PhaseFolder:
    folder = phase_folder(size, phase)
    if not has_begun(folder) or lineage.was_passed_over(folder):
        raise MissingData("not_started", f"{folder} has not started.")
    return folder


def download_name(folder: PhaseFolder, ending: str) -> str:
    return f"snake-{folder.size}-{folder.phase}-{ending}"


def phase_history(folder: PhaseFolder, points: int) -> Fields:
    phase, series = Phase.objects.load(folder.size, folder.phase), []
    for curve in read_curves(folder) if phase.status != "not_started" else []:
        kept = thin(curve.values, points)
        shown = {"episodes": curve.episodes[kept].tolist(), "values": curve.values[kept].tolist()}
        series.append({"name": curve.name, "group": curve.group, "count": len(curve.values), **shown})
    return {
        **{name: getattr(phase, name) for name in ("stage_id", "phase", "status", "run_id")},
        "episode": phase.episode_count,
        "tensorboard_command": tensorboard_command(stage_dir(folder.size).parent),
        "series": series,
    }


def run_detail(folder: PhaseFolder) -> Fields:
    run = read_run(folder)
    repeat = snakelab_command(shlex.join(["train", "--from-run", str(folder.run)]))
    return asdict(run) | {
        "stage_id": folder.size,
        "phase": folder.phase,
        "network": run.settings.snake.network,
        "settings": _settings(run),
        "ancestry": [_ancestor(one) for one in lineage.ancestry(run)],
        "unbroken_rounds": run.unbroken.rounds if run.unbroken else None,
        "has_parent_file": folder.parent_weights.is_file(),
        "repeat_command": f"SNAKE_DATA_DIR=repeat-{run.created_at_ms} {repeat}",
    }


def _settings(run: RunDescription) -> list[Fields]:
    return [
        {
            "key": key,
            "value": str(setting.value_in(run.settings)).lower(),
            "default": str(setting.value_in(RECIPES[run.recipe])).lower(),
            "meaning": setting.meaning,
        }
        for key, setting in PHASE_SETTINGS.catalogue.items()
    ]


def _ancestor(ancestor: Fields) -> Fields:
    return ancestor | {
        "name": lineage.name_of(ancestor),
        "checkpoint_id": ancestor.get("id"),
        "present": lineage.home_of(ancestor) is not None,
    }
