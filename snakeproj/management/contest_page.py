"""`compare --html`. Every game waits in a scratch folder, until the result says which are worth sending."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from rollouts.patterns import Patterns, patterns_of
from rollouts.recording import played_game, write_rollout
from rollouts.schema import Rollout
from stages.storage import files
from stages.storage.records import JsonObject
from stages.terms import now_ms
from training.runs.lifecycle.runtime import Runtime
from training.scores import ComparisonResult

if TYPE_CHECKING:
    from training.evaluation.contest import Contest
    from training.evaluation.tournament import Tournament


@dataclass(frozen=True)
class ContestPage:
    tournament: "Tournament"
    contest: "Contest"
    scratch: Path

    def keep(self, entrant: int, game: int, rollout: Rollout) -> None:
        write_rollout(self.scratch / f"{entrant}-{game}.json", rollout, durable=False)

    @property
    def _finishers(self) -> list[int]:
        """The entrant that each policy of the result is: an interrupt leaves some out."""
        return sorted(self.tournament.played)

    def read_game(self, policy: int, game: int) -> Rollout:
        return orjson.loads(files.read_bytes(self.scratch / f"{self._finishers[policy]}-{game}.json"))

    def patterns(self, policy: int) -> Patterns:
        return patterns_of(
            played_game(self.read_game(policy, game)) for game in range(len(self.contest.seeds))
        )

    def html(self, result: ComparisonResult, options: JsonObject) -> bytes:
        # Not at the top, as the API is slow to import.
        from snakeproj.api.checkpoints import JobState
        from snakeproj.api.comparisons import Comparison
        from snakeproj.api.html_files import comparison_page

        comparison = Comparison.combining(
            JobState.of(Runtime()),
            **self.contest.terms(options["seed"]),
            id="contest",
            policies=[score.policy for score in result.scores],
            players=[self.tournament.entrants[number].known for number in self._finishers],
            move_seconds=self.contest.move_seconds,
            created_at_ms=now_ms(),
            result=result,
        )
        return comparison_page(comparison, self, self.contest.starts, options["policies"], options["starts"])
