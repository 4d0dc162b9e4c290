from collections.abc import Iterator
from itertools import islice
from typing import Any, ClassVar

from django.db import models

from stages.errors import MissingData
from stages.models.base import FileManager, choices, every_phase, phase_folder
from stages.storage import checkpoints, files
from stages.storage.files import Shape
from stages.storage.lines import lines_backwards
from stages.storage.paths import PhaseFolder
from stages.storage.state import read_state
from stages.terms import PHASES, STATUSES

RUN_FACTS: Shape = {"run_id": str, "recipe": str, "seed": int, "network": str, "device": str | None}


class PhaseManager(FileManager["Phase"]):
    def rows(self) -> Iterator["Phase"]:
        return (self.load(folder.size, folder.phase) for folder in every_phase())

    def load(self, size: int, phase: str) -> "Phase":
        folder, state = phase_folder(size, phase), read_state(size)
        status = state.status(folder.phase)
        row = Phase(id=f"{size}-{phase}", stage_id=size, phase=phase, status=status, episode_count=0)
        if status != "not_started":
            saved = checkpoints.read_index(folder)
            row.episode_count = max(state.episode(folder.phase), checkpoints.saved_episode(saved))
            row.best_coverage = saved.best[0]["coverage"] if saved.best else None
            for name, value in run_facts(folder).items():
                setattr(row, name, value)
        return row


def run_facts(folder: PhaseFolder) -> dict[str, Any]:
    """The headline of `run.json`. Losing that file stops a resume, but not a look at the phase."""
    try:
        document = files.read_json(folder.run, RUN_FACTS)
    except MissingData:
        return {}
    return {name: document.get(name) for name in RUN_FACTS}


class Phase(models.Model):
    """The BC or the PPO of a stage."""

    id = models.TextField(primary_key=True)
    stage_id = models.IntegerField()
    phase = models.TextField(choices=choices(PHASES))
    status = models.TextField(choices=choices(STATUSES))
    episode_count = models.BigIntegerField()
    best_coverage = models.FloatField(null=True)
    run_id = models.TextField(null=True)
    recipe = models.TextField(null=True)
    seed = models.BigIntegerField(null=True)
    network = models.TextField(null=True)
    device = models.TextField(null=True)

    objects: ClassVar[PhaseManager] = PhaseManager()

    class Meta:
        managed = False

    def __str__(self) -> str:
        return f"Stage {self.stage_id} {self.phase.upper()}"

    def log_tail(self, count: int) -> list[str]:
        if self.status == "not_started":
            return []
        newest = islice(lines_backwards(phase_folder(self.stage_id, self.phase).log), count)
        return [line.decode(errors="replace").rstrip("\r\n") for _, line in newest][::-1]
