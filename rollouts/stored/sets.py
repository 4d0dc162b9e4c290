"""A folder of games with their summary. An eval and a manual set both have this form."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import TypeVar

from rollouts import recording
from rollouts.game.terms import EndReason
from rollouts.schema import Rollout
from stages.errors import MissingData
from stages.formats.index import Entry, Index
from stages.formats.phase import PhaseFolder, Played
from stages.storage import files, records
from stages.storage.paths import locate, relative
from stages.storage.records import Maybe
from stages.terms import SHELVES, episode_id


class GameEntry(Entry):
    eval_id: Maybe[str] = None
    steps: int
    length_max: int
    reward_total: float
    end_reason: Maybe[EndReason] = None

    @classmethod
    def of(cls, game: Rollout, path: Path) -> "GameEntry":
        meta = game["meta"]
        return cls(
            id=meta["rollout_id"],
            eval_id=episode_id(meta["episode"]),
            episode=meta["episode"],
            created_at_ms=meta["created_at_ms"],
            path=relative(path),
            coverage=game["summary"]["coverage"],
            steps=game["summary"]["steps"],
            length_max=game["summary"]["length_max"],
            reward_total=game["summary"]["reward_total"],
            end_reason=game["summary"].get("end_reason"),
        )

    @property
    def rank(self) -> tuple[float, ...]:
        return self.coverage, -self.steps, self.created_at_ms

    @property
    def set_folder(self) -> Path:
        return self.location.parent.parent

    def read(self) -> Rollout:
        return recording.read_rollout(locate(self.path))


GameIndex = Index[GameEntry]
Games = TypeVar("Games", bound=GameIndex)


class SetSummary(Played):
    eval_id: Maybe[str] = None
    episode: Maybe[int] = None
    created_at_ms: Maybe[int] = None
    coverage: float
    steps: int
    length_max: int
    reward_total: float

    @classmethod
    def of(cls, games: list[GameEntry]) -> "SetSummary":
        winning_steps = [game.steps for game in games if game.end_reason == "win"]
        return cls(
            eval_id=games[0].eval_id,
            created_at_ms=games[0].created_at_ms,
            coverage=fmean(game.coverage for game in games),
            steps=round(fmean(game.steps for game in games)),
            length_max=max(game.length_max for game in games),
            reward_total=fmean(game.reward_total for game in games),
            games=len(games),
            wins=len(winning_steps),
            steps_to_win=round(fmean(winning_steps)) if winning_steps else None,
        )


def add_set(
    folder: PhaseFolder, path: Path, games: list[Rollout], index: Games, summary: SetSummary | None = None
) -> Games:
    """Write the games into `path`, among the latest, and return the index that would include them."""

    def write(into: Path, chosen: list[Rollout], summary: SetSummary | None) -> list[GameEntry]:
        folder.remove_own(into)  # what an interrupted try left, which no index names
        entries = [GameEntry.of(game, into / "rollouts" / recording.file_name(game)) for game in chosen]
        for entry, game in zip(entries, chosen, strict=True):
            recording.write_rollout(entry.location, game)
        # The summary goes last, so that it marks a whole set.
        records.write(into / "summary.json", summary or SetSummary.of(entries))
        return entries

    entries = write(path, games, summary)
    if winner := index.challenger(entries):
        best = path.parents[1] / "best" / path.name
        [winner] = write(best, [games[entries.index(winner)]], summary or SetSummary.of(entries))
    return index.adding(entries, winner)


def whole_sets(folder: PhaseFolder, shelf: Path) -> list[Path]:
    return [
        one for one in files.children(shelf) if folder.is_own_folder(one) and (one / "summary.json").is_file()
    ]


def entries_in(folder: PhaseFolder, path: Path) -> Iterator[GameEntry]:
    """Work out a set's index entries from those of its files that can be read."""
    for file in sorted(folder.own_files(path / "rollouts"), key=lambda one: (len(one.name), one.name)):
        with suppress(MissingData, KeyError, TypeError, ValueError):
            yield GameEntry.of(recording.read_rollout(locate(relative(file))), file)


def sweep(folder: PhaseFolder, home: Path, *indexes: GameIndex) -> None:
    """Delete the sets of which none of `indexes` names a game."""
    kept = {entry.set_folder for index in indexes for entry in index.entries}
    for shelf in SHELVES:
        folder.remove_own(home / shelf, kept={home / shelf, *kept})
