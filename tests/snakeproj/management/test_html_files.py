"""`--html`: what goes into the file. tests/browser/test_html_files.py opens it."""

import base64
import json
import subprocess

import numpy as np
import pytest

from rollouts.export import standalone
from rollouts.game.terms import auto_step_cap
from rollouts.recording import steps_window
from snakeproj.management.commands import experiment
from tests.support.commands import run, succeed
from tests.support.html_files import AWKWARD, contents_of, unpacked
from training import pretrained
from training.evaluation.tournament import Tournament
from training.runs.experiments.planning import Planner
from training.runs.experiments.repeating import flags_of


def shipped(size):
    return json.loads(pretrained.find(f"pretrained:{size}").game.read_text())


def only_game(contents):
    (game,) = contents["games"].values()
    return game


def test_a_whole_30_by_30_game_is_under_a_megabyte_with_its_probabilities_and_the_licenses(tmp_path):
    written = succeed("export pretrained:30 --json --html", tmp_path / "game.html").document
    contents = contents_of(tmp_path / "game.html")
    assert written["bytes"] < 10**6
    assert only_game(contents)["trace"] == shipped(30)["trace"]
    assert all(name in contents["licenses"] for name in ("## react-dom", "SIL OPEN FONT LICENSE"))


@pytest.mark.parametrize(("steps", "keeps_them"), [(100_000, True), (auto_step_cap(30), False)])
def test_so_is_the_longest_with_moves_and_probabilities_that_follow_no_pattern(steps, keeps_them):
    game, random = shipped(30), np.random.default_rng(0)
    shares = np.rint(255 * random.dirichlet([1, 1, 1], steps)).astype(np.uint8)
    game["trace"]["actions"] = "".join(random.choice(list("LSR"), steps))
    game["trace"]["probabilities"] = base64.b64encode(shares.tobytes()).decode()
    html = standalone.game_page("long", game)
    trace = only_game(unpacked(html.decode()))["trace"]
    assert len(html) < 10**6
    assert (trace["actions"], "probabilities" in trace) == (game["trace"]["actions"], keeps_them)


def test_a_long_game_with_only_steps_goes_as_a_trace(monkeypatch):
    game = shipped(10)
    bare = game | {"steps": steps_window(game, 0, game["summary"]["steps"]), "trace": None}
    assert len(standalone.short_form(bare)["steps"]) == game["summary"]["steps"]
    monkeypatch.setattr(standalone, "FULL_STEPS_LIMIT", 100)
    assert standalone.short_form(bare)["trace"]["actions"] == game["trace"]["actions"]


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "alice liddell"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    return folder


def test_a_games_file_gives_away_no_folder_and_no_field_that_the_player_does_not_read(home):
    game = shipped(10)
    game["meta"] |= {"policy": f"{home}/bots/{AWKWARD}.py", "environment": {"TOKEN": "alice's"}}
    (home / "game.json").write_text(json.dumps(game))
    succeed("export", home / "game.json", "--html", home / "game.html")
    contents = contents_of(home / "game.html")
    assert contents["games"]["game.json"]["meta"]["policy"] == f"~/bots/{AWKWARD}.py"
    assert "alice" not in json.dumps(contents)


def test_nor_a_working_folder_outside_the_home(home, tmp_path, monkeypatch):
    desktop = tmp_path / "c/Users/alice"
    desktop.mkdir(parents=True)
    monkeypatch.chdir(desktop)
    html = standalone.page("comparison", "contest", replies={"fault": f"No file '{desktop}/ann/moves.txt'"})
    assert unpacked(html.decode())["replies"] == {"fault": "No file './ann/moves.txt'"}


def as_a_shell_reads(command):
    arguments = command.removeprefix("uv run manage.py ")
    printed = subprocess.run(["sh", "-c", rf"printf '%s\0' {arguments}"], capture_output=True, check=True)
    return printed.stdout.decode().split("\0")[:-1]


def test_the_command_reaches_a_shell_unchanged_and_names_no_home(home):
    arguments = [AWKWARD, "", "$(id) `id` *", f"{home}/a b.py", f"cmd:node {home}/x.js {home}"]
    command = standalone.repeat_command("compare", arguments, [])
    assert as_a_shell_reads(command) == ["compare", *arguments]
    assert "alice" not in command


def test_only_a_page_is_replaced(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "is no HTML page" in run("export pretrained:10 --html", tmp_path / "notes.txt").refusal
    for _ in range(2):
        succeed("export pretrained:10 --html", tmp_path / "page")


@pytest.mark.slow
def test_a_contests_command_repeats_it_from_the_starts_that_the_file_holds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    starts = tmp_path / "my starts.json"
    starts.write_text(json.dumps([{"size": 5, "snake": [[2, 2], [1, 2], [0, 2]], "dir": "R"}]))
    line = "compare bot:greedy teacher:tree --games 5 --seed 9 --json --html contest.html --starts"
    printed = succeed(line, starts.name).document
    contents = contents_of(tmp_path / "contest.html")
    name, text = contents["downloads"]["/api/comparisons/contest/starts.jsonl"]
    starts.unlink()
    (tmp_path / name).write_text(text)
    assert succeed("", *as_a_shell_reads(contents["command"]), "--json").document == printed


@pytest.mark.slow
def test_an_interrupted_contests_page_gives_each_finisher_its_own_games(tmp_path, monkeypatch):
    play = Tournament.play

    def interrupted(tournament, *arguments):
        play(tournament, *arguments)
        del tournament.played[0]
        raise KeyboardInterrupt

    monkeypatch.setattr(Tournament, "play", interrupted)
    with pytest.raises(KeyboardInterrupt):
        run("compare bot:random teacher:tree bot:greedy --size 4 --games 3 --html", tmp_path / "part.html")
    replies, route = contents_of(tmp_path / "part.html")["replies"], "/api/comparisons/contest"
    players = [replies[f"{route}/games/0/{index}?limit=0"]["rollout"]["meta"]["policy"] for index in (0, 1)]
    assert players == replies[route]["policies"] == ["teacher:tree", "bot:greedy"]
    assert replies[route]["result"]["not_played"] == ["bot:random"]


GRID = (
    *("run", "--stage=4,5", "--rounds=1", "--games=2", "--seeds=3..4", "--set=bc.lr=0.01"),
    *("--vary=ppo.lr=1e-5,0.003", "--vary=recipe=fast,vision", "--", f"-{AWKWARD.replace(chr(0x2028), '')}"),
)
SEARCH = (
    *("search", "lr", "--stage=4", "--phase=bc", "--recipe=fast", "--seed=7", "--trials=2"),
    *("--confirm-seeds=4", "--over=bc.lr=1e-5..1e-2:log"),
)


def planned(arguments):
    options = experiment.Command().create_parser("manage.py", "experiment").parse_args(arguments)
    return Planner.of(experiment._request(vars(options))).experiment


@pytest.mark.parametrize("typed", [GRID, SEARCH], ids=["grid", "search"])
def test_an_experiments_command_plans_the_same_trials_where_no_variable_is_set(typed, settings):
    settings.SNAKE_OVERRIDES = {"bc.lr": 0.5, "ppo.gamma": 0.9, "snake.device": "cpu"}
    original = planned(typed)
    settings.SNAKE_OVERRIDES = {}
    again = planned(
        as_a_shell_reads(standalone.repeat_command(typed[0], [original.name], flags_of(original)))
    )
    for part in ("name", "seeds", "vary", "search", "variants", "trials"):
        assert getattr(again, part) == getattr(original, part)
    own = {} if original.search else {"bc.lr": 0.01}
    assert again.design == original.design.replace(settings={"ppo.gamma": 0.9, "snake.device": "cpu"} | own)
