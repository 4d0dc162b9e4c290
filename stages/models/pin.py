from contextlib import suppress
from typing import ClassVar

from django.db import models

from stages.errors import MissingData
from stages.models.base import FileManager
from stages.storage import pins


class PinManager(FileManager["Pin"]):
    def rows(self) -> list["Pin"]:
        """The newest first. One whose record is damaged is left for `doctor` to report."""
        found = []
        for folder in pins.pin_folders():
            with suppress(MissingData):
                found.append(_row(folder))
        return sorted(found, key=lambda pin: -pin.created_at_ms)

    def find(self, name: str) -> "Pin":
        return _row(pins.find_folder(name))


def _row(folder: pins.PinFolder) -> "Pin":
    record = pins.read_pin(folder)
    return Pin(key=folder.key, **{name: record.get(name) for name in pins.RECORD})


class Pin(models.Model):
    """A checkpoint kept under a name, with what is known of where it came from."""

    key = models.TextField(primary_key=True)
    name = models.TextField()
    source = models.TextField()
    size = models.IntegerField()
    network = models.TextField()
    stage_id = models.IntegerField(null=True)
    phase = models.TextField(null=True)
    checkpoint_id = models.TextField(null=True)
    episode = models.BigIntegerField(null=True)
    coverage = models.FloatField(null=True)
    games = models.IntegerField(null=True)
    wins = models.IntegerField(null=True)
    run_id = models.TextField(null=True)
    recipe = models.TextField(null=True)
    seed = models.BigIntegerField(null=True)
    run = models.JSONField(null=True)
    created_at_ms = models.BigIntegerField()

    objects: ClassVar[PinManager] = PinManager()

    class Meta:
        managed = False

    def __str__(self) -> str:
        return self.name
