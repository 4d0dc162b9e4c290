import numpy as np
import pytest

from rollouts.game.playing import Outcomes
from rollouts.game.terms import BODY, WIN
from training.evaluation.contest import compare_outcomes


def played(games=40, lost=(), pace=0, dies_at=20):
    won = ~np.isin(np.arange(games), lost)
    steps = 200 + pace + np.random.default_rng(pace).integers(10, size=games)
    return Outcomes(6, steps, np.where(won, 36, dies_at), np.where(won, WIN, BODY), np.zeros(games), [])


def compare(*outcomes):
    return compare_outcomes(list("ABCDEFGHIJKL"[: len(outcomes)]), list(outcomes)).model_dump()


@pytest.mark.parametrize(
    ("outcomes", "key", "better"),
    [
        ((played(), played()), "no_difference", None),
        ((played(lost=range(5)), played()), "too_few_games", None),
        ((played(lost=range(6)), played(pace=50)), "more_wins", 1),
        ((played(), played(lost=[0], pace=50)), "fewer_steps", 0),
        ((played(lost=[0]), played(pace=50)), "only_fewer_steps", None),
        ((played(400, pace=50), played(400, lost=[0])), "fewer_steps", 1),
        ((played(lost=range(36)), played(lost=range(40), dies_at=30)), "only_more_coverage", None),
        ((played(9), played(9, pace=50)), "too_few_games", None),
        ((played(lost=range(40)), played(lost=range(40), dies_at=30)), "more_coverage", 1),
        ((played(3, lost=range(3)), played(3, lost=range(3), dies_at=30)), "too_few_games", None),
        ((played(), played(), played()), "no_difference", None),
        ((played(pace=50), played(), played(pace=90)), "best_of_all", 1),
        ((played(), played(), played(pace=90)), "no_single_best", None),
        # Six losses were enough for one pair, but three pairs have three chances of a fluke.
        ((played(lost=range(6)), played(), played()), "too_few_games", None),
    ],
)
def test_the_verdict_claims_only_what_the_games_show(outcomes, key, better):
    verdict = compare(*outcomes)["verdict"]
    assert (verdict["key"], verdict["better"]) == (key, better)
    assert better is None or verdict["text"].startswith("ABC"[better])


def test_steps_are_paired_only_where_both_won():
    first, second = played(lost=[1, 2]), played(lost=[2, 3, 4], pace=50)
    first.steps[1] = 10**6
    (pair,) = compare(first, second)["pairs"]
    assert (pair["both_won"], pair["only_first_won"], pair["only_second_won"]) == (36, 2, 1)
    assert pair["win_rate"]["mean"] == 1 / 40
    assert pair["steps_to_win"]["mean"] == pytest.approx(-50, abs=3)


def test_the_games_that_only_one_won_are_the_most_notable_and_then_the_widest_gaps():
    first = played(lost=[17])
    first.steps[30] += 500
    assert compare(first, played(pace=1))["pairs"][0]["notable_games"][:2] == [17, 30]


def test_among_twelve_one_that_loses_games_is_not_ranked_first_for_its_speed():
    sure = [played(100, pace=50 + 10 * number) for number in range(11)]
    found = compare(played(100, lost=range(8)), *sure)
    verdict = found["pairs"][0]["verdict"]
    assert (verdict["key"], verdict["better"]) == ("only_fewer_steps", None)
    assert "fewer steps than B. It won 92 of 100 games, against 100." in verdict["text"]
    assert [place["policy"] for place in found["leaderboard"]] == [*range(1, 12), 0]
    assert [place["rank"] for place in found["leaderboard"]] == [*range(1, 12), 11]
    assert found["verdict"]["better"] is None


def test_the_best_of_all_heads_the_table_though_it_won_a_game_fewer():
    found = compare(played(400, pace=50), played(400, lost=[0]), played(400, pace=90))
    assert [(place["policy"], place["rank"]) for place in found["leaderboard"]] == [(1, 1), (0, 2), (2, 3)]


def test_the_intervals_of_two_games_stay_within_what_is_possible():
    (pair,) = compare(played(2, lost=[0], dies_at=3), played(2, lost=[1], dies_at=3))["pairs"]
    assert pair["coverage"]["interval"] == [-1, 1]
    slow = played(2)
    slow.steps[0] = 1000
    assert compare(slow, played(2))["pairs"][0]["steps_to_win"]["interval"] == [34 - 2048, 2048 - 34]
