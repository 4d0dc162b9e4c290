"""Confidence intervals: of a figure, and of the difference between two policies on the same games."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, betaincinv, ndtri, stdtrit

from training.scores import CONFIDENCE, Span

Interval = list[float]  # the lower limit, and the upper
QUANTILES = (np.arange(4096) + 0.5) / 4096


def rate_interval(successes: int, trials: int) -> Interval:
    """Wilson's score interval, which stays honest at rates near 0 and 1."""
    z = float(ndtri((1 + CONFIDENCE) / 2))
    centre = (successes + z**2 / 2) / (trials + z**2)
    spread = z * (successes * (trials - successes) / trials + z**2 / 4) ** 0.5 / (trials + z**2)
    return [0.0 if successes == 0 else centre - spread, 1.0 if successes == trials else centre + spread]


def mean_interval(
    samples: ArrayLike,
    confidence: float = CONFIDENCE,
    least_spread: float = 0.0,
    within: Span = (-np.inf, np.inf),
) -> Interval | None:
    """Student's t interval, cut to what is possible. One sample has none. Give it differences to pair."""
    values = np.asarray(samples, np.float64)
    if len(values) < 2:
        return None
    deviation = max(values.std(ddof=1), least_spread)
    spread = stdtrit(len(values) - 1, (1 + confidence) / 2) * deviation / len(values) ** 0.5
    lowest, highest = min(within[0], values.min()), max(within[1], values.max())
    return [float(max(values.mean() - spread, lowest)), float(min(values.mean() + spread, highest))]


def paired_rate_interval(gains: int, losses: int, games: int, confidence: float = CONFIDENCE) -> Interval:
    """Fay and Lumbard's melded interval, where `gains` are the games that only the first policy won.

    It leaves out 0 just when McNemar's exact test rejects, and keeps a width when no game is discordant.
    """
    tail = (1 - confidence) / 2
    return [_lower_limit(gains, losses, games, tail), -_lower_limit(losses, gains, games, tail)]


@lru_cache(4096)  # a contest has up to 2,016 pairs, and many have the same counts
def _lower_limit(gains: int, losses: int, games: int, tail: float) -> float:
    """The difference is share × (2 × lean − 1): the share of discordant games, and the gains' part of those.

    Each has the beta distribution behind its Clopper-Pearson limit, and this is the product's quantile.
    """
    discordant, concordant = gains + losses, games - gains - losses
    if gains == 0:
        return -float(betaincinv(discordant + 1, concordant, 1 - tail)) if concordant else -1.0
    if betainc(gains, losses + 1, 0.5) < tail:
        shares = betaincinv(discordant, concordant + 1, QUANTILES)
    else:
        shares = betaincinv(discordant + 1, concordant, QUANTILES) if concordant else np.ones(1)

    def chance_below(difference: float) -> float:
        return float(betainc(gains, losses + 1, ((1 + difference / shares) / 2).clip(0, 1)).mean())

    from scipy.optimize import brentq  # slow to load, and training never compares

    return float(brentq(lambda difference: chance_below(difference) - tail, -1, 1))
