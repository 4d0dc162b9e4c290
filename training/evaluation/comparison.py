"""How policies that played the same games differ."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from rollouts.game.playing import Outcomes
from rollouts.game.terms import END_REASONS, WIN
from training.evaluation.intervals import CONFIDENCE, mean_interval, paired_rate_interval
from training.evaluation.scoring import UNWATCHED, report
from training.evaluation.verdicts import judged
from training.monitoring import Monitor
from training.scores import (
    SHARES,
    ComparisonResult,
    Difference,
    GameByGame,
    PairFigures,
    PolicyScore,
    Span,
    Standings,
    possible_gaps,
    possible_steps,
)

NOTABLE_GAMES = 12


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
        steps_to_win=_mean_of(steps[both], confidence, possible_steps(one.size)) if both.any() else None,
        coverage=_mean_of(lengths / one.size**2, confidence, SHARES),
        notable_games=np.lexsort((-abs(steps), -abs(lengths), won == other_won))[:NOTABLE_GAMES].tolist(),
    )


def _mean_of(differences: NDArray[np.number], confidence: float, each: Span) -> Difference:
    interval = mean_interval(differences, confidence, within=possible_gaps(each))
    return Difference(mean=float(differences.mean()), interval=interval)


def compare_outcomes(names: list[str], outcomes: list[Outcomes], monitor: Monitor = UNWATCHED) -> Standings:
    """The pairs share the chance of an error between them (Bonferroni), so more policies find no more."""
    couples = list(combinations(range(len(names)), 2))
    confidence, figures = 1 - (1 - CONFIDENCE) / len(couples), []
    for first, second in couples:
        monitor.report("evaluating", 1, 1)  # a large contest's intervals take seconds, and may be cancelled
        figures.append(pair_up(outcomes, first, second, confidence))
    scores = [
        PolicyScore(**vars(report(own)), policy=name) for name, own in zip(names, outcomes, strict=True)
    ]
    return judged(scores, figures, confidence)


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
