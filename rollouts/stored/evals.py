"""The games of a phase's evals.

Their index is written just before the checkpoint index, which is what makes a save count. So it also
holds the entries as they were, and readers take those until the checkpoint is there.
Where scores are costly, games go ahead of them, and count as soon as they are indexed.
"""

from rollouts.game.terms import PlayedGame
from rollouts.recording import Metadata, record
from rollouts.stored import sets
from rollouts.stored.sets import GameIndex, SetSummary
from stages.errors import MissingData
from stages.formats import checkpoints
from stages.formats.index import best_of
from stages.formats.phase import PhaseFolder
from stages.storage import records
from stages.storage.records import Maybe
from stages.terms import SHELVES


class EvalIndex(GameIndex):
    episode: Maybe[int] = None  # of the save that it waits for
    previous: Maybe[GameIndex] = None


def read_stored_index(folder: PhaseFolder) -> EvalIndex:
    path = folder.evals / "index.json"
    stored = records.read(path, EvalIndex)
    if stored.episode is None:
        return stored.checked(path)
    saved = checkpoints.read_index(folder).episode_saved
    counted = stored.previous if stored.episode > saved and stored.previous else stored
    index = stored.replace(episode=None, previous=None, best=counted.best, latest=counted.latest)
    return index.checked(path).up_to(saved)


def read_index(folder: PhaseFolder) -> EvalIndex:
    """Return the index, worked out afresh if the stored one is lost."""
    try:
        return read_stored_index(folder)
    except MissingData:
        saved = checkpoints.read_index(folder).episode_saved
    best, latest = (
        [
            entry
            for path in reversed(sets.whole_sets(folder, folder.evals / shelf))
            for entry in sets.entries_in(folder, path)
            if entry.episode <= saved
        ]
        for shelf in SHELVES
    )
    return EvalIndex.empty().adding(latest, best_of(best))


def write_index(folder: PhaseFolder, index: EvalIndex) -> None:
    records.write(folder.evals / "index.json", index)


def add_eval(
    folder: PhaseFolder, metadata: Metadata, games: list[PlayedGame], summary: SetSummary, before: EvalIndex
) -> EvalIndex:
    """Write an eval's files and index, to be seen once its checkpoint is indexed."""
    if before.episode_saved == metadata.episode:  # its games went ahead of its score
        for home in {entry.set_folder for entry in before.entries if entry.episode == metadata.episode}:
            records.write(home / "summary.json", summary)
        return before
    after = _add_games(folder, metadata, games, summary, before)
    previous = GameIndex(best=before.best, latest=before.latest)
    write_index(folder, after.replace(episode=metadata.episode, previous=previous))
    return after


def add_unscored(folder: PhaseFolder, metadata: Metadata, games: list[PlayedGame]) -> None:
    """Write the games of weights that are on disk and have no score yet, to be seen at once."""
    before = read_index(folder)
    if before.episode_saved < metadata.episode:
        after = _add_games(folder, metadata, games, None, before)
        write_index(folder, after)
        sets.sweep(folder, folder.evals, before, after)


def _add_games(
    folder: PhaseFolder,
    metadata: Metadata,
    games: list[PlayedGame],
    summary: SetSummary | None,
    before: EvalIndex,
) -> EvalIndex:
    rollouts = [record(game, metadata, number) for number, game in enumerate(games, start=1)]
    return sets.add_set(folder, folder.evals / "latest" / f"eval_{metadata.id}", rollouts, before, summary)
