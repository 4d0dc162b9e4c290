"""How ways of training differ, when the luck of training is counted: each seed is one sample."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Literal, NamedTuple

from pydantic import Field

from stages.storage.records import Fields
from training.scores import CONFIDENCE, FEWEST_SEEDS, Bounds, Difference, Score

ALL_PAIRS_UP_TO = 8  # variants. With more, only the leader's pairs are listed
MEASURES_TRIED = 2

FindingKey = Literal[
    "no_scores",
    "one_variant",
    "too_few_seeds",
    "cannot_tell",
    "no_difference",
    "more_wins",
    "fewer_steps",
    "more_coverage",
    "unearned",
    "best_of_all",
    "no_single_best",
    "searching",
    "confirmed",
    "not_confirmed",
]


class Finding(Fields):
    key: FindingKey
    text: str = Field(description="In English.")
    better: int | None = Field(default=None, description="The variant's number.")


class Mean(Fields):
    mean: float | None
    interval: Bounds | None = Field(description="At 95%, over seeds. One seed has none.")
    seeds: int


class Means(Fields):
    win_rate: Mean
    mean_coverage: Mean
    steps_to_win: Mean = Field(description="Over the seeds that won a game.")


class SeedPair(Fields):
    first: int
    second: int
    seeds: int = Field(description="Those on which both were scored.")
    win_rate: Difference
    mean_coverage: Difference
    steps_to_win: Difference | None
    verdict: Finding


class Contender(NamedTuple):
    number: int
    label: str
    scores: Mapping[int, Score]  # by seed
    flaw: str | None = None  # why it cannot be called better, whatever its scores


def _interval(samples: list[float], confidence: float, least_spread: float) -> list[float] | None:
    from training.evaluation.intervals import mean_interval  # here, so that the server's start skips SciPy

    return mean_interval(samples, confidence, least_spread)


def _mean(samples: list[float], least_spread: float = 0.0, highest: float = float("inf")) -> Mean:
    limits = _interval(samples, CONFIDENCE, least_spread)
    interval = limits and [min(max(limit, 0.0), highest) for limit in limits]
    return Mean(mean=fmean(samples) if samples else None, interval=interval, seeds=len(samples))


def means_over_seeds(scores: Sequence[Score]) -> Means:
    """Seeds that all score alike have not shown that they always will: the spread is at least one game."""
    one_game = 1 / scores[0].games if scores else 0.0
    return Means(
        win_rate=_mean([one.win_rate for one in scores], one_game, 1.0),
        mean_coverage=_mean([one.mean_coverage for one in scores], one_game, 1.0),
        steps_to_win=_mean([one.mean_steps_to_win for one in scores if one.mean_steps_to_win]),
    )


def pair_by_seed(first: Contender, second: Contender, confidence: float) -> SeedPair | None:
    pairs = [(score, second.scores[seed]) for seed, score in first.scores.items() if seed in second.scores]
    if not pairs:
        return None

    def difference(name: str, least_spread: float = 0.0) -> Difference | None:
        both = ((getattr(one, name), getattr(other, name)) for one, other in pairs)
        gaps = [one - other for one, other in both if one is not None and other is not None]
        interval = _interval(gaps, confidence, least_spread)
        return Difference(mean=fmean(gaps), interval=interval) if gaps else None

    wins, coverage = (difference(name, 1 / pairs[0][0].games) for name in ("win_rate", "mean_coverage"))
    assert wins and coverage
    steps = difference("mean_steps_to_win")
    return SeedPair(
        first=first.number,
        second=second.number,
        seeds=len(pairs),
        win_rate=wins,
        mean_coverage=coverage,
        steps_to_win=steps,
        verdict=_judge_pair(first, second, pairs, wins, coverage, steps),
    )


def _judge_pair(
    first: Contender,
    second: Contender,
    pairs: list[tuple[Score, Score]],
    wins: Difference,
    coverage: Difference,
    steps: Difference | None,
) -> Finding:
    """Wins decide. Failing that: the steps if both mostly win, and otherwise the coverage."""
    both = f"{first.label} and {second.label}"
    if len(pairs) < FEWEST_SEEDS:
        return _too_few_seeds(both, len(pairs))
    if all(one == other for one, other in pairs):
        return Finding(key="no_difference", text=f"No difference between {both}: each seed scored alike.")
    key: FindingKey
    mostly_won = all(score.win_rate >= 0.5 for pair in pairs for score in pair)
    if wins.clear:
        key, lead, claim = "more_wins", wins.mean, f"wins more often, by {abs(wins.mean) * 100:.1f} points"
    elif mostly_won and steps and steps.clear:
        key, lead, claim = "fewer_steps", -steps.mean, f"wins in {abs(steps.mean):,.1f} fewer steps"
    elif not mostly_won and coverage.clear:
        key, lead = "more_coverage", coverage.mean
        claim = f"fills more of the board, by {abs(lead) * 100:.1f} points"
    else:
        return _cannot_tell(both, len(pairs))
    better = first if lead > 0 else second
    if better.flaw:
        return Finding(key="unearned", text=f"Of {both}, {better.label} scores higher, but {better.flaw}.")
    return Finding(key=key, text=f"Of {both}, {better.label} {claim}.", better=better.number)


def _too_few_seeds(whom: str, seeds: int) -> Finding:
    text = f"Too few seeds to tell {whom} apart: {seeds}, and a verdict needs at least {FEWEST_SEEDS}."
    return Finding(key="too_few_seeds", text=text)


def _cannot_tell(whom: str, seeds: int) -> Finding:
    text = f"Too few seeds to tell {whom} apart: over these {seeds}, any difference could be luck."
    return Finding(key="cannot_tell", text=text)


class Answer(Fields):
    confidence: float = Field(description="Of each paired interval. It rises with the variants.")
    differences: list[SeedPair]
    verdict: Finding


def compare_over_seeds(contenders: Sequence[Contender]) -> Answer:
    """All pairs and measures share one 5% chance of an error (Bonferroni). The leader comes first."""
    couples = list(combinations(sorted(contenders, key=lambda one: one.number), 2))
    confidence = 1 - (1 - CONFIDENCE) / (MEASURES_TRIED * max(len(couples), 1))
    if len(contenders) > ALL_PAIRS_UP_TO:
        couples = [(contenders[0], other) for other in contenders[1:]]
    pairs = [pair for one, other in couples if (pair := pair_by_seed(one, other, confidence))]
    return Answer(confidence=confidence, differences=pairs, verdict=_judge_all(contenders, pairs))


def _judge_all(contenders: Sequence[Contender], pairs: list[SeedPair]) -> Finding:
    if not any(one.scores for one in contenders):
        return Finding(key="no_scores", text="No trial has been scored.")
    if len(contenders) == 2 and not pairs and (flawed := next((it for it in contenders if it.flaw), None)):
        return Finding(key="no_scores", text=f"No seed has both scores. For {flawed.label}, {flawed.flaw}.")
    if len(contenders) == 1:
        few = " One seed is too few seeds for an interval." if len(contenders[0].scores) == 1 else ""
        return Finding(key="one_variant", text=f"There is one variant, so nothing is compared.{few}")
    verdicts, seeds = [pair.verdict for pair in pairs], max((pair.seeds for pair in pairs), default=0)
    if len(contenders) == 2 and verdicts:
        return verdicts[0]
    if seeds < FEWEST_SEEDS:
        return _too_few_seeds("the variants", seeds)
    if all(one.key == "no_difference" for one in verdicts):
        return Finding(
            key="no_difference", text="No difference between the variants: each seed scored alike."
        )
    winners = [one.better for one in verdicts if one.better]
    for one in contenders:
        if winners.count(one.number) == len(contenders) - 1:
            text = f"{one.label} is better than each of the others."
            return Finding(key="best_of_all", text=text, better=one.number)
    if winners:
        return Finding(key="no_single_best", text="Some pairs differ, but none is clearly the best of all.")
    return next((one for one in verdicts if one.key == "unearned"), _cannot_tell("the variants", seeds))
