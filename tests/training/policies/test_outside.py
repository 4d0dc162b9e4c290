"""Agents from elsewhere: each form plays, and one that misbehaves loses only its own games."""

import csv
import io
import pickle
import textwrap

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import A2C, DQN, PPO

import training
from rollouts.observations import observe
from rollouts.recording import read_rollout, steps_window
from stages.errors import SnakeLabError
from tests.support.commands import findings, run, succeed
from training.sb3 import SnakeVecEnv

STATE = {"size": 6, "snake": [[5, 2], [4, 2]], "food": [0, 0], "dir": "R"}


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write(tmp_path):
    def write(name, code):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(textwrap.dedent(code), encoding="utf-8-sig", newline="\r\n")
        return name

    return write


def positions(count=40):
    games = gymnasium.make_vec("rollouts.game:SnakeLab/Snake-v0", count, size=6)
    games.reset(seed=0)
    return [games.boards.state(index) for index in range(count)]


MISDEEDS = {
    "1 / 0": ("raised", "ZeroDivisionError: division by zero (bot.py, line 6)"),
    "sys.exit()": ("raised", "SystemExit"),
    "os._exit(3)": ("raised", "process ended"),
    "return ['up'] * len(states)": ("bad_move", "['up'"),
    "print('hello')": ("printed", "hello"),
    "while True: pass": ("too_slow", "over 0.3 s"),
}


@pytest.mark.parametrize("misdeed", MISDEEDS)
def test_a_bot_forfeits_only_the_games_in_which_it_misbehaves(write, misdeed, tmp_path):
    code = (
        "import os, sys\n\ndef act(states):\n  for it in states:\n    if it['t'] == 0 and it['dir'] == 'U':\n"
    )
    write("bot.py", f"{code}      {misdeed}\n  return ['S'] * len(states)\n")
    score = succeed("evaluate bot.py:act --size 6 --games 6 --move-seconds 0.3 --record kept --json").document
    games = [read_rollout(path) for path in sorted((tmp_path / "kept").iterdir())]
    cause, quoted = MISDEEDS[misdeed]
    endings = {(it["trace"]["start"]["dir"] == "U", it["summary"]["end_reason"]) for it in games}
    assert endings == {(True, cause), (False, "wall")}
    assert quoted in score["faults"][cause]
    for game in games:
        steps = steps_window(game, 0, 99)
        assert sum(step["reward"] for step in steps) == pytest.approx(game["summary"]["reward_total"])
        assert steps[-1]["snake_next"] == steps[-1]["snake"]
    assert "already holds games" in run("evaluate bot:greedy --record kept").refusal


def test_a_bot_that_ignores_its_alarm_is_killed_and_one_that_is_only_slow_over_many_games_is_not(write):
    write(
        "deaf.py",
        "import signal, time\ndef act(s):\n signal.signal(signal.SIGALRM, signal.SIG_IGN); time.sleep(999)",
    )
    assert training.evaluate("deaf.py", games=1, move_seconds=0.1)["end_reasons"] == {"too_slow": 1}
    write("many.py", "import time\ndef act(s):\n time.sleep(999 * (len(s) > 2)); return ['S'] * len(s)")
    assert training.evaluate("many.py", 4, games=8, move_seconds=0.5)["end_reasons"] == {"wall": 8}


def test_a_contest_goes_on_past_broken_bots_and_ranks_with_ties(write, tmp_path):
    bots = [write("=cmd.py", "def act(:"), write("one.py", "act = lambda states: ['S']")]
    line = "compare bot:greedy teacher:tree teacher:tree --size 4 --games 30 --csv ranks.csv"
    assert "SyntaxError" in succeed(line, *bots).out
    rows = list(csv.DictReader(io.StringIO((tmp_path / "ranks.csv").read_text())))
    assert [(row["rank"], row["policy"], row["forfeits"]) for row in rows] == [
        *[("1", "teacher:tree", "0")] * 2,
        ("3", "bot:greedy", "0"),
        ("4", "'=cmd.py", "30"),
        ("4", "one.py", "30"),
    ]
    assert len(training.compare(["bot:random"] * 64, 4, games=2)["leaderboard"]) == 64
    assert "2 to 64" in run("compare" + " bot:random" * 65).refusal


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent.py:act", "no file absent.py"),
        ("bot.py:move", "no 'move'"),
        ("bot.py:NUMBER", "a bot is a function"),
        ("no.such:Bot", "no module no.such"),
        ("bot:act", "bot.py:act"),
        ("junk.onnx", "ONNX"),
        ("junk.zip", "Stable-Baselines3"),
    ],
)
def test_what_cannot_be_loaded_is_named(write, name, cause):
    for file in ("bot.py", "junk.onnx", "junk.zip"):
        write(file, "NUMBER = 1")
    assert cause in run("evaluate", name).refusal
    assert cause in run("pin add", name, "mine").refusal


@pytest.mark.parametrize("name", ["team.bots:Bot", "my bot.py:Bot"])
def test_a_pin_keeps_a_bot_with_the_modules_that_it_imports(write, name, tmp_path, data_dir):
    code = "print('hi')\nclass Bot:\n def act(self, s):\n  from turns import TURN\n  return [TURN] * len(s)"
    written = [write("team/bots.py", code), write("my bot.py", code), write("turns.py", "TURN = 'L'")]
    assert succeed("pin add --json", name, "mine").document["form"] == "python"
    for file in written:
        (tmp_path / file).unlink()
    assert pickle.loads(pickle.dumps(training.load_policy("mine"))).act([STATE]) == ["L"]
    assert "only plays" in run("train --stage 4 --inherit mine").refusal
    next(data_dir.glob("pins/*/*.pyz")).write_bytes(b"PK")
    assert "has changed" in run("evaluate mine").refusal
    assert len(findings("doctor", "problem")) == 1


def test_a_bot_whose_copy_would_not_work_is_not_pinned(write):
    write("moves.txt", "L")
    write("bot.py", "import pathlib\npathlib.Path(__file__).with_name('moves.txt').read_bytes()\nact = len")
    assert "full paths" in run("pin add bot.py mine").refusal


def test_a_rollout_file_never_makes_code_run(write, tmp_path):
    write("bot.py", "open('ran', 'w')\nact = lambda states: ['S'] * len(states)")
    succeed("pin add bot.py mine")
    for number, name in enumerate(("bot.py:act", "mine")):
        succeed(f"evaluate {name} --games 1 --record {number}")
        (tmp_path / "ran").unlink()
        assert "Give --policy" in run(f"explain {number}/rollout_000000000-1.json").refusal
        assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("algorithm", "view"), [(PPO, "grid"), (A2C, "ahead"), (DQN, "grid"), (MaskablePPO, "ahead")]
)
def test_a_stable_baselines_model_plays_as_it_predicts(algorithm, view):
    options = {"buffer_size": 64} if algorithm is DQN else {"n_steps": 32}
    model = algorithm("MlpPolicy", SnakeVecEnv(2, size=6, view=view), seed=0, **options).learn(16)
    model.save("model")
    policy, states = pickle.loads(pickle.dumps(training.load_policy("model.zip"))), positions()
    if is_masked := algorithm is MaskablePPO:
        assert policy.probabilities([STATE])[0, 1] == 0
        assert "is assisted" in succeed("evaluate model.zip --games 2").out
    else:
        expected = model.predict(observe(states, view), deterministic=True)[0]
        assert policy.act(states) == ["LSR"[move] for move in expected]
    score = training.evaluate(model, 6, games=5)
    assert score | {"policy": "model.zip"} == succeed("evaluate model.zip --size 6 --games 5 --json").document
    assert score.get("assisted", False) == is_masked
    assert (view == "grid") == (
        "made for 6×6" in (run("evaluate model.zip --size 8 --games 1").refusal or "")
    )


def test_a_model_of_another_environment_is_refused():
    PPO("MlpPolicy", "Acrobot-v1").save("other")
    assert "shape (6,)" in run("evaluate other.zip").refusal


class Foreign(torch.nn.Linear):
    def forward(self, observations):
        logits = super().forward(observations.flatten(1))
        outputs = {"logits": logits, "shares": logits.softmax(1), "action": (logits.sum(1), logits.argmax(1))}
        return outputs.get(self.gives, logits * torch.nan)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("gives", "batch"), [("logits", 1), ("shares", 3), ("action", 1), ("nan", 1)])
def test_anyones_onnx_model_plays(gives, batch):
    torch.manual_seed(0)
    model, states = Foreign(11 * 36, 3), positions()
    model.gives = gives
    torch.onnx.export(model, torch.zeros(batch, 11, 6, 6), "model.onnx", dynamo=False)
    succeed("pin add model.onnx mine")
    if gives == "nan":
        assert training.evaluate("mine", games=2)["end_reasons"] == {"bad_move": 2}
        return
    policy, model.gives = pickle.loads(pickle.dumps(training.load_policy("mine"))), "shares"
    expected = model(torch.from_numpy(observe(states, "grid"))).detach().numpy()
    assert (policy.size, policy.act(states)) == (6, ["LSR"[move] for move in expected.argmax(1)])
    one_hot = np.eye(3)[expected.argmax(1)]
    assert policy.probabilities(states) == pytest.approx(one_hot if gives == "action" else expected, abs=1e-5)


def test_python_scores_as_the_commands_do():
    greedy = training.load_policy("bot:greedy")
    by_command = succeed("compare bot:greedy bot:random --size 6 --games 20 --seed 3 --json").document
    assert training.compare({"bot:greedy": greedy.act, "bot:random": "bot:random"}, 6, 20, 3) == by_command
    assert training.load_policy("pretrained:10").probabilities([STATE]).sum() == pytest.approx(1)
    with pytest.raises(SnakeLabError, match="A policy is"):
        training.evaluate(3)
