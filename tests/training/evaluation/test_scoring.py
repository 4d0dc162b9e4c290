from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from stages.errors import BadParameter
from tests.support.games import teacher_outcomes
from training import load_policy
from training.evaluation.intervals import mean_interval, rate_interval
from training.evaluation.scoring import evaluate_policy, pooled, report, summarize, unseen_seeds


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (0, 50), (17, 40), (999, 1000), (1000, 1000)])
def test_the_rate_interval_is_scipys_wilson_interval(wins, games):
    expected = stats.binomtest(wins, games).proportion_ci(method="wilson")
    assert rate_interval(wins, games) == pytest.approx(tuple(expected))


def test_the_interval_of_differences_is_scipys_paired_one():
    first, second = np.random.default_rng(0).normal(1000, 80, (2, 30))
    assert mean_interval(first - second) == pytest.approx(
        tuple(stats.ttest_rel(first, second).confidence_interval())
    )
    assert mean_interval([5]) is None


def test_an_evaluation_repeats_with_its_seed():
    first, again, other = (evaluate_policy(load_policy("teacher:tree"), 6, 20, seed) for seed in (1, 1, 2))
    assert first == again != other
    assert (first["wins"], first["end_reasons"], first["mean_coverage"]) == (20, {"win": 20}, 1.0)


@pytest.mark.parametrize(
    ("size", "games", "seed", "named"), [(2, 1, 0, "size"), (6, 0, 0, "games"), (6, 1, -1, "seed")]
)
def test_a_bad_evaluation_is_refused_by_name(size, games, seed, named):
    with pytest.raises(BadParameter, match=named):
        evaluate_policy(load_policy("teacher:tree"), size, games, seed)


def test_a_summary_counts_the_games_that_the_step_cap_cut():
    cut, whole = summarize(teacher_outcomes(4, 5)), summarize(teacher_outcomes(4, 2048))
    assert (cut.games_cut, whole.games_cut, pooled([cut, whole, cut]).games_cut) == (5, None, 10)


def test_the_steps_of_two_wins_have_a_possible_interval():
    outcomes = replace(teacher_outcomes(4, 2048, 2), steps=np.array([20, 900]))
    assert report(outcomes).steps_to_win_interval == [14, 2048]


@pytest.mark.parametrize(("seed", "games"), [(2**32, 1), (0.5, 1), (0, 2.5), (0, "2")])
def test_the_seed_and_the_games_are_whole_numbers_within_their_limits(seed, games):
    with pytest.raises(BadParameter):
        unseen_seeds(seed, games)
