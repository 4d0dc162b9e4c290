"""The intervals and verdicts over seeds, against simulated training whose truth is known."""

import numpy as np
import pytest

from training.evaluation.over_seeds import Contender, compare_over_seeds, means_over_seeds
from training.scores import Score

GAMES, REPEATS = 100, 600


def score(wins, steps=1000.0):
    return Score(
        size=10,
        games=GAMES,
        wins=wins,
        win_rate=wins / GAMES,
        win_rate_interval=[0, 1],
        mean_steps_to_win=steps,
        steps_to_win_interval=None,
        mean_coverage=0.5 + wins / GAMES / 2,
        end_reasons={},
    )


def trained(random, seeds, rate, steps=1000):
    """Each seed has a skill of its own, and then the luck of its games."""
    wins = random.binomial(GAMES, random.beta(40 * rate, 40 * (1 - rate), seeds))
    return [score(int(won), float(random.normal(steps, 20))) for won in wins]


def contenders(*scores, flaw=None):
    return [Contender(at, f"v{at}", dict(enumerate(own)), flaw) for at, own in enumerate(scores, 1)]


@pytest.mark.parametrize("seeds", [2, 3, 10])
@pytest.mark.parametrize("rate", [0.5, 0.9, 0.99])
def test_the_intervals_hold_the_truth_about_as_often_as_they_say(seeds, rate):
    random = np.random.default_rng(0)
    means = [means_over_seeds(trained(random, seeds, rate)) for _ in range(REPEATS)]
    for name, truth in (("win_rate", rate), ("mean_coverage", 0.5 + rate / 2), ("steps_to_win", 1000)):
        held = np.mean(
            [getattr(one, name).interval[0] <= truth <= getattr(one, name).interval[1] for one in means]
        )
        assert held >= (0.92 if rate < 0.99 or name == "steps_to_win" else 0.88), name
    assert held <= 0.98


@pytest.mark.parametrize("variants", [2, 4])
def test_equal_variants_are_seldom_told_apart(variants):
    random = np.random.default_rng(1)
    answers = (
        compare_over_seeds(contenders(*(trained(random, 5, 0.9) for _ in range(variants))))
        for _ in range(REPEATS)
    )
    assert np.mean([any(pair.verdict.better for pair in one.differences) for one in answers]) <= 0.065


def test_a_real_difference_is_found_but_not_from_two_seeds_nor_for_a_flawed_variant():
    random = np.random.default_rng(2)
    slow, quick = trained(random, 6, 0.995), trained(random, 6, 0.995, steps=800)
    verdict = compare_over_seeds(contenders(slow, quick)).verdict
    assert (verdict.key, verdict.better) == ("fewer_steps", 2)
    assert compare_over_seeds(contenders(slow[:2], quick[:2])).verdict.key == "too_few_seeds"
    verdict = compare_over_seeds(contenders(slow, quick, flaw="it never trained")).verdict
    assert (verdict.key, verdict.better) == ("unearned", None)


def test_pairing_by_seed_finds_a_gain_that_the_spread_between_seeds_hides():
    steps = [900.0, 1000.0, 1100.0, 1200.0]
    before, after = ([score(100, it - gain * (1 + it / 1e4)) for it in steps] for gain in (0, 10))
    assert compare_over_seeds(contenders(before, after)).verdict.better == 2


def test_seeds_that_all_win_every_game_still_have_an_interval():
    assert means_over_seeds([score(100)] * 3).win_rate.interval[0] < 0.99
    assert means_over_seeds([score(100)]).win_rate.interval is None


@pytest.mark.parametrize("order", [1, -1])
def test_a_quicker_variant_that_may_lose_more_games_is_not_called_better(order):
    sure, quick = [score(100)] * 3, [score(wins, 800.0 + at) for at, wins in enumerate((60, 75, 90))]
    verdict = compare_over_seeds(contenders(*[sure, quick][::order])).verdict
    assert (verdict.key, verdict.better) == ("only_fewer_steps", None)
    assert "199.0 fewer steps. It won 75.0% of its games, against 100.0%." in verdict.text


def test_the_intervals_of_two_seeds_stay_within_what_is_possible():
    first, second = [score(100, 300.0), score(60, 1500.0)], [score(1), score(5)]
    (pair,) = compare_over_seeds(contenders(first, second)).differences
    assert pair.win_rate.interval == pair.mean_coverage.interval == [-1, 1]
    assert pair.steps_to_win.interval == [98 - 2048, 2048 - 98]
    assert means_over_seeds(first).steps_to_win.interval == [98, 2048]
