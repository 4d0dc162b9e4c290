import json

import numpy as np
import pytest

import training
from rollouts import recording, referee
from rollouts.game.playing import Outcomes
from rollouts.game.terms import WIN, Rules
from rollouts.placing import first_board, start_boards
from rollouts.starts import starts_of
from rollouts.states import read_state
from stages.errors import BadParameter
from tests.support.commands import run, succeed
from training.evaluation.scoring import report

BENT = {"size": 6, "snake": [[2, 2], [2, 1], [1, 1]], "dir": "D", "food": [5, 5], "t": 70}
BARE = {"size": 6, "snake": [[3, 0], [2, 0], [1, 0], [0, 0]]}
LINES = f"{json.dumps(BENT)}\n{json.dumps(BARE)}\n"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "starts.json"


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode(),
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.replace("5", "5.0").encode("utf-16"),
        json.dumps([BENT, BARE], indent=2).encode(),
    ],
)
def test_each_way_to_save_the_positions_gives_the_same_starts(file, content):
    file.write_bytes(content)
    found, listed = starts_of(file, None), starts_of([BENT, BARE], None)
    assert (found.positions, found.label.digest) == (listed.positions, listed.label.digest)
    assert str(found.label) == "2 positions in starts.json"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (LINES + "\n" + json.dumps(BARE | {"food": [0, 0]}), r"line 4 \(position 3\).*on the snake"),
        (json.dumps([BARE, BENT | {"dir": "U"}], indent=1), r"line 23 \(position 2\).*faces 'D'"),
        (LINES + json.dumps(BARE | {"size": 8}), "line 3.*size is 8, and the first's 6"),
        ('{"size": 6\n' + LINES, "line 1: not JSON"),
        (f"[\n{LINES}]", "line 3: not JSON"),
        ("[" * 100_000, "too deeply nested"),
        ("[]", "no position"),
        (LINES * 5001, "line 10001.*up to 10,000"),
        (" " * 10_000_001, "up to 10 MB"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_by_its_line(file, text, named):
    file.write_text(text)
    with pytest.raises(BadParameter, match=named):
        starts_of(file, None)


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--starts {} --size 8", "on 6×6, so the size cannot be 8"),
        ("--starts {} --start-length 3", "not allowed with"),
        ("--starts {}.absent", "No such file"),
        ("--start-length 16 --size 4", "at most 15"),
    ],
)
def test_starts_that_do_not_fit_the_command_are_refused(file, flags, named):
    file.write_text(LINES)
    assert named in run(f"evaluate bot:greedy {flags.format(file)}").refusal


@pytest.mark.parametrize(("size", "length"), [(4, 3), (6, 3), (6, 6), (6, 35), (5, 24)])
def test_a_length_gives_many_possible_snakes_that_have_a_move(size, length):
    boards = start_boards(starts_of(None, length), Rules(size, 2048), range(200))
    states = [read_state(boards.state(game)) for game in range(200)]
    assert {len(state.snake) for state in states} == {length}
    assert len({tuple(state.snake) for state in states}) >= 16
    assert {state.direction for state in states} == {0, 1, 2, 3}
    boards.step(np.ones(200) if length < size else boards.action_masks().argmax(axis=1))
    assert not (boards.finished & (boards.games["length"] < size**2)).any()


def test_the_games_take_the_positions_in_turn_and_can_be_played_again(file, tmp_path):
    file.write_text(LINES)
    line = f"evaluate bot:greedy --games 8 --starts {file} --record {tmp_path / 'games'} --json"
    score = succeed(line).document
    assert score == training.evaluate("bot:greedy", games=8, starts=file)
    assert (score["size"], score["starts"]["file"]) == (6, "starts.json")
    games = [recording.read_rollout(path) for path in sorted((tmp_path / "games").iterdir())]
    assert [game["trace"]["start"]["snake"] for game in games] == [BENT["snake"], BARE["snake"]] * 4
    foods = [[tuple(food) for food in game["trace"]["foods"]] for game in games]
    assert {own[0] for own in foods[::2]} == {(5, 5)}
    assert len({own[1] for own in foods[::2]}) > 1 < len({own[0] for own in foods[1::2]})
    for game in games:
        played = referee.replay(game, "game")
        boards = first_board(game, played.rules)
        for action in played.actions:
            boards.step([action])
        assert (boards.finished[0], boards.games["length"][0]) == (True, game["summary"]["length_max"])


def test_from_a_long_start_the_interval_reaches_below_the_usual_fewest_steps():
    won = Outcomes(4, np.array([20, 40]), np.full(2, 16), np.full(2, WIN), np.zeros(2), [])
    assert report(won).steps_to_win_interval[0] == 14
    assert report(won, starts_of(None, 13)).steps_to_win_interval[0] == 3


def test_a_result_names_its_length_unless_that_is_the_usual_one():
    assert training.evaluate("bot:greedy", 4, 5, start_length=3)["starts"] == {"length": 3}
    assert training.evaluate("bot:greedy", 4, 5, start_length=2) == training.evaluate("bot:greedy", 4, 5)


def test_the_terminal_names_the_starts_and_says_what_they_leave_out(file):
    file.write_text(LINES)
    shown = succeed(f"compare bot:greedy bot:random --games 1 --starts {file}").out
    assert "6×6, from 2 positions in starts.json" in shown
    assert "Only the first 1 of the 2 starts" in shown
