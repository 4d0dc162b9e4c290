"""Named sets of demonstrations. A game's id is a digest of its play, so saving it twice keeps it once.

Every control waits for the state lock, so a set's games are never read or written under it.
"""

import hashlib
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import Field

from rollouts import recording
from rollouts.game.terms import DIRECTIONS, EndReason, PlayedGame
from rollouts.referee import replay
from rollouts.replay import Replay
from rollouts.schema import Rollout
from stages.errors import BadParameter, MissingData
from stages.formats.pins import name_digest, name_fault
from stages.storage import files, records
from stages.storage.folders import Inside, KeptFolder, is_newer
from stages.storage.locks import state_lock
from stages.storage.records import Fields, Record
from stages.terms import now_ms

MAX_GAMES = 10_000
GAME_ID = "[0-9a-f]{16}"
GAME_FILE = re.compile(rf"rollout_({GAME_ID})\.json")


class DemoSetRecord(Record):
    name: str
    size: int
    created_at_ms: int


class DemoGame(Fields):
    id: str
    steps: int
    coverage: float
    length_max: int
    end_reason: EndReason
    created_at_ms: int


class DemoIndex(Record):
    """Spares a listing the games' files. They decide: one that it lacks, or of another length, is read."""

    games: list[DemoGame]
    file_bytes: dict[str, int]


class DemoSet(Fields):
    name: str
    size: int
    created_at_ms: int
    game_count: int
    steps: int
    wins: int
    damaged: int = Field(description="Files that cannot be read, and are left out.")


class Listing(NamedTuple):
    games: list[DemoGame]  # the sound ones, in the order of their saving
    file_bytes: dict[str, int]  # by id, the damaged ones too


class Saved(NamedTuple):
    ids: list[str]
    added: int  # the set had the others already
    listing: Listing


class Demonstrations(Record):
    """A set as it was when a run began."""

    name: str
    size: int
    games: list[Rollout] = Field(min_length=1)

    @property
    def digest(self) -> str:
        return hashlib.sha256(" ".join(_id_of(game) for game in self.games).encode()).hexdigest()

    def played(self) -> list[PlayedGame]:
        return [replay(game, f"Game {number} of {self.name!r}") for number, game in enumerate(self.games, 1)]


class DemoFolder(KeptFolder):
    HOME, ID = "demos", "[0-9a-f]{16}"
    FILES = (r"(set|index)\.json", rf"games/rollout_{GAME_ID}\.json")
    record = Inside("set.json")
    index = Inside("index.json")
    games = Inside("games")

    @classmethod
    def named(cls, name: str) -> Self:
        return cls.of_id(name_digest(name))

    @classmethod
    def find(cls, name: str) -> Self:
        if not cls.named(name).exists():
            raise MissingData("unknown_demos", f"There is no set of demonstrations {name!r:.80}.")
        return cls.named(name)

    @classmethod
    def summaries(cls) -> list[DemoSet]:
        return sorted(cls.read_each(cls.summary), key=lambda summary: -summary.created_at_ms)

    def read(self) -> DemoSetRecord:
        return records.read(self.record, DemoSetRecord)

    def check_none_newer(self) -> None:
        """Without a walk through thousands of games."""
        if is_newer(self.record):
            raise records.newer_release(self.record)

    def remove(self) -> None:
        """Only the rename holds the lock. What a kill then leaves is a draft, which `doctor` clears."""
        with state_lock():
            self.check_none_newer()
            self.clear_drafts()
            files.rename(self.root, self._draft.root)
        self._clear_draft()
        self.clear_drafts()

    def game_files(self) -> list[Path]:
        return [path for path in files.children(self.games) if GAME_FILE.fullmatch(path.name)]

    def listing(self) -> Listing:
        index = records.read_if_sound(self.index, DemoIndex) or DemoIndex(games=[], file_bytes={})
        known, file_bytes = {game.id: game for game in index.games}, self._file_bytes()
        games = (
            known[game_id]
            if game_id in known and index.file_bytes.get(game_id) == length
            else _listed(self._file_of(game_id))
            for game_id, length in file_bytes.items()
        )
        return Listing(
            sorted(filter(None, games), key=lambda game: (game.created_at_ms, game.id)), file_bytes
        )

    def _file_bytes(self) -> dict[str, int]:
        lengths = {}
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(self.games) as entries:
            for entry in entries:
                match = GAME_FILE.fullmatch(entry.name)
                if match:
                    with suppress(FileNotFoundError):  # it has just been deleted
                        lengths[match[1]] = entry.stat(follow_symlinks=False).st_size
        return lengths

    def summary(self, listing: Listing | None = None) -> DemoSet:
        games, file_bytes = listing or self.listing()
        return DemoSet.combining(
            self.read(),
            game_count=len(games),
            steps=sum(game.steps for game in games),
            wins=sum(game.end_reason == "win" for game in games),
            damaged=len(file_bytes) - len(games),
        )

    def _file_of(self, game_id: str) -> Path:
        return self.games / f"rollout_{game_id}.json"

    def game_file(self, game_id: str) -> Path:
        if not (re.fullmatch(GAME_ID, game_id) and self._file_of(game_id).exists()):
            raise MissingData("unknown_rollout", f"The set has no game {game_id!r:.80}.")
        return self._file_of(game_id)

    def read_games(self) -> list[Rollout]:
        """A damaged one is refused, so that nothing is learned or exported from less than it seems."""
        return sorted(map(read_demo, self.game_files()), key=lambda game: game["meta"]["created_at_ms"])

    def contents(self) -> Demonstrations:
        record, games = self.read(), self.read_games()
        if not games:
            raise BadParameter("no_demos", f"The set {record.name!r} has no game.")
        return Demonstrations(name=record.name, size=record.size, games=games)

    def snapshot(self) -> Demonstrations:
        """For a clone, which leaves out the fatal move of a lost game."""
        demos = self.contents()
        outcomes = (game["summary"] for game in demos.games)
        if all(outcome["steps"] == 1 and outcome["end_reason"] in ("wall", "body") for outcome in outcomes):
            message = f"Every move in {demos.name!r} is fatal, so there is nothing to learn."
            raise BadParameter("only_fatal_moves", message)
        return demos

    def remove_game(self, game_id: str) -> None:
        with state_lock():
            self.check_none_newer()
            self.remove_own(self.game_file(game_id))

    def trim_game(self, game_id: str, start: int, stop: int | None) -> Saved:
        """Keep the steps from `start` to before `stop`, as a new game in the old one's place."""
        self.check_none_newer()
        game = read_demo(self.game_file(game_id))
        steps = game["summary"]["steps"]
        if not start < (stop or steps) <= steps:
            raise BadParameter("bad_step", f"Keep at least one of the game's {steps} steps.")
        part = _as_demo(_part_of(game, start, stop or steps), game["meta"]["created_at_ms"])
        saved = self._save(self.read(), [part], self.listing())
        if saved.ids != [game_id]:
            self.remove_game(game_id)
        return saved._replace(listing=self.listing())

    def _save(self, record: DemoSetRecord, games: list[Rollout], before: Listing) -> Saved:
        """The record goes first, so that the games of an import that is cut short have their set."""
        self._keep_record(record)
        ids, rows, file_bytes = [game["meta"]["rollout_id"] for game in games], [], dict(before.file_bytes)
        for game_id, game in zip(ids, games, strict=True):
            path = self._file_of(game_id)
            if _listed(path) is None:
                self.set_aside(path)
                recording.write_rollout(path, game)
                rows.append(_row(game, game_id))
                file_bytes[game_id] = len(records.encode(game))
        listed = {game.id: game for game in (*before.games, *rows)}
        with state_lock():
            self._keep_record(record)  # the set may have been removed meanwhile
            index = DemoIndex(games=list(listed.values()), file_bytes=file_bytes)
            files.write_bytes(self.index, records.encode(records.versioned(index)), durable=False)
        return Saved(ids, len(rows), Listing(index.games, file_bytes))

    def _keep_record(self, record: DemoSetRecord) -> None:
        with state_lock():
            stored = records.read_if_sound(self.record, DemoSetRecord)
            if stored is None:
                records.write(self.record, record)
            elif stored.size != record.size:
                raise _sizes_differ("The game", record.size, stored.size)


def add_games(name: str, games: Sequence[tuple[str, PlayedGame]]) -> Saved:
    """Each comes with the name of its source. If one is refused, none is added."""
    if fault := name_fault(name):
        raise BadParameter("bad_name", f"{name[:80]!r} will not do: a set's name {fault}.")
    folder, now = DemoFolder.named(name), now_ms()
    folder.check_none_newer()
    record = records.read_if_sound(folder.record, DemoSetRecord) or DemoSetRecord(
        name=" ".join(name.split()), size=_size_in(folder) or games[0][1].rules.size, created_at_ms=now
    )
    for source, game in games:
        if game.rules.size != record.size:
            raise _sizes_differ(source, game.rules.size, record.size)
        if not game.steps:
            raise BadParameter("impossible_game", f"{source} has no move.")
    before = folder.listing()
    first = max([now, *(game.created_at_ms + 1 for game in before.games[-1:])])
    demos = [_as_demo(game, first + number) for number, (_, game) in enumerate(games)]
    if len({*before.file_bytes, *(demo["meta"]["rollout_id"] for demo in demos)}) > MAX_GAMES:
        raise BadParameter("too_many_games", f"A set may have {MAX_GAMES:,} games.")
    return folder._save(record, demos, before)


def _size_in(folder: DemoFolder) -> int | None:
    return next((game["meta"]["size"] for game in folder.read_games()), None)


def _sizes_differ(source: str, own: int, size: int) -> BadParameter:
    return BadParameter("sizes_differ", f"{source} is on {own}×{own}, and the set on {size}×{size}.")


def _as_demo(game: PlayedGame, created_at_ms: int) -> Rollout:
    rollout = recording.traced(game, "demo", created_at_ms)
    rollout["meta"]["rollout_id"] = _id_of(rollout)
    return rollout


def read_demo(path: Path) -> Rollout:
    return records.checked(recording.read_rollout(path), Rollout, path)


@files.cached_until_changed
def _listed(path: Path) -> DemoGame | None:
    with suppress(MissingData):
        return _row(read_demo(path), path.stem.removeprefix("rollout_"))
    return None


def _row(game: Rollout, game_id: str) -> DemoGame:
    return DemoGame.model_validate({**game["summary"], "id": game_id})


def _id_of(game: Rollout) -> str:
    trace = game["trace"]
    play = [game["meta"]["size"], trace["start"]["snake"], trace["actions"], trace["foods"]]
    return hashlib.sha256(records.encode(play)).hexdigest()[:16]


def _part_of(game: Rollout, start: int, stop: int) -> PlayedGame:
    walk = Replay(game)
    walk.skip_to(start)
    position, trace = walk.position, game["trace"]
    part = {
        "start": {"snake": position.snake, "dir": DIRECTIONS[position.direction]},
        "actions": trace["actions"][start:stop],
        "foods": trace["foods"][position.eaten :],
    }
    return replay({"meta": game["meta"], "trace": part}, "The trimmed game")
