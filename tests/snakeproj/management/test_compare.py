import csv

import pytest
from scipy import stats

from tests.support.commands import run, succeed
from tests.system.mock_folder import fill_with_mock_data

GAMES = "--size 6 --games 30 --seed 4"


def test_each_score_is_what_evaluate_gives_on_the_same_seeds(data_dir):
    fill_with_mock_data(data_dir)
    result = succeed(f"compare 10/bc/best teacher:tree {GAMES} --json").document
    for score in result["scores"]:
        assert succeed(f"evaluate {score['policy']} {GAMES} --json").document == score | {"seed": 4}
        wilson = stats.binomtest(score["wins"], 30).proportion_ci(method="wilson")
        assert score["win_rate_interval"] == pytest.approx(tuple(wilson))
    assert (result["verdict"]["key"], result["verdict"]["better"]) == ("more_wins", 1)


@pytest.mark.parametrize("policy", ["teacher:tree", "pretrained:10"])
def test_a_policy_compared_with_itself_shows_no_difference(policy):
    result = succeed(f"compare {policy} {policy} {GAMES} --json").document
    (pair,) = result["pairs"]
    assert (result["verdict"]["key"], pair["alike"], pair["win_rate"]["mean"]) == ("no_difference", 30, 0)
    assert pair["win_rate"]["interval"][0] < 0 < pair["win_rate"]["interval"][1]
    assert pair["coverage"] == {"mean": 0, "interval": [0, 0]}


def test_the_table_names_its_confidence_and_ends_with_the_verdicts():
    shown = succeed("compare teacher:cycle teacher:tree teacher:cycle --size 8 --games 30").out
    assert "Difference (98.33% interval)" in shown
    assert "teacher:tree is better than each of the others." in shown
    assert "No difference between teacher:cycle and teacher:cycle" in shown
    assert "Too few games to tell" in succeed("compare teacher:cycle teacher:tree --games 1").out


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("teacher:tree", "2 to 64 policies"),
        ("teacher:tree champion", "no policy named 'champion'"),
        ("teacher:tree absent.pt", "absent.pt"),
        ("10/bc/best 20/bc/best", "10×10 and 20×20"),
        ("teacher:tree teacher:tree --games 0", "--games"),
        ("teacher:tree teacher:tree --size 3", "size 3"),
    ],
)
def test_a_bad_comparison_is_refused_by_name(data_dir, line, named):
    fill_with_mock_data(data_dir)
    assert named in run(f"compare {line}").refusal


def test_an_entrant_that_cannot_play_has_the_reason_in_its_row_and_the_rest_play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for owner, code in {"alice": "act = lambda states: ['S'] * len(states)", "bob": "move = 1"}.items():
        (tmp_path / owner).mkdir()
        (tmp_path / owner / "bot.py").write_text(code)
    (tmp_path / "junk.onnx").write_text("junk")
    line = "compare alice/bot.py bob/bot.py junk.onnx --size 4 --games 3"
    alice, bob, junk = succeed(f"{line} --json --csv ranks.csv").document["scores"]
    assert (alice["end_reasons"], bob["end_reasons"]) == ({"wall": 3}, {"raised": 3})
    assert ("'act'" in bob["faults"]["raised"], "ONNX" in junk["faults"]["raised"]) == (True, True)
    rows = csv.DictReader((tmp_path / "ranks.csv").read_text().splitlines())
    assert {row["policy"]: row["fault"] for row in rows}["bob/bot.py"] == bob["faults"]["raised"]
    row = next(row for row in succeed(line).out.splitlines() if "bob/bot.py" in row)
    assert "0.0%" in row and "Cannot load" in row
    assert "ONNX" in run("compare junk.onnx junk.onnx").refusal
