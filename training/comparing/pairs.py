"""How two policies differ, game by game."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rollouts.game.playing import Outcomes
from rollouts.game.terms import WIN
from training.comparing.intervals import paired_mean_interval, paired_rate_interval
from training.learners.statistics import Interval

NOTABLE_GAMES = 12


@dataclass(frozen=True)
class Difference:
    mean: float  # the first policy's figure less the second's
    interval: Interval | None

    @property
    def clear(self) -> bool:
        return self.interval is not None and (self.interval[0] > 0 or self.interval[1] < 0)


@dataclass(frozen=True)
class Pair:
    first: int
    second: int
    games: int
    alike: int  # games with the same ending, length and steps
    both_won: int
    only_first_won: int
    only_second_won: int
    win_rate: Difference
    steps_to_win: Difference | None  # over the games that both won
    coverage: Difference
    notable_games: list[int]


def pair_up(outcomes: list[Outcomes], first: int, second: int, confidence: float) -> Pair:
    one, other = outcomes[first], outcomes[second]
    won, other_won, games = one.endings == WIN, other.endings == WIN, len(one.steps)
    gains, losses, both = int((won & ~other_won).sum()), int((other_won & ~won).sum()), won & other_won
    steps, lengths = one.steps - other.steps, one.lengths - other.lengths
    return Pair(
        first,
        second,
        games,
        alike=int(((steps == 0) & (lengths == 0) & (one.endings == other.endings)).sum()),
        both_won=int(both.sum()),
        only_first_won=gains,
        only_second_won=losses,
        win_rate=Difference((gains - losses) / games, paired_rate_interval(gains, losses, games, confidence)),
        steps_to_win=_mean_of(steps[both], confidence) if both.any() else None,
        coverage=_mean_of(lengths / one.size**2, confidence),
        notable_games=np.lexsort((-abs(steps), -abs(lengths), won == other_won))[:NOTABLE_GAMES].tolist(),
    )


def _mean_of(differences: NDArray[np.number], confidence: float) -> Difference:
    return Difference(float(differences.mean()), paired_mean_interval(differences, confidence))
