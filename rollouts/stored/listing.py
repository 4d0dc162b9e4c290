"""The eval and manual games of a phase, read afresh from their indexes."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from rollouts import schema
from rollouts.stored import evals, manual
from rollouts.stored.sets import GameEntry, GameIndex
from stages.errors import MissingData
from stages.formats.phase import PhaseFolder
from stages.storage import files, records
from stages.storage.paths import locate
from stages.terms import PhaseName, episode_id

Source = Literal["eval", "manual"]
SOURCES: tuple[Source, ...] = ("eval", "manual")


class RolloutRow(GameEntry):
    key: str
    rollout_id: str
    trial: str | None
    stage_id: int
    phase: PhaseName
    source: Source
    checkpoint_id: str

    def is_available(self) -> bool:
        with suppress(MissingData):
            return _is_complete(locate(self.path))
        return False


@files.cached_until_changed
def _is_complete(path: Path) -> bool:
    return records.read_if_sound(path, schema.Playable) is not None


def games_of(folder: PhaseFolder, source: Source, checkpoint_id: str | None = None) -> list[RolloutRow]:
    """Each game once: the best first, then from the newest down."""
    indexes: list[GameIndex] = []
    if folder.has_begun():
        indexes += [evals.read_index(folder)] if source == "eval" else manual.read_index(folder).sets.values()
    rows = [
        RolloutRow(
            **vars(entry),
            key=f"{folder.key}-{source}-{entry.id}",
            rollout_id=entry.id,
            trial=folder.trial,
            stage_id=folder.size,
            phase=folder.phase,
            source=source,
            checkpoint_id=episode_id(entry.episode),
        )
        for index in indexes
        for entry in index.best + [one for one in index.latest if not one.is_best]
        if checkpoint_id in (None, episode_id(entry.episode))
    ]
    return sorted(rows, key=lambda row: (not row.is_best, -row.created_at_ms))


def _find(folder: PhaseFolder, source: Source, rollout_id: str) -> RolloutRow:
    for row in games_of(folder, source):
        if row.rollout_id == rollout_id:
            return row
    raise MissingData("unknown_rollout", f"{folder} has no {source} rollout {rollout_id!r}.")


def read_game(folder: PhaseFolder, source: Source, rollout_id: str) -> schema.Rollout:
    try:
        return _find(folder, source, rollout_id).read()
    except MissingData:
        # A save may have moved the file between the two reads, and the new index then knows where.
        return _find(folder, source, rollout_id).read()
