"""The eval and manual games, as a Django model."""

from collections.abc import Iterator
from typing import ClassVar

from rollouts.stored.listing import SOURCES, RolloutRow, games_of, read_game
from stages.formats.experiments import every_begun_phase
from stages.managers import FileManager, FileModel


class RolloutManager(FileManager[RolloutRow]):
    of = staticmethod(games_of)
    read = staticmethod(read_game)

    def rows(self) -> Iterator[RolloutRow]:
        return (
            row for folder in every_begun_phase() for source in SOURCES for row in games_of(folder, source)
        )


class Rollout(FileModel):
    """One recorded game."""

    objects: ClassVar[RolloutManager] = RolloutManager(RolloutRow, label="{stage_id}/{phase}/{source}/{id}")
