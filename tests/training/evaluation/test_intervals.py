import numpy as np
import pytest
from scipy import stats

from training.evaluation.intervals import mean_interval, paired_rate_interval


@pytest.mark.parametrize("games", [1, 10, 1000])
def test_with_no_discordant_game_it_reaches_scipys_exact_limit_for_none(games):
    limit = stats.binomtest(0, games).proportion_ci(method="exact").high
    assert paired_rate_interval(0, 0, games) == pytest.approx((-limit, limit))


@pytest.mark.parametrize(("gains", "games"), [(0, 5), (3, 10), (8, 12), (30, 100)])
def test_with_every_game_discordant_a_limit_below_zero_is_scipys_exact_binomial_one(gains, games):
    expected = 2 * stats.binomtest(gains, games).proportion_ci(method="exact").low - 1
    assert paired_rate_interval(gains, games - gains, games)[0] == pytest.approx(expected)


@pytest.mark.parametrize("confidence", [0.95, 1 - 0.05 / 3])
def test_it_leaves_out_zero_just_when_scipys_exact_test_rejects(confidence):
    for gains, losses in ((gains, losses) for gains in range(1, 14) for losses in range(3)):
        low, high = paired_rate_interval(gains, losses, 200, confidence)
        assert low < (gains - losses) / 200 < high
        assert (low > 0 or high < 0) == (stats.binomtest(gains, gains + losses).pvalue < 1 - confidence)


@pytest.mark.parametrize(("gains", "losses"), [(2, 1), (20, 4)])
def test_its_limit_is_the_quantile_of_draws_from_scipys_distributions(gains, losses):
    random, discordant = np.random.default_rng(0), gains + losses
    lean = 2 * stats.beta(gains, losses + 1).rvs(200_000, random) - 1
    least = stats.beta(discordant, 100 - discordant + 1).rvs(200_000, random)
    most = stats.beta(discordant + 1, 100 - discordant).rvs(200_000, random)
    expected = np.quantile(lean * np.where(lean > 0, least, most), 0.025)
    assert paired_rate_interval(gains, losses, 100)[0] == pytest.approx(expected, abs=1e-3)


def test_it_covers_the_true_difference_at_least_95_times_in_100():
    tables = [(gains, losses, 10 - gains - losses) for gains in range(11) for losses in range(11 - gains)]
    lows, highs = np.array([paired_rate_interval(gains, losses, 10) for gains, losses, _ in tables]).T
    for gain, loss in np.random.default_rng(0).dirichlet([0.5, 0.5, 1], 200)[:, :2]:
        chances = stats.multinomial.pmf(tables, 10, [gain, loss, 1 - gain - loss])
        assert chances[(lows <= gain - loss) & (gain - loss <= highs)].sum() >= 0.95


@pytest.mark.parametrize("confidence", [0.95, 0.99])
def test_the_interval_of_a_mean_difference_is_scipys_paired_one(confidence):
    first, second = np.random.default_rng(0).normal(1000, 80, (2, 12))
    expected = stats.ttest_rel(first, second).confidence_interval(confidence)
    assert mean_interval(first - second, confidence) == pytest.approx(tuple(expected))
