"""How policies that played the same games differ, and what that shows."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from rollouts.game.playing import Outcomes
from rollouts.game.terms import END_REASONS, WIN
from training.evaluation.intervals import CONFIDENCE, mean_interval, paired_rate_interval
from training.evaluation.scoring import report
from training.scores import (
    ComparisonResult,
    Difference,
    GameByGame,
    Pair,
    PairFigures,
    PolicyScore,
    Standings,
    Verdict,
    VerdictKey,
)

NOTABLE_GAMES = 12
FEWEST_FOR_A_MEAN = 10  # with fewer, a few like differences would give a t interval far too narrow


def pair_up(outcomes: list[Outcomes], first: int, second: int, confidence: float) -> PairFigures:
    one, other = outcomes[first], outcomes[second]
    won, other_won, games = one.endings == WIN, other.endings == WIN, len(one.steps)
    gains, losses, both = int((won & ~other_won).sum()), int((other_won & ~won).sum()), won & other_won
    steps, lengths = one.steps - other.steps, one.lengths - other.lengths
    return PairFigures(
        first=first,
        second=second,
        games=games,
        alike=int(((steps == 0) & (lengths == 0) & (one.endings == other.endings)).sum()),
        both_won=int(both.sum()),
        only_first_won=gains,
        only_second_won=losses,
        win_rate=Difference(
            mean=(gains - losses) / games, interval=paired_rate_interval(gains, losses, games, confidence)
        ),
        steps_to_win=_mean_of(steps[both], confidence) if both.any() else None,
        coverage=_mean_of(lengths / one.size**2, confidence),
        notable_games=np.lexsort((-abs(steps), -abs(lengths), won == other_won))[:NOTABLE_GAMES].tolist(),
    )


def _mean_of(differences: NDArray[np.number], confidence: float) -> Difference:
    return Difference(mean=float(differences.mean()), interval=mean_interval(differences, confidence))


def _verdict(key: VerdictKey, text: str, better: int | None = None) -> Verdict:
    return Verdict(key=key, text=text, better=better)


def judge_pair(pair: PairFigures, names: list[str]) -> Verdict:
    """Wins decide. Failing that, one other measure is tried, so that chance gets no third try."""
    first, second = names[pair.first], names[pair.second]
    if pair.alike == pair.games:
        return _no_difference(f"{first} and {second}")
    if pair.win_rate.clear:
        better, worse = _ranked(pair, pair.win_rate.mean)
        gap = f"{abs(pair.win_rate.mean) * 100:.1f} points"
        return _verdict(
            "more_wins", f"{names[better]} wins more often than {names[worse]}, by {gap}.", better
        )
    mostly_won = 2 * pair.both_won >= pair.games
    found = _by_steps(pair, names) if mostly_won else _by_coverage(pair, names)
    return found or _verdict("too_few_games", f"Too few games to tell {first} from {second}.")


def _no_difference(whom: str) -> Verdict:
    return _verdict(
        "no_difference", f"No difference between {whom}: each game ended alike, in as many steps."
    )


def _by_steps(pair: PairFigures, names: list[str]) -> Verdict | None:
    steps = pair.steps_to_win
    if steps is None or pair.both_won < FEWEST_FOR_A_MEAN or not steps.clear:
        return None
    better, worse = _ranked(pair, -steps.mean)
    text = f"{names[better]} wins in {abs(steps.mean):,.1f} fewer steps than {names[worse]}."
    return _verdict("fewer_steps", f"{text} Their win rates cannot be told apart.", better)


def _by_coverage(pair: PairFigures, names: list[str]) -> Verdict | None:
    if pair.games < FEWEST_FOR_A_MEAN or not pair.coverage.clear:
        return None
    better, worse = _ranked(pair, pair.coverage.mean)
    gap = f"{abs(pair.coverage.mean) * 100:.1f} points"
    text = f"{names[better]} fills more of the board than {names[worse]}, by {gap}."
    return _verdict("more_coverage", f"{text} Their win rates cannot be told apart.", better)


def _ranked(pair: PairFigures, lead_of_first: float) -> tuple[int, int]:
    return (pair.first, pair.second) if lead_of_first > 0 else (pair.second, pair.first)


def judge_all(verdicts: list[Verdict], names: list[str]) -> Verdict:
    """From every pair's verdict. The best is one that beats each of the others."""
    if len(verdicts) == 1:
        return verdicts[0]
    if all(one.key == "no_difference" for one in verdicts):
        return _no_difference("any of them")
    winners = [one.better for one in verdicts if one.better is not None]
    if not winners:
        return _verdict("too_few_games", "Too few games to tell any of them apart.")
    for index, name in enumerate(names):
        if winners.count(index) == len(names) - 1:
            return _verdict("best_of_all", f"{name} is better than each of the others.", index)
    return _verdict("no_single_best", "Some pairs differ, but no policy is clearly better than all the rest.")


def compare_outcomes(names: list[str], outcomes: list[Outcomes]) -> Standings:
    """The pairs share the chance of an error between them (Bonferroni), so more policies find no more."""
    couples = list(combinations(range(len(names)), 2))
    confidence = 1 - (1 - CONFIDENCE) / len(couples)
    figures = (pair_up(outcomes, first, second, confidence) for first, second in couples)
    pairs = [Pair(**vars(pair), verdict=judge_pair(pair, names)) for pair in figures]
    scores = [
        PolicyScore(**vars(report(own)), policy=name) for name, own in zip(names, outcomes, strict=True)
    ]
    verdict = judge_all([pair.verdict for pair in pairs], names)
    return Standings(confidence=confidence, verdict=verdict, scores=scores, pairs=pairs).ranked()


def with_games(standings: Standings, seeds: list[int], outcomes: list[Outcomes]) -> ComparisonResult:
    games = [
        GameByGame(
            steps=own.steps.tolist(),
            lengths=own.lengths.tolist(),
            end_reasons=[END_REASONS[ending] for ending in own.endings.tolist()],
        )
        for own in outcomes
    ]
    return ComparisonResult(**vars(standings), seeds=seeds, outcomes=games)
