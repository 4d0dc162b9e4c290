"""The episodes of a phase, or of an experiment's trials, as the rows of one table."""

import re
from collections.abc import Iterator

from stages.errors import MissingData
from stages.formats.experiments import TRIAL_NAME, ExperimentFolder, find_phase
from stages.formats.phase import PhaseFolder
from stages.storage.records import JsonObject
from training.runs.phase.history import read_episodes, shown_name

PHASE_NAME = re.compile(rf"(?:({TRIAL_NAME})/)?([0-9]{{1,9}})/(bc|ppo)")
ADVICE = "A phase's name is like 10/ppo."


def episode_rows(name: str | int) -> list[JsonObject]:
    """Every row has every column, with None where an episode has no such figure."""
    match = PHASE_NAME.fullmatch(str(name))
    if match:
        folder = find_phase(int(match[2]), match[3], match[1])
        if not folder.has_begun():
            raise MissingData("no_checkpoint", f"{folder} has not begun, so it has no curves.")
        rows = list(_of_phase(folder))
    else:
        rows = list(_of_experiment(ExperimentFolder.find(str(name), ADVICE)))
    blank = {column: None for row in rows for column in row}
    return [blank | row for row in rows]


def _of_phase(folder: PhaseFolder) -> Iterator[JsonObject]:
    algorithm = folder.algorithm()
    for episode in read_episodes(folder):
        figures = episode.figures()
        yield {
            "size": folder.size,
            "phase": folder.phase,
            "algorithm": algorithm,
            "episode": episode.number,
            "env_steps": getattr(episode.line or episode.score, "env_steps", None) or 0,
            "seconds": getattr(episode.score, "seconds", None),
            "timestamp_ms": episode.timestamp_ms,
            "partial": bool(getattr(episode.line, "partial", False)),
            **figures["eval"],
            **{shown_name(name, algorithm): value for name, value in figures["training"].items()},
        }


def _of_experiment(folder: ExperimentFolder) -> Iterator[JsonObject]:
    """A phase that several trials share is in the rows of each."""
    experiment = folder.read()
    for trial in sorted(experiment.trials, key=lambda trial: trial.variant):
        variant, total_steps = experiment.variant_of(trial), 0
        about = {"variant": variant.label, **variant.settings, "seed": trial.seed}
        about["trial"] = f"{folder.name}/{trial.id}"
        for phase in filter(PhaseFolder.has_begun, folder.phases_of(trial)):
            steps_before = total_steps
            for row in _of_phase(phase):
                total_steps = steps_before + row["env_steps"]
                yield about | {"total_steps": total_steps} | row
