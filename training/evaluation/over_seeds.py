"""How ways of training differ, when the luck of training is counted: each seed is one sample."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Literal, NamedTuple

from pydantic import Field

from stages.storage.records import Fields
from training.scores import (
    CONFIDENCE,
    FEWEST_SEEDS,
    SHARES,
    Bounds,
    Difference,
    Score,
    SharedKey,
    Span,
    possible_gaps,
    possible_steps,
)

ALL_PAIRS_UP_TO = 8  # variants. With more, only the leader's pairs are listed
MEASURES_TRIED = 2

FindingKey = Literal[
    SharedKey,
    "no_scores",
    "one_variant",
    "one_scored",
    "too_few_seeds",
    "cannot_tell",
    "unearned",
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


def _interval(
    samples: list[float], confidence: float, least_spread: float, within: Span
) -> list[float] | None:
    from training.evaluation.intervals import mean_interval  # here, so that the server's start skips SciPy

    return mean_interval(samples, confidence, least_spread, within)


def _mean(samples: list[float], least_spread: float, within: Span) -> Mean:
    interval = _interval(samples, CONFIDENCE, least_spread, within)
    return Mean(mean=fmean(samples) if samples else None, interval=interval, seeds=len(samples))


def means_over_seeds(scores: Sequence[Score]) -> Means:
    """Seeds that all score alike have not shown that they always will: the spread is at least one game."""
    one_game, steps = (1 / scores[0].games, possible_steps(scores[0].size)) if scores else (0.0, (0.0, 0.0))
    return Means(
        win_rate=_mean([score.win_rate for score in scores], one_game, SHARES),
        mean_coverage=_mean([score.mean_coverage for score in scores], one_game, SHARES),
        steps_to_win=_mean(
            [score.mean_steps_to_win for score in scores if score.mean_steps_to_win], 0, steps
        ),
    )


def pair_by_seed(first: Contender, second: Contender, confidence: float) -> SeedPair | None:
    pairs = [(score, second.scores[seed]) for seed, score in first.scores.items() if seed in second.scores]
    if not pairs:
        return None

    def difference(name: str, least_spread: float, each: Span) -> Difference | None:
        both = ((getattr(own, name), getattr(other, name)) for own, other in pairs)
        gaps = [own - other for own, other in both if own is not None and other is not None]
        interval = _interval(gaps, confidence, least_spread, possible_gaps(each))
        return Difference(mean=fmean(gaps), interval=interval) if gaps else None

    games, size = pairs[0][0].games, pairs[0][0].size
    wins, coverage = (difference(name, 1 / games, SHARES) for name in ("win_rate", "mean_coverage"))
    assert wins and coverage
    steps = difference("mean_steps_to_win", 0, possible_steps(size))
    return SeedPair(
        first=first.number,
        second=second.number,
        seeds=len(pairs),
        win_rate=wins,
        mean_coverage=coverage,
        steps_to_win=steps,
        verdict=_judge_pair(first, second, pairs, wins, _find_lead(pairs, wins, coverage, steps)),
    )


class Lead(NamedTuple):
    key: FindingKey
    is_first: bool
    claim: str


def _find_lead(
    pairs: list[tuple[Score, Score]], wins: Difference, coverage: Difference, steps: Difference | None
) -> Lead | None:
    """Wins decide. Failing that: the steps if both mostly win, and otherwise the coverage."""
    if wins.clear:
        return Lead("more_wins", wins.mean > 0, f"wins more often, by {abs(wins.mean) * 100:.1f} points")
    mostly_won = all(score.win_rate >= 0.5 for pair in pairs for score in pair)
    if mostly_won and steps and steps.clear:
        return Lead("fewer_steps", steps.mean < 0, f"wins in {abs(steps.mean):,.1f} fewer steps")
    if not mostly_won and coverage.clear:
        claim = f"fills more of the board, by {abs(coverage.mean) * 100:.1f} points"
        return Lead("more_coverage", coverage.mean > 0, claim)
    return None


def _judge_pair(
    first: Contender, second: Contender, pairs: list[tuple[Score, Score]], wins: Difference, lead: Lead | None
) -> Finding:
    both = f"{first.label} and {second.label}"
    if len(pairs) < FEWEST_SEEDS:
        return _too_few_seeds(both, len(pairs))
    if all(own == other for own, other in pairs):
        return Finding(key="no_difference", text=f"No difference between {both}: each seed scored alike.")
    if lead is None:
        return _cannot_tell(both, len(pairs))
    leader = first if lead.is_first else second
    if leader.flaw:
        return Finding(key="unearned", text=f"Of {both}, {leader.label} scores higher, but {leader.flaw}.")
    text = f"Of {both}, {leader.label} {lead.claim}."
    # That a gap in wins is not significant does not show that it is small.
    sides = [pair if lead.is_first else pair[::-1] for pair in pairs]
    if all(own.wins >= other.wins for own, other in sides) or wins.is_close_for(lead.is_first):
        return Finding(key=lead.key, text=text, better=leader.number)
    own_rate, other_rate = (fmean(score.win_rate for score in side) for side in zip(*sides, strict=True))
    rates = f"It won {own_rate:.1%} of its games, against {other_rate:.1%}."
    doubt = "Too few seeds to tell whether it wins as often, so neither is called better."
    key: FindingKey = "only_fewer_steps" if lead.key == "fewer_steps" else "only_more_coverage"
    return Finding(key=key, text=f"{text} {rates} {doubt}")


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


def _with_no_rival(scored: Contender, contenders: Sequence[Contender]) -> Finding:
    if len(contenders) == 1:
        few = " One seed is too few seeds for an interval." if len(scored.scores) == 1 else ""
        return Finding(key="one_variant", text=f"There is one variant, so nothing is compared.{few}")
    rate = fmean(score.win_rate for score in scored.scores.values())
    text = f"Only {scored.label} has been scored, so nothing is compared. It won {rate:.1%} of its games."
    flaws = [f"For {other.label}, {other.flaw}." for other in contenders if other.flaw and not other.scores]
    return Finding(key="one_scored", text=" ".join([text, *flaws[:ALL_PAIRS_UP_TO]]))


def _judge_all(contenders: Sequence[Contender], pairs: list[SeedPair]) -> Finding:
    scored = [contender for contender in contenders if contender.scores]
    if not scored:
        return Finding(key="no_scores", text="No trial has been scored.")
    if len(scored) == 1:
        return _with_no_rival(scored[0], contenders)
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
    if winners or any(verdict.key.startswith("only_") for verdict in verdicts):
        return Finding(key="no_single_best", text="Some pairs differ, but none is clearly the best of all.")
    return next((one for one in verdicts if one.key == "unearned"), _cannot_tell("the variants", seeds))
