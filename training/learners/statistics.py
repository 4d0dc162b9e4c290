"""95% confidence intervals."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

UPPER_QUANTILE = 0.975

Interval = tuple[float, float]


def rate_interval(successes: int, trials: int) -> Interval:
    """Wilson's score interval, which stays honest at rates near 0 and 1."""
    z = float(ndtri(UPPER_QUANTILE))
    centre = (successes + z**2 / 2) / (trials + z**2)
    spread = z * (successes * (trials - successes) / trials + z**2 / 4) ** 0.5 / (trials + z**2)
    return 0.0 if successes == 0 else centre - spread, 1.0 if successes == trials else centre + spread


def mean_interval(samples: ArrayLike) -> Interval | None:
    """Student's t interval; there is none for fewer than two samples. Give it differences to pair."""
    values = np.asarray(samples, np.float64)
    if len(values) < 2:
        return None
    spread = stdtrit(len(values) - 1, UPPER_QUANTILE) * values.std(ddof=1) / len(values) ** 0.5
    return float(values.mean() - spread), float(values.mean() + spread)
