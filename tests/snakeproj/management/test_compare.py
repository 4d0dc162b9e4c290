import csv
import io
import shutil

import pytest
from django.core.management import call_command
from scipy import stats

import training
from snakeproj.management.contest_page import ContestPage
from tests.support.commands import run, succeed
from tests.system.mock_folder import fill_with_mock_data
from training.evaluation.contest import Contest
from training.evaluation.entrants import enter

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
    for owner, code in {"alice": "act = lambda states: ['S'] * len(states)", "bob": "play = 1"}.items():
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


STRAIGHT = "act = lambda states: ['S'] * len(states)"


def write_all(folder, contents):
    for name, text in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def leaderboard(path):
    return {row["policy"]: row for row in csv.DictReader(path.read_text().splitlines())}


def test_a_folder_enters_what_may_be_somebodys_work_under_a_name_of_its_own(tmp_path):
    entered = {"ann.py": f"import grid, bo, lib.paths\n{STRAIGHT}", "bo.py": "def move(state): ..."}
    entered |= dict.fromkeys(["Bo.onnx", "cy/notes.txt", "di.v2/bot.py", "ed.docx", "idle.py", "李雷.py"], "")
    left = dict.fromkeys(["README", "data/table.npy", "lib/paths.py", "ranks.csv"], "")
    left["grid.py"] = "def move(cell, direction): ..."
    hidden = dict.fromkeys([".DS_Store", "._ann.py", "__MACOSX/ann.py", "__pycache__/x.pyc", "ann.py~"], "")
    entrants, left_out = enter([write_all(tmp_path / "class", entered | left | hidden)], None)
    names = ["ann", "Bo.onnx", "bo.py", "cy", "di.v2", "ed", "idle", "李雷"]
    assert [entrant.name for entrant in entrants] == names
    assert [path.name for path in left_out] == ["data", "grid.py", "lib", "ranks.csv", "README"]
    write_all(tmp_path / "empty", {"README.md": ""})
    assert "holds no entrant" in run("compare", tmp_path / "empty").refusal


@pytest.mark.slow
def test_a_class_is_ranked_past_those_that_cannot_load(tmp_path):
    bots = {"=1+1.py": STRAIGHT, "[red]x.py": "def act(:", "ed.docx": ""}
    bots["slow/bot.py"] = "import time\ndef move(state):\n    time.sleep(0.02)\n    return 'S'"
    folder, table = write_all(tmp_path / "class", bots), tmp_path / "ranks.csv"
    shown = succeed(f"compare {folder} teacher:tree --size 4 --games 4 --start-length 3 --csv {table}")
    rows = leaderboard(table)
    assert rows["teacher:tree"]["rank"] == "1"
    assert [rows[name]["wall"] for name in ("'=1+1", "slow", "ed")] == ["4", "4", "0"]
    assert "not a bot" in rows["ed"]["fault"]
    assert (rows["ed"]["seconds_per_move"], rows["slow"]["starts"]) == ("", "a snake of length 3")
    assert float(rows["slow"]["seconds_per_move"]) >= 0.02
    lines = {line.split()[1]: line for line in shown.out.splitlines() if "%" in line}
    assert "SyntaxError" in lines["[red]x"]
    assert " ms " in lines["slow"] and "wall 4" in lines["slow"]
    assert "5/5 " in shown.err


def test_one_that_hangs_as_it_is_imported_is_a_row_too(tmp_path, monkeypatch):
    monkeypatch.setattr("training.policies.outside.seats.LOAD_SECONDS", 0.3)
    folder = write_all(tmp_path / "class", {"hangs.py": "import time; time.sleep(600)"})
    hangs, teacher = training.compare([folder, "teacher:tree"], 4, 3)["scores"]
    assert ("s to load" in hangs["faults"]["raised"], teacher["wins"]) == (True, 3)


def test_an_interrupt_keeps_those_that_have_played(tmp_path, monkeypatch):
    play, played = Contest.play, []

    def play_until_the_third(*arguments):
        if len(played) == 2:
            raise KeyboardInterrupt
        played.append(play(*arguments))
        return played[-1]

    monkeypatch.setattr(Contest, "play", play_until_the_third)
    with pytest.raises(KeyboardInterrupt):
        run(f"compare bot:random teacher:tree bot:greedy --size 4 --games 9 --csv {tmp_path / 'ranks.csv'}")
    rows = [(name, row["rank"], row["games"]) for name, row in leaderboard(tmp_path / "ranks.csv").items()]
    assert rows == [("teacher:tree", "1", "9"), ("bot:random", "2", "9"), ("bot:greedy", "", "0")]


def test_an_interrupt_while_the_page_is_made_keeps_the_result(tmp_path, monkeypatch):
    def interrupted(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(ContestPage, "html", interrupted)
    monkeypatch.chdir(tmp_path)
    shown = io.StringIO()
    with pytest.raises(KeyboardInterrupt):
        line = "compare bot:random bot:greedy --size 4 --games 2 --csv ranks.csv --html page.html"
        call_command(*line.split(), stdout=shown)
    assert "2 games each" in shown.getvalue()
    assert set(leaderboard(tmp_path / "ranks.csv")) == {"bot:random", "bot:greedy"}


@pytest.mark.slow
def test_a_zipped_bot_is_told_to_be_unzipped_and_then_plays_from_its_inner_folder(tmp_path):
    work = write_all(tmp_path / "work", {"ann/bot.py": STRAIGHT, "__MACOSX/._ann": "", ".DS_Store": ""})
    shutil.unpack_archive(shutil.make_archive(tmp_path / "class/zipped", "zip", work), tmp_path / "class/ann")
    ann, zipped = training.compare(tmp_path / "class", 4, 2)["scores"]
    assert ann["end_reasons"] == {"wall": 2}
    assert "unzip it" in zipped["faults"]["raised"]


@pytest.mark.slow
def test_batched_bots_play_side_by_side(tmp_path, monkeypatch):
    monkeypatch.setattr("training.evaluation.tournament.seat_count", lambda: 2)
    waits = """import pathlib, time
def act(states):
    pathlib.Path(__file__ + ".moving").touch()
    while len(list(pathlib.Path(__file__).parent.glob("*.moving"))) < 2:
        time.sleep(0.01)
    return ["S"] * len(states)"""
    folder = write_all(tmp_path / "class", {"ann.py": waits, "bo.py": waits})
    result = training.compare(folder, games=2, move_seconds=20)
    assert (result["policies"], result["size"]) == (["ann", "bo"], 10)
    assert [score["end_reasons"] for score in result["scores"]] == [{"wall": 2}] * 2
