import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from django.db import models

from stages.errors import MissingData
from stages.models.base import FileManager, choices, every_phase, phase_folder
from stages.storage import checkpoints
from stages.storage.files import Document
from stages.storage.headers import check_archive
from stages.storage.paths import PhaseFolder, locate
from stages.storage.state import has_begun
from stages.terms import PHASES, SHELVES, Shelf, check_choice

COPIED = ("id", "episode", "coverage", "step_count", "games", "wins", "created_at_ms", "path")


class CheckpointManager(FileManager["Checkpoint"]):
    def rows(self) -> Iterator["Checkpoint"]:
        return (row for folder in every_phase() for row in self.of(folder.size, folder.phase))

    def of(self, size: int, phase: str, shelf: str | None = None) -> list["Checkpoint"]:
        """A phase's checkpoints: the best, then the latest from the newest down."""
        wanted = SHELVES if shelf is None else (check_choice("type", shelf, SHELVES),)
        folder = phase_folder(size, phase)
        if not has_begun(folder):
            return []
        saved = checkpoints.read_index(folder)
        return [_row(folder, s, entry, saved.is_best(entry)) for s in wanted for entry in saved.on(s)]

    def find(self, size: int, phase: str, name: str) -> "Checkpoint":
        """Return the checkpoint that `name` stands for: `best`, `latest` or an id."""
        for row in self.of(size, phase):
            if name in (row.shelf, row.id):
                return row
        raise MissingData("no_checkpoint", f"Stage {size} {phase.upper()} has no checkpoint {name!r}.")


def _row(folder: PhaseFolder, shelf: Shelf, entry: Document, is_best: bool) -> "Checkpoint":
    return Checkpoint(
        key=f"{folder.size}-{folder.phase}-{shelf}-{entry['id']}",
        stage_id=folder.size,
        phase=folder.phase,
        shelf=shelf,
        is_best=is_best,
        **{name: entry.get(name) for name in COPIED},
    )


class Checkpoint(models.Model):
    """Saved weights, with the score of their eval."""

    key = models.TextField(primary_key=True)
    id = models.TextField()
    stage_id = models.IntegerField()
    phase = models.TextField(choices=choices(PHASES))
    shelf = models.TextField(choices=choices(SHELVES))
    episode = models.BigIntegerField()
    coverage = models.FloatField()
    step_count = models.BigIntegerField()
    games = models.IntegerField(null=True)
    wins = models.IntegerField(null=True)
    is_best = models.BooleanField()
    created_at_ms = models.BigIntegerField()
    path = models.TextField()

    objects: ClassVar[CheckpointManager] = CheckpointManager()

    class Meta:
        managed = False

    def __str__(self) -> str:
        return f"{self.stage_id}/{self.phase}/{self.id}"

    @property
    def available(self) -> bool:
        """Quick enough to poll: it finds a file that is gone or cut short, but not every damage."""
        try:
            return zipfile.is_zipfile(locate(self.path))
        except MissingData:
            return False

    def file(self) -> Path:
        """Return the file, unless it is missing or plainly not a checkpoint."""
        path = locate(self.path)
        check_archive(path)
        return path
