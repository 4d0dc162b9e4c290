"""Named sets of demonstrations. A game's id is a digest of its play, so saving it twice keeps it once."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from pydantic import Field

from rollouts import recording
from rollouts.game.terms import DIRECTIONS, EndReason, PlayedGame
from rollouts.referee import replay
from rollouts.replay import Replay
from rollouts.schema import Rollout
from stages.errors import BadParameter, MissingData
from stages.formats.pins import name_digest, name_fault
from stages.storage import files, records
from stages.storage.folders import Inside, KeptFolder
from stages.storage.locks import state_lock
from stages.storage.records import Fields, Record
from stages.terms import now_ms

MAX_GAMES = 10_000
GAME_ID = "[0-9a-f]{16}"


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


class DemoSet(Fields):
    name: str
    size: int
    created_at_ms: int
    game_count: int
    steps: int
    wins: int
    damaged: int = Field(description="Files that cannot be read, and are left out.")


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
    FILES = (r"set\.json", rf"games/rollout_{GAME_ID}\.json")
    record = Inside("set.json")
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
        """The newest first. One whose record is damaged is left for `doctor` to report."""
        found = []
        for folder in cls.every():
            with suppress(MissingData):
                found.append(folder.summary())
        return sorted(found, key=lambda one: -one.created_at_ms)

    def read(self) -> DemoSetRecord:
        return records.read(self.record, DemoSetRecord)

    def game_files(self) -> list[Path]:
        return [it for it in files.children(self.games) if re.fullmatch(rf"rollout_{GAME_ID}\.json", it.name)]

    def listed(self) -> list[DemoGame]:
        """In the order of their saving."""
        return sorted(filter(None, map(_listed, self.game_files())), key=lambda game: game.created_at_ms)

    def summary(self) -> DemoSet:
        games = self.listed()
        return DemoSet.combining(
            self.read(),
            game_count=len(games),
            steps=sum(game.steps for game in games),
            wins=sum(game.end_reason == "win" for game in games),
            damaged=len(self.game_files()) - len(games),
        )

    def game_file(self, game_id: str) -> Path:
        if not (re.fullmatch(GAME_ID, game_id) and (path := self.games / f"rollout_{game_id}.json").exists()):
            raise MissingData("unknown_rollout", f"The set has no game {game_id!r:.80}.")
        return path

    def read_games(self) -> Iterator[Rollout]:
        """A damaged one is refused, so that nothing is learned or exported from less than it seems."""
        return iter(sorted(map(read_demo, self.game_files()), key=lambda game: game["meta"]["created_at_ms"]))

    def snapshot(self) -> Demonstrations:
        with state_lock():
            record, games = self.read(), list(self.read_games())
        if not games:
            raise BadParameter("no_demos", f"The set {record.name!r} has no game.")
        return Demonstrations(name=record.name, size=record.size, games=games)

    def remove_game(self, game_id: str) -> None:
        with state_lock():
            self.check_none_newer()
            self.remove_own(self.game_file(game_id))

    def trim_game(self, game_id: str, start: int, stop: int | None) -> str:
        """Keep the steps from `start` to before `stop`, as a new game in the old one's place."""
        with state_lock():
            self.check_none_newer()
            game = read_demo(self.game_file(game_id))
            if (
                not start
                < (stop := game["summary"]["steps"] if stop is None else stop)
                <= game["summary"]["steps"]
            ):
                raise BadParameter(
                    "bad_step", f"Keep at least one of the game's {game['summary']['steps']} steps."
                )
            kept = self._write(_part_of(game, start, stop), game["meta"]["created_at_ms"])
            if kept != game_id:
                self.remove_game(game_id)
        return kept

    def _write(self, game: PlayedGame, created_at_ms: int) -> str:
        rollout = recording.record(
            game, recording.Metadata("bc", "demo", 0, created_at_ms), 1, with_steps=False
        )
        rollout["meta"]["rollout_id"] = game_id = _id_of(rollout)
        if _listed(path := self.games / recording.file_name(rollout)) is None:
            self.set_aside(path)
            recording.write_rollout(path, rollout)
        return game_id


def add_games(name: str, games: Sequence[tuple[str, PlayedGame]]) -> list[str]:
    """Each comes with the name of its source. If one is refused, none is added."""
    if fault := name_fault(name):
        raise BadParameter("bad_name", f"{name[:80]!r} will not do: a set's name {fault}.")
    with state_lock():
        folder, now = DemoFolder.named(name), now_ms()
        folder.check_none_newer()
        record = records.read_if_sound(folder.record, DemoSetRecord)
        size = record.size if record else _size_in(folder) or games[0][1].rules.size
        _check_fit(games, size, len(folder.game_files()))
        if record is None:
            records.write(
                folder.record, DemoSetRecord(name=" ".join(name.split()), size=size, created_at_ms=now)
            )
        first = max([now, *(game.created_at_ms + 1 for game in folder.listed())])
        return [folder._write(game, first + number) for number, (_, game) in enumerate(games)]


def _size_in(folder: DemoFolder) -> int | None:
    return next((game["meta"]["size"] for game in folder.read_games()), None)


def _check_fit(games: Iterable[tuple[str, PlayedGame]], size: int, count: int) -> None:
    for number, (source, game) in enumerate(games, count + 1):
        if (own := game.rules.size) != size:
            raise BadParameter("sizes_differ", f"{source} is on {own}×{own}, and the set on {size}×{size}.")
        if not game.steps:
            raise BadParameter("impossible_game", f"{source} has no move.")
        if number > MAX_GAMES:
            raise BadParameter("too_many_games", f"A set may have {MAX_GAMES:,} games.")


def read_demo(path: Path) -> Rollout:
    return records.checked(recording.read_rollout(path), Rollout, path)


@files.cached_until_changed
def _listed(path: Path) -> DemoGame | None:
    with suppress(MissingData):
        game = read_demo(path)
        return DemoGame.model_validate({**game["summary"], "id": path.stem.removeprefix("rollout_")})
    return None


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
