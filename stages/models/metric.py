from collections.abc import Iterator
from typing import ClassVar

from django.db import models

from stages.models.base import FileManager, choices, every_phase, phase_folder
from stages.storage import checkpoints
from stages.storage.files import Document, Shape
from stages.storage.lines import tail_records
from stages.storage.state import has_begun
from stages.terms import CHART_EPISODES, PHASES

LINE: Shape = {"stage_id": int, "phase": str, "episode": int, "timestamp_ms": int}


class MetricManager(FileManager["Metric"]):
    def rows(self) -> Iterator["Metric"]:
        names = {field.name for field in Metric._meta.get_fields()} - {"key"}
        for folder in every_phase():
            for line in self.tail(folder.size, folder.phase):
                key = f"{folder.size}-{folder.phase}-{line['episode']}"
                yield Metric(key=key, **{name: line[name] for name in names & line.keys()})

    def tail(self, size: int, phase: str, count: int = CHART_EPISODES) -> list[Document]:
        """The newest `count` lines, oldest first. Only the end of the file is read."""
        folder = phase_folder(size, phase)
        if not has_begun(folder):
            return []
        lines = tail_records(folder.metrics, LINE, count + 1)
        # The line that carries an eval is part of a save, which counts once its checkpoint is indexed.
        saved = checkpoints.saved_episode(checkpoints.read_index(folder))
        if lines and "eval" in lines[-1] and lines[-1]["episode"] > saved:
            lines.pop()
        return lines[max(0, len(lines) - count) :]


class Metric(models.Model):
    """One episode's line. `objects.all()` holds the newest 200 of each phase."""

    key = models.TextField(primary_key=True)
    stage_id = models.IntegerField()
    phase = models.TextField(choices=choices(PHASES))
    episode = models.BigIntegerField()
    timestamp_ms = models.BigIntegerField()
    env_steps = models.BigIntegerField(null=True)
    step_count = models.BigIntegerField(null=True)
    partial = models.BooleanField(default=False)
    coverage = models.FloatField(null=True)
    bc_loss = models.FloatField(null=True)
    ppo_loss = models.FloatField(null=True)
    reward_mean = models.FloatField(null=True)
    kl = models.FloatField(null=True)
    entropy = models.FloatField(null=True)

    objects: ClassVar[MetricManager] = MetricManager()

    class Meta:
        managed = False

    def __str__(self) -> str:
        return f"Stage {self.stage_id} {self.phase.upper()} episode {self.episode}"
