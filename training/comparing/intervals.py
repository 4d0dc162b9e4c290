"""Intervals for the differences between two policies that played the same games."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import betainc, betaincinv, stdtrit

from training.learners.statistics import UPPER_QUANTILE, Interval, mean_interval

CONFIDENCE = 2 * UPPER_QUANTILE - 1
QUANTILES = (np.arange(4096) + 0.5) / 4096


def paired_mean_interval(differences: NDArray[np.number], confidence: float) -> Interval | None:
    """Student's t interval, stretched from 95% to `confidence`."""
    if (usual := mean_interval(differences)) is None:
        return None
    mean, freedom = float(differences.mean()), len(differences) - 1
    stretch = float(stdtrit(freedom, (1 + confidence) / 2) / stdtrit(freedom, UPPER_QUANTILE))
    return mean + (usual[0] - mean) * stretch, mean + (usual[1] - mean) * stretch


def paired_rate_interval(gains: int, losses: int, games: int, confidence: float = CONFIDENCE) -> Interval:
    """Fay and Lumbard's melded interval, where `gains` are the games that only the first policy won.

    It leaves out 0 just when McNemar's exact test rejects, and keeps a width when no game is discordant.
    """
    tail = (1 - confidence) / 2
    return _lower_limit(gains, losses, games, tail), -_lower_limit(losses, gains, games, tail)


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

    return float(brentq(lambda difference: chance_below(difference) - tail, -1, 1))
