"""The figures of a score and of a comparison. The web process uses them, so nothing here is heavy."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from rollouts.game.terms import EndReason
from stages.errors import BadParameter
from stages.storage.records import Record
from stages.terms import DEFAULT_SIZES

EVAL_ROLLOUTS = 5
MIN_POLICIES, MAX_POLICIES = 2, 8
DEFAULT_GAMES = 100
CONFIDENCE = 0.95
FEWEST_SEEDS = 3  # for a verdict on ways of training
VerdictKey = Literal[
    "more_wins",
    "fewer_steps",
    "more_coverage",
    "no_difference",
    "too_few_games",
    "best_of_all",
    "no_single_best",
]


@dataclass(frozen=True)
class EvalSummary:
    coverage: float  # mean
    steps: int  # rounded mean
    length_max: int
    reward_total: float  # mean
    games: int
    wins: int


Bounds = Annotated[list[float], Field(min_length=2, max_length=2)]


class Score(Record):
    """What `evaluate` prints. With no win, there are no steps to win."""

    size: int
    games: int
    wins: int
    win_rate: float
    win_rate_interval: Bounds = Field(description="Wilson's, at 95%.")
    mean_steps_to_win: float | None
    steps_to_win_interval: Bounds | None = Field(description="Student's t, at 95%.")
    mean_coverage: float
    end_reasons: dict[str, int]


class PolicyScore(Score):
    policy: str


class Difference(Record):
    mean: float = Field(description="The first policy's figure less the second's.")
    interval: Bounds | None

    @property
    def clear(self) -> bool:
        return self.interval is not None and (self.interval[0] > 0 or self.interval[1] < 0)


class Verdict(Record):
    key: VerdictKey
    text: str = Field(description="In English.")
    better: int | None = None


class PairFigures(Record):
    """A policy is its index among those compared, and a game its index among the seeds."""

    first: int
    second: int
    games: int
    alike: int = Field(description="Games with the same ending, length and steps.")
    both_won: int
    only_first_won: int
    only_second_won: int
    win_rate: Difference
    steps_to_win: Difference | None = Field(description="Over the games that both won.")
    coverage: Difference
    notable_games: list[int] = Field(description="Those that only one won, then the widest gaps.")


class Pair(PairFigures):
    verdict: Verdict


class Standings(Record):
    confidence: float = Field(description="Of each paired interval. It rises with the pairs.")
    verdict: Verdict
    scores: list[PolicyScore]
    pairs: list[Pair]


class GameByGame(Record):
    steps: list[int]
    lengths: list[int]
    end_reasons: list[EndReason]


class ComparisonResult(Standings):
    seeds: list[int]
    outcomes: list[GameByGame] = Field(description="Each policy's games, in the order of `seeds`.")


def shared_size(own_sizes: list[int | None]) -> int:
    """The board to play on when none is asked for. A teacher has none of its own."""
    sizes = sorted({size for size in own_sizes if size is not None})
    if len(sizes) > 1:
        boards = " and ".join(f"{size}×{size}" for size in sizes)
        raise BadParameter("sizes_differ", f"The policies were trained on {boards}: give a size to play on.")
    return sizes[0] if sizes else DEFAULT_SIZES[0]
