"""The job that compares policies. A comparison keeps its games, so it outlives the weights that played."""

import re
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import orjson
from pydantic import Field

from rollouts import recording
from rollouts.game.terms import DEATHS
from rollouts.patterns import Patterns, patterns_of
from rollouts.schema import Rollout
from rollouts.starts import Starts, StartsLabel
from stages.errors import MissingData, SnakeLabError, StateConflict
from stages.formats.pins import ANY_SUFFIX
from stages.storage import files, records
from stages.storage.folders import Inside, KeptFolder
from stages.storage.locks import state_lock
from stages.storage.migrations import comparison_weights
from stages.storage.records import JsonObject, Maybe, Record
from stages.terms import now_ms
from training.evaluation.entrants import Entrant
from training.evaluation.verdicts import judged
from training.policies.names import NamedPolicy, PolicyRow, find_policy
from training.runs.kinds.job import Job
from training.runs.lifecycle.monitor import RunMonitor
from training.runs.lifecycle.run import Dispatch
from training.runs.lifecycle.runtime import Error, Runtime
from training.scores import DEFAULT_MOVE_SECONDS, ComparisonResult, board_for

ARCHIVE_FAULTS = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


class ComparisonRequest(Record):
    policies: list[str]
    players: list[PolicyRow] = Field(description="What each name stood for at the time.")
    size: int
    games: int
    seed: int
    move_seconds: float = DEFAULT_MOVE_SECONDS
    starts: Maybe[StartsLabel] = Field(default=None, description="Left out for the usual start.")
    created_at_ms: int
    error: Error | None = None


class _Submitted(ComparisonRequest):
    """The positions get a file of their own, since the request is read at every poll."""

    kept_starts: Starts | None


class ComparisonFolder(KeptFolder):
    HOME, ID = "comparisons", "[0-9a-f]{32}"
    FILES = (r"(comparison\.json|starts\.json|result\.json|games\.zip)", rf"policies/\d+{ANY_SUFFIX}")
    request = Inside("comparison.json")
    starts = Inside("starts.json")
    games = Inside("games.zip")
    result = Inside("result.json")  # written last: the comparison counts as made once this is there

    @classmethod
    def find(cls, comparison_id: str) -> "ComparisonFolder":
        folder = cls.of_id(comparison_id)
        if not (re.fullmatch(cls.ID, comparison_id) and folder.exists()):
            raise MissingData("unknown_comparison", f"There is no comparison {comparison_id!r}.")
        return folder

    def read_request(self) -> ComparisonRequest:
        return records.read_polled(self.request, ComparisonRequest)

    def read_starts(self) -> Starts | None:
        return records.read(self.starts, Starts) if self.read_request().starts else None

    def read_result(self) -> ComparisonResult | None:
        """Its figures are judged anew, so that every comparison is held to the same rules."""
        if not self.result.exists():
            return None
        stored = records.read(self.result, ComparisonResult)
        return stored.replace(**vars(judged(stored.scores, stored.pairs, stored.confidence)))

    def kept_policy(self, number: int) -> NamedPolicy:
        """One that died in a game is kept, so that it can be asked why."""
        return NamedPolicy.kept_at(self.root / "policies" / str(number), self.read_request().players[number])

    def player(self, number: int) -> NamedPolicy:
        def find(name: str) -> tuple[JsonObject, Path]:
            found = find_policy(name)
            return vars(found.summary()), found.file or Path()

        kept = self.kept_policy(number)
        return replace(kept, file=kept.file and comparison_weights(kept.file, vars(kept.known), find))

    def read_game(self, policy: int, game: int) -> Rollout:
        """The rollout of one policy on one seed. Both are counted from 0."""
        if not self.result.exists():
            raise MissingData("unknown_rollout", f"Comparison {self.id} has not played its games.")
        try:
            with zipfile.ZipFile(self.games) as archive:
                content = archive.read(f"{policy}/{game}.json")
        except KeyError:
            message = f"Comparison {self.id} has no game {game} of policy {policy}."
            raise MissingData("unknown_rollout", message) from None
        except ARCHIVE_FAULTS:
            raise files.damaged(self.games, "its games cannot be read") from None
        return recording.decode_rollout(content, self.games)

    def patterns(self, policy: int) -> Patterns:
        self.read_game(policy, 0)
        return _patterns(self.games, policy, self.read_request().games)

    def live_job(self) -> "ComparisonJob | None":
        job = ComparisonJob.find(self.id)
        return job if job and job.state().is_live else None

    def cancel(self) -> None:
        with state_lock():
            if (job := self.live_job()) is None:
                raise StateConflict("comparison_ended", "The comparison has ended already.")
            job.cancel()

    def remove(self) -> None:
        with state_lock():
            if self.live_job():
                raise StateConflict("comparison_running", "It is still being played: cancel it first.")
            super().remove()


class ComparisonJob(Job):
    """It has its comparison's own id."""

    topic = "comparison"

    @classmethod
    def ask(
        cls,
        policies: list[str],
        games: int,
        seed: int,
        dispatch: Dispatch,
        size: int | None = None,
        move_seconds: float = DEFAULT_MOVE_SECONDS,
        starts: Starts | None = None,
    ) -> "ComparisonJob":
        named = [find_policy(name) for name in policies]
        players = [policy.summary() for policy in named]
        request = _Submitted(
            policies=[player.name for player in players],
            players=players,
            size=board_for([player.size for player in players], size, starts),
            games=games,
            seed=seed,
            move_seconds=move_seconds,
            starts=starts.label if starts else None,
            kept_starts=starts,
            created_at_ms=now_ms(),
        )
        return cls.submit(request, [policy.file for policy in named], dispatch)

    def write_request(self, request: Record) -> None:
        assert isinstance(request, _Submitted)
        if request.kept_starts:
            records.write(self.comparison.starts, request.kept_starts)
        records.write(self.comparison.request, ComparisonRequest.combining(request))

    @property
    def comparison(self) -> ComparisonFolder:
        return ComparisonFolder.of_id(self.id)

    def play(self, monitor: RunMonitor) -> None:
        from training.evaluation.contest import Part
        from training.evaluation.tournament import Tournament

        folder, request = self.comparison, self.comparison.read_request()
        named = [self.kept_policy(player, number) for number, player in enumerate(request.players)]
        tournament = Tournament([Entrant(policy.known, policy.load) for policy in named])
        tournament.load(Part(monitor, 0, 0, 1))
        terms = request.size, request.games, request.seed, request.move_seconds, folder.read_starts()
        contest = tournament.contest(*terms)
        with (
            files.changing(folder.games),
            zipfile.ZipFile(folder.games, "w", zipfile.ZIP_DEFLATED) as archive,
        ):
            tournament.play(contest, monitor, partial(_archive, archive))
        self._keep(tournament.result(contest, Part(monitor, 1, 0, 1)), named)

    def _keep(self, result: ComparisonResult, named: list[NamedPolicy]) -> None:
        folder = self.comparison
        for number, (entrant, games) in enumerate(zip(named, result.outcomes, strict=True)):
            kept = folder.kept_policy(number).file
            if entrant.file and kept and set(games.end_reasons) & set(DEATHS):
                files.link_or_copy(entrant.file, kept)
        records.write(folder.result, result)

    def mark_ended(self, runtime: Runtime) -> None:
        """A job's record is not kept for long, so the comparison itself keeps why it has no result."""
        super().mark_ended(runtime)
        if not (folder := self.comparison).result.exists():
            with suppress(SnakeLabError):
                files.remove(folder.games)
                records.write(folder.request, folder.read_request().replace(error=runtime.error))

    def discard(self) -> None:
        self.comparison.remove_own()


def _archive(archive: zipfile.ZipFile, policy: int, game: int, rollout: Rollout) -> None:
    archive.writestr(f"{policy}/{game}.json", records.encode(rollout))


@files.cached_until_changed
def _patterns(path: Path, policy: int, count: int) -> Patterns:
    try:
        with zipfile.ZipFile(path) as archive:
            games = (orjson.loads(archive.read(f"{policy}/{game}.json")) for game in range(count))
            return patterns_of(map(recording.played_game, games))
    except (*ARCHIVE_FAULTS, *recording.TRACE_FAULTS):
        raise files.damaged(path, "its games cannot be read") from None
