"""The figures of a score and of a comparison. The web process uses them, so nothing here is heavy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from rollouts.game.terms import EndReason, auto_step_cap, check_size
from rollouts.starts import USUAL_LENGTH, Starts, StartsLabel
from stages.errors import BadParameter
from stages.storage.records import JsonObject, Maybe, Record
from stages.storage.tables import as_csv
from stages.terms import DEFAULT_SIZES

EVAL_ROLLOUTS = 5
MIN_POLICIES, MAX_POLICIES = 2, 64
DEFAULT_MOVE_SECONDS, MAX_MOVE_SECONDS = 1.0, 3600
DEFAULT_GAMES = 100
CONFIDENCE = 0.95
FEWEST_SEEDS = 3  # for a verdict on ways of training
CLOSE_WIN_RATES = 0.05  # the largest gap that fewer steps, or more coverage, can outweigh
A_FEW = 3  # with more policies, a leaderboard stands in for the list of pairs
LOSSES = ("wall", "body", "starved", "step_cap", "raised", "bad_move", "too_slow")
LEADERBOARD_COLUMNS = (
    *("rank", "policy", "games", "wins", "win_rate", "win_rate_low", "win_rate_high"),
    *("steps_to_win", "steps_to_win_low", "steps_to_win_high", "mean_coverage"),
    *("assisted", "forfeits", "tied_with", "fault", *LOSSES, "seconds_per_move", "starts"),
)
# What a verdict on policies and one on ways of training may both say.
SharedKey = Literal[
    "more_wins",
    "fewer_steps",
    "more_coverage",
    "only_fewer_steps",
    "only_more_coverage",
    "no_difference",
    "best_of_all",
    "no_single_best",
]
VerdictKey = Literal[SharedKey, "too_few_games"]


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
    games_cut: int | None = None  # by the step cap, so the score is not that of whole games


def steps_in_words(steps: int, steps_to_win: int | None) -> str:
    """The mean over all games rises while a policy learns to survive, so it is given only with no win."""
    return f"{steps} steps a game" if steps_to_win is None else f"{steps_to_win} steps a win"


Span = tuple[float, float]  # the least and the most that a figure can be
SHARES: Span = (0.0, 1.0)


def possible_steps(size: int, starts: Starts | None = None) -> Span:
    """Of a win: each food takes a step."""
    return size**2 - (starts.longest if starts else USUAL_LENGTH), auto_step_cap(size)


def possible_gaps(span: Span) -> Span:
    return span[0] - span[1], span[1] - span[0]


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
    assisted: Maybe[bool] = Field(default=None, description="A mask or hand-written skills helped it move.")
    faults: Maybe[dict[str, str]] = Field(
        default=None, description="For each cause of a forfeit, its first case."
    )
    starts: Maybe[StartsLabel] = Field(default=None, description="Left out for the usual start.")

    @property
    def forfeits(self) -> int:
        return sum(self.end_reasons.get(cause, 0) for cause in self.faults or ())

    @property
    def fault(self) -> str:
        return " ".join((self.faults or {}).values())


class PolicyScore(Score):
    policy: str


class Difference(Record):
    mean: float = Field(description="The first policy's figure less the second's.")
    interval: Bounds | None

    @property
    def clear(self) -> bool:
        return self.interval is not None and (self.interval[0] > 0 or self.interval[1] < 0)

    def is_close_for(self, first: bool) -> bool:
        """Whether the interval rules out that this side's win rate is much the lower (non-inferiority)."""
        if self.interval is None:
            return False
        return (-self.interval[0] if first else self.interval[1]) <= CLOSE_WIN_RATES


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
    rank: int = Field(description="Below each policy that is clearly better, and above no earlier row.")
    tied_with: list[int] = Field(description="Those that it cannot be told from.")


class Standings(Record):
    confidence: float = Field(description="Of each paired interval. It rises with the pairs.")
    verdict: Verdict
    scores: list[PolicyScore]
    pairs: list[Pair]
    leaderboard: list[Place] = Field(default_factory=list)


class GameByGame(Record):
    steps: list[int]
    lengths: list[int]
    end_reasons: list[EndReason]


class ComparisonResult(Standings):
    seeds: list[int]
    outcomes: list[GameByGame] = Field(description="Each policy's games, in the order of `seeds`.")
    seconds_per_move: Maybe[list[float | None]] = Field(
        default=None, description="Each policy's mean, or null if it could not play. It was not always kept."
    )
    not_played: Maybe[list[str]] = Field(default=None, description="Those that an interrupt left out.")

    def repeatable(self) -> JsonObject:
        """What `compare --json` prints of it: no times, so that one seed gives one document."""
        return self.model_dump(include={*Standings.model_fields, "not_played"})

    def time_of(self, policy: int) -> float | None:
        return self.seconds_per_move[policy] if self.seconds_per_move else None

    def leaderboard_csv(self) -> bytes:
        rows: list[Sequence[object]] = [LEADERBOARD_COLUMNS]
        for place in self.leaderboard:
            score, seconds = self.scores[place.policy], self.time_of(place.policy)
            wins = score.games, score.wins, score.win_rate, *score.win_rate_interval
            steps = score.mean_steps_to_win, *(score.steps_to_win_interval or (None, None))
            tied = "; ".join(self.scores[other].policy for other in place.tied_with)
            remarks = bool(score.assisted), score.forfeits, tied, score.fault
            losses = [score.end_reasons.get(reason, 0) for reason in LOSSES]
            terms = seconds and float(f"{seconds:.3g}"), str(score.starts or "")
            rows.append(
                [place.rank, score.policy, *wins, *steps, score.mean_coverage, *remarks, *losses, *terms]
            )
        for name in self.not_played or ():
            known = {"policy": name, "games": 0, "fault": "Not played: the contest was interrupted."}
            rows.append([known.get(column) for column in LEADERBOARD_COLUMNS])
        return as_csv(rows)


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
    attention: list[str] | None = Field(
        default=None, description="A ViT's: a digit for each cell, row by row, with 9 where it looks most."
    )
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


def board_for(own_sizes: list[int | None], asked: int | None, starts: Starts | None) -> int:
    """The size that was asked for, or else that of the starts, or else the policies' own."""
    if starts and starts.positions:
        own_sizes = [starts.positions[0].size]
    size = shared_size(own_sizes) if asked is None else check_size(asked)
    if starts:
        starts.check_fit(size)
    return size


def check_field(count: int) -> None:
    if not MIN_POLICIES <= count <= MAX_POLICIES:
        raise BadParameter(
            "bad_parameter", f"Give {MIN_POLICIES} to {MAX_POLICIES} policies to compare, not {count}."
        )
