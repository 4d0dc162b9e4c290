"""The eval and manual games of a phase, read afresh from their indexes."""

from collections.abc import Iterator
from typing import ClassVar, Literal

from django.db import models

from rollouts import evals, manual, recording
from stages.errors import MissingData
from stages.models.base import FileManager, choices, every_phase, phase_folder
from stages.storage.files import Document
from stages.storage.paths import PhaseFolder, locate
from stages.storage.ranking import Shelves
from stages.storage.state import has_begun
from stages.terms import PHASES, check_choice, episode_id

Source = Literal["eval", "manual"]
SOURCES: tuple[Source, ...] = ("eval", "manual")
COPIED = ("episode", "coverage", "steps", "length_max", "reward_total", "end_reason", "created_at_ms", "path")


class RolloutManager(FileManager["Rollout"]):
    def rows(self) -> Iterator["Rollout"]:
        for folder in every_phase():
            for source in SOURCES:
                yield from self.of(folder.size, folder.phase, source)

    def of(self, size: int, phase: str, source: str, checkpoint_id: str | None = None) -> list["Rollout"]:
        """Each game once: the best first, then from the newest down."""
        kind, folder = check_choice("source", source, SOURCES), phase_folder(size, phase)
        rows = [row for shelves in _indexes(folder, kind) for row in _rows(folder, kind, shelves)]
        wanted = (row for row in rows if checkpoint_id in (None, row.checkpoint_id))
        return sorted(wanted, key=lambda row: (not row.is_best, -row.created_at_ms))

    def find(self, size: int, phase: str, source: str, rollout_id: str) -> "Rollout":
        for row in self.of(size, phase, source):
            if row.rollout_id == rollout_id:
                return row
        message = f"Stage {size} {phase.upper()} has no {source} rollout {rollout_id!r}."
        raise MissingData("unknown_rollout", message)

    def read(self, size: int, phase: str, source: str, rollout_id: str) -> Document:
        try:
            return self.find(size, phase, source, rollout_id).document()
        except MissingData:
            # A save may have moved the file between the two reads, and the new index then knows where.
            return self.find(size, phase, source, rollout_id).document()


def _indexes(folder: PhaseFolder, source: Source) -> list[Shelves]:
    if not has_begun(folder):
        return []
    if source == "eval":
        return [evals.read_index(folder)]
    return [one.shelves for one in manual.read_index(folder).values()]


def _rows(folder: PhaseFolder, source: Source, shelves: Shelves) -> Iterator["Rollout"]:
    for entry in shelves.best + [entry for entry in shelves.latest if not shelves.is_best(entry)]:
        yield Rollout(
            key=f"{folder.size}-{folder.phase}-{source}-{entry['id']}",
            rollout_id=entry["id"],
            stage_id=folder.size,
            phase=folder.phase,
            source=source,
            checkpoint_id=episode_id(entry["episode"]),
            is_best=shelves.is_best(entry),
            **{name: entry.get(name) for name in COPIED},
        )


class Rollout(models.Model):
    """One recorded game."""

    key = models.TextField(primary_key=True)
    rollout_id = models.TextField()
    stage_id = models.IntegerField()
    phase = models.TextField(choices=choices(PHASES))
    source = models.TextField(choices=choices(SOURCES))
    checkpoint_id = models.TextField()
    episode = models.BigIntegerField()
    coverage = models.FloatField()
    steps = models.BigIntegerField()
    length_max = models.IntegerField()
    reward_total = models.FloatField()
    end_reason = models.TextField(null=True)
    is_best = models.BooleanField()
    created_at_ms = models.BigIntegerField()
    path = models.TextField()

    objects: ClassVar[RolloutManager] = RolloutManager()

    class Meta:
        managed = False

    def __str__(self) -> str:
        return f"Stage {self.stage_id} {self.phase.upper()} {self.source} {self.rollout_id}"

    @property
    def available(self) -> bool:
        try:
            return locate(self.path).is_file()
        except MissingData:
            return False

    def document(self) -> Document:
        return recording.read_rollout(locate(self.path))
