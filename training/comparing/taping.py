"""Plays a kept comparison, and records every game so that any seed can be watched afterwards."""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import orjson

from rollouts import recording
from rollouts.game.playing import Outcomes
from rollouts.game.terms import PlayedGame
from stages.storage import files
from stages.storage.files import Document
from stages.storage.paths import PhaseFolder
from stages.terms import PhaseName
from training import load_policy
from training.comparing import store
from training.evaluation.comparison import compare_outcomes, game_by_game
from training.evaluation.scoring import play_games, reporting_seeds
from training.monitoring import Activity, Monitor

TAPED_STEPS = 2**24  # at 17 bytes each, what a batch may hold if all its games reach the step cap


@dataclass(frozen=True)
class _BatchMonitor:
    """Reports one batch's progress as a part of the whole comparison's."""

    whole: Monitor
    before: int
    games: int
    of: int

    def stop_requested(self) -> bool:
        return False

    def report(self, activity: Activity, done: int, total: int) -> None:
        self.whole.report(activity, self.before * total + self.games * done, self.of * total)


def play_comparison(folder: store.ComparisonFolder, sources: list[str | Path], monitor: Monitor) -> None:
    request = store.read_request(folder)
    seeds = reporting_seeds(request["seed"], request["games"])
    try:
        with (
            files.changing(folder.games),
            zipfile.ZipFile(folder.games, "w", zipfile.ZIP_DEFLATED) as archive,
        ):
            tape = _Tape(archive, request, seeds, monitor)
            outcomes = [_joined(list(tape.batches(index, source))) for index, source in enumerate(sources)]
        games = {"seeds": seeds, "outcomes": [game_by_game(own) for own in outcomes]}
        files.write_json(folder.result, compare_outcomes(request["policies"], outcomes) | games)
    except BaseException:
        files.remove(folder.games)
        raise


@dataclass(frozen=True)
class _Tape:
    archive: zipfile.ZipFile
    request: Document
    seeds: list[int]
    monitor: Monitor

    def batches(self, index: int, source: str | Path) -> Iterator[Outcomes]:
        policy, games = load_policy(source), len(self.seeds)
        rules = policy.whole_game_rules(self.request["size"])
        at_once = TAPED_STEPS // rules.max_steps
        for first in range(0, games, at_once):
            seeds = self.seeds[first : first + at_once]
            part = _BatchMonitor(
                self.monitor, index * games + first, len(seeds), len(self.request["players"]) * games
            )
            played = play_games(policy, rules, seeds, record=len(seeds), monitor=part)
            for number, game in enumerate(played.recorded, first):
                self.archive.writestr(store.game_member(index, number), self._rollout(index, number, game))
            yield replace(played, recorded=[])

    def _rollout(self, index: int, number: int, game: PlayedGame) -> bytes:
        player = self.request["players"][index]
        # A rollout must name a phase. A teacher's games belong to BC, and the RL Loop goes on from PPO.
        phase: PhaseName = "bc" if player["kind"] == "teacher" or player.get("phase") == "bc" else "ppo"
        folder, when = PhaseFolder(game.rules.size, phase), self.request["created_at_ms"]
        occasion = recording.Occasion(folder, "manual", player.get("episode", 0), when)
        document = recording.record(game, occasion, number + 1, with_steps=False)
        document["meta"] |= {"kind": "comparison", "policy": player["name"]}
        return orjson.dumps(document)


def _joined(batches: list[Outcomes]) -> Outcomes:
    columns = ("steps", "lengths", "endings", "rewards")
    joined = {name: np.concatenate([getattr(batch, name) for batch in batches]) for name in columns}
    return Outcomes(size=batches[0].size, recorded=[], **joined)
