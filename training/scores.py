"""The figures of a score and of a comparison. The web process uses them, so nothing here is heavy."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import Field

from rollouts.game.terms import EndReason
from stages.errors import BadParameter
from stages.storage.records import Maybe, Record
from stages.storage.tables import as_csv
from stages.terms import DEFAULT_SIZES

EVAL_ROLLOUTS = 5
MIN_POLICIES, MAX_POLICIES = 2, 64
DEFAULT_MOVE_SECONDS, MAX_MOVE_SECONDS = 1.0, 3600
DEFAULT_GAMES = 100
CONFIDENCE = 0.95
FEWEST_SEEDS = 3  # for a verdict on ways of training
LEADERBOARD_COLUMNS = (
    *("rank", "policy", "games", "wins", "win_rate", "win_rate_low", "win_rate_high"),
    *(
        "steps_to_win",
        "steps_to_win_low",
        "steps_to_win_high",
        "mean_coverage",
        "assisted",
        "forfeits",
        "tied_with",
    ),
)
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
    steps_to_win: int | None = None  # rounded mean of the games that were won
    openings: int | None = None  # played only by a checkpoint that wins every game
    openings_failed: int | None = None


def steps_in_words(steps: int, steps_to_win: int | None) -> str:
    """The mean over all games rises while a policy learns to survive, so it is given only with no win."""
    return f"{steps} steps a game" if steps_to_win is None else f"{steps_to_win} steps a win"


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
    assisted: Maybe[bool] = Field(
        default=None, description="It played with a mask of the moves that collide."
    )
    faults: Maybe[dict[str, str]] = Field(
        default=None, description="For each cause of a forfeit, its first case."
    )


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


class Place(Record):
    policy: int
    rank: int = Field(description="One more than the number of policies that are clearly better.")
    tied_with: list[int] = Field(description="Those that it cannot be told from.")


class Standings(Record):
    confidence: float = Field(description="Of each paired interval. It rises with the pairs.")
    verdict: Verdict
    scores: list[PolicyScore]
    pairs: list[Pair]
    leaderboard: list[Place] = Field(default_factory=list)

    def ranked(self) -> Self:
        verdicts: list[dict[int, int | None]] = [{} for _ in self.scores]
        for pair in self.pairs:
            verdicts[pair.first][pair.second] = verdicts[pair.second][pair.first] = pair.verdict.better
        places = [
            Place(
                policy=index,
                rank=1 + sum(other == better for other, better in own.items()),
                tied_with=[other for other, better in own.items() if better is None],
            )
            for index, own in enumerate(verdicts)
        ]

        def order(place: Place) -> tuple[float, ...]:
            score = self.scores[place.policy]
            return place.rank, -score.win_rate, -score.mean_coverage, score.mean_steps_to_win or 0

        return self.replace(leaderboard=sorted(places, key=order))

    def leaderboard_csv(self) -> bytes:
        rows: list[list[object]] = [list(LEADERBOARD_COLUMNS)]
        for place in self.leaderboard:
            it = self.scores[place.policy]
            steps = it.mean_steps_to_win, *(it.steps_to_win_interval or (None, None))
            forfeits = sum(it.end_reasons.get(cause, 0) for cause in it.faults or ())
            figures = it.games, it.wins, it.win_rate, *it.win_rate_interval, *steps, it.mean_coverage
            tied = "; ".join(self.scores[other].policy for other in place.tied_with)
            rows.append([place.rank, it.policy, *figures, bool(it.assisted), forfeits, tied])
        return as_csv(rows)


class GameByGame(Record):
    steps: list[int]
    lengths: list[int]
    end_reasons: list[EndReason]


class ComparisonResult(Standings):
    seeds: list[int]
    outcomes: list[GameByGame] = Field(description="Each policy's games, in the order of `seeds`.")


class Meal(Record):
    step: int = Field(description="At which the food appeared.")
    steps: int = Field(description="Until it was eaten, or the game ended.")
    eaten: bool
    teacher_steps: int | None = Field(
        description="From the same position. Null if the teacher dies on the way."
    )


class Insight(Record):
    """Each list but `meals` has an item for each position from `offset` on, before its move."""

    offset: int
    probabilities: list[list[float]] | None = Field(description="The policy's, for L, S and R.")
    teacher_moves: str
    safe_moves: list[str] = Field(description="The teacher's, such as `LS`.")
    meals: list[Meal] = Field(description="Of the whole game.")


def shared_size(own_sizes: list[int | None]) -> int:
    """The board to play on when none is asked for. A teacher has none of its own."""
    sizes = sorted({size for size in own_sizes if size is not None})
    if len(sizes) > 1:
        boards = " and ".join(f"{size}×{size}" for size in sizes)
        raise BadParameter("sizes_differ", f"The policies were trained on {boards}: give a size to play on.")
    return sizes[0] if sizes else DEFAULT_SIZES[0]


def check_field(count: int) -> None:
    if not MIN_POLICIES <= count <= MAX_POLICIES:
        raise BadParameter(
            "bad_parameter", f"Give {MIN_POLICIES} to {MAX_POLICIES} policies to compare, not {count}."
        )
