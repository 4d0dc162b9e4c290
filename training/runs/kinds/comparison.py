"""The job that compares policies. A comparison keeps its games, so it outlives the weights that played."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pydantic import Field

from rollouts import recording
from rollouts.schema import Rollout
from stages.errors import MissingData, SnakeLabError, StateConflict
from stages.storage import files, records
from stages.storage.folders import Inside, KeptFolder
from stages.storage.locks import state_lock
from stages.storage.records import Record
from stages.terms import PhaseName, now_ms
from training.monitoring import Activity, Monitor, Unwatched
from training.policies.names import NamedPolicy, PolicyRow, find_policy
from training.runs.kinds.job import Job
from training.runs.lifecycle import control
from training.runs.lifecycle.monitor import RunMonitor
from training.runs.lifecycle.run import Dispatch
from training.runs.lifecycle.runtime import Error, Runtime
from training.scores import ComparisonResult, shared_size

if TYPE_CHECKING:
    from rollouts.game.playing import Outcomes

RECORDED_STEPS = 2**24  # at 17 bytes each, what a batch may hold if all its games reach the step cap


class ComparisonRequest(Record):
    policies: list[str]
    players: list[PolicyRow] = Field(description="What each name stood for at the time.")
    size: int
    games: int
    seed: int
    created_at_ms: int
    error: Error | None = None


class ComparisonFolder(KeptFolder):
    HOME, ID = "comparisons", "[0-9a-f]{32}"
    FILES = (r"(comparison\.json|result\.json|games\.zip)",)
    request = Inside("comparison.json")
    games = Inside("games.zip")
    result = Inside("result.json")  # written last: the comparison counts as made once this is there

    @classmethod
    def find(cls, comparison_id: str) -> "ComparisonFolder":
        folder = cls.of_id(comparison_id)
        if not (re.fullmatch(cls.ID, comparison_id) and folder.exists()):
            raise MissingData("unknown_comparison", f"There is no comparison {comparison_id!r}.")
        return folder

    def read_request(self) -> ComparisonRequest:
        return records.read(self.request, ComparisonRequest)

    def read_result(self) -> ComparisonResult | None:
        return records.read(self.result, ComparisonResult) if self.result.exists() else None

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
        except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error):
            raise files.damaged(self.games, "its games cannot be read") from None
        return recording.decode_rollout(content, self.games)

    def live_job(self) -> "ComparisonJob | None":
        job = ComparisonJob.find(self.id)
        return job if job and job.state().is_live else None

    def cancel(self) -> None:
        with state_lock():
            if (job := self.live_job()) is None:
                raise StateConflict("comparison_ended", "The comparison has ended already.")
            control.stop(job, at_once=True)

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
        cls, policies: list[str], games: int, seed: int, dispatch: Dispatch, size: int | None = None
    ) -> "ComparisonJob":
        named = [find_policy(name) for name in policies]
        players = [policy.summary() for policy in named]
        request = ComparisonRequest(
            policies=[player.name for player in players],
            players=players,
            size=size or shared_size([player.size for player in players]),
            games=games,
            seed=seed,
            created_at_ms=now_ms(),
        )

        def prepare(job: ComparisonJob) -> None:
            for number, policy in enumerate(named):
                if policy.file:
                    job.keep_weights(policy.file, number)
            records.write(job.comparison.request, request)

        return cls.submit(prepare, dispatch, lambda: None)

    @property
    def comparison(self) -> ComparisonFolder:
        return ComparisonFolder.of_id(self.id)

    def names_of_weights(self) -> list[str]:
        return self.comparison.read_request().policies

    def play(self, monitor: RunMonitor) -> None:
        from rollouts.game.playing import Outcomes
        from training.evaluation.comparison import compare_outcomes, with_games
        from training.evaluation.scoring import reporting_seeds

        folder, request = self.comparison, self.comparison.read_request()
        seeds = reporting_seeds(request.seed, request.games)
        with (
            files.changing(folder.games),
            zipfile.ZipFile(folder.games, "w", zipfile.ZIP_DEFLATED) as archive,
        ):
            outcomes = [
                Outcomes.joined(list(self._play_batches(request, number, seeds, archive, monitor)))
                for number in range(len(request.players))
            ]
        records.write(
            folder.result, with_games(compare_outcomes(request.policies, outcomes), seeds, outcomes)
        )

    def _play_batches(
        self,
        request: ComparisonRequest,
        number: int,
        seeds: list[int],
        archive: zipfile.ZipFile,
        monitor: Monitor,
    ) -> Iterator["Outcomes"]:
        from training.evaluation.scoring import play_games

        player = request.players[number]
        policy = NamedPolicy(player, None if player.kind == "teacher" else self.weights(number)).load()
        rules = policy.whole_game_rules(request.size)
        # A rollout file must name a phase. A teacher's games belong to BC, and the RL Loop goes on from PPO.
        phase: PhaseName = "bc" if player.kind == "teacher" or player.phase == "bc" else "ppo"
        metadata = recording.Metadata(phase, "comparison", player.episode or 0, request.created_at_ms)
        at_once = RECORDED_STEPS // rules.max_steps
        for first in range(0, len(seeds), at_once):
            batch = seeds[first : first + at_once]
            part = _Part(monitor, number * len(seeds) + first, len(batch), len(request.players) * len(seeds))
            played = play_games(policy, rules, batch, record=len(batch), monitor=part)
            for index, game in enumerate(played.recorded, first):
                rollout = recording.record(game, metadata, index + 1, with_steps=False)
                rollout["meta"]["policy"] = player.name
                archive.writestr(f"{number}/{index}.json", records.encode(rollout))
            yield replace(played, recorded=[])

    def mark_ended(self, runtime: Runtime) -> None:
        """A job's record is not kept for long, so the comparison itself keeps why it has no result."""
        super().mark_ended(runtime)
        if not (folder := self.comparison).result.exists():
            with suppress(SnakeLabError):
                files.remove(folder.games)
                records.write(folder.request, folder.read_request().replace(error=runtime.error))

    def discard(self) -> None:
        self.comparison.remove_own()


@dataclass(frozen=True)
class _Part(Unwatched):
    """Reports one batch's progress as a part of the whole comparison's."""

    whole: Monitor
    before: int
    games: int
    of: int

    def report(self, activity: Activity, done: int, total: int) -> None:
        self.whole.report(activity, self.before * total + self.games * done, self.of * total)
