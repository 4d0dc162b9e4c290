"""Agents from elsewhere: each form plays, and one that misbehaves loses only its own games."""

import csv
import io
import pickle
import random
import signal
import subprocess
import sys
import textwrap
import zipfile
from contextlib import suppress

import gymnasium
import numpy as np
import psutil
import pytest
import torch

import training
from rollouts.observations import observe
from rollouts.recording import read_rollout, steps_window
from stages.errors import SnakeLabError
from tests.support.commands import findings, run, succeed
from tests.system.serving import ROOT, wait_for

pytestmark = pytest.mark.slow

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
    "os._exit(3)": ("raised", "process ended with status 3"),
    "return ['U'] * len(states)": ("bad_move", "['U'"),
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
    bots += [write("bob/bot.py", "play = len"), write("junk.zip", "")]
    line = "compare bot:greedy teacher:tree teacher:tree --size 4 --games 30 --csv ranks.csv"
    said = succeed(line, *bots).out
    assert all(
        cause in said for cause in ("(=cmd.py, line 1)", "bob/bot.py. It has no 'act'", "load junk.zip")
    )
    rows = list(csv.DictReader(io.StringIO((tmp_path / "ranks.csv").read_text())))
    assert [(row["rank"], row["policy"], row["forfeits"]) for row in rows] == [
        *[("1", "teacher:tree", "0")] * 2,
        ("3", "bot:greedy", "0"),
        ("4", "'=cmd.py", "30"),
        *[("4", name, "30") for name in bots[1:]],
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


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("\ndef act(:", "SyntaxError: invalid syntax (bot.py, line 2)"),
        ("import json\njson.loads('')", "(char 0) (bot.py, line 2)"),
        ("import sys\nsys.exit(0)", "SystemExit: 0 (bot.py, line 2)"),
        ("import os\nos._exit(0)", " 0"),
        ("raise GeneratorExit('\\x1b[2J')", "GeneratorExit: \\x1b[2J (bot.py, line 1)"),
    ],
)
def test_however_a_bot_or_a_plugin_ends_as_it_loads_it_is_named(write, code, cause, monkeypatch):
    write("bot.py", code)
    as_a_bot = run("evaluate bot.py").refusal
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("SNAKE_PLUGINS", "bot.py")
    as_a_plugin = run("pin list").refusal
    assert as_a_bot.startswith("Error: Cannot load bot.py") and cause in as_a_bot
    assert as_a_plugin.startswith("Error: The plug-in bot.py") and cause in as_a_plugin


def test_a_bot_that_draws_random_numbers_has_one_score_for_a_seed(write):
    code = """
        import random, numpy as np
        own, modern, bias = random.Random(), np.random.default_rng(), np.random.randint(3)
        def draw():
            return bias + random.randrange(3) + own.randrange(3) + np.random.randint(3) + modern.integers(3)
        act = lambda states: [list({"L", "S", "R"})[draw() % 3] for state in states]
    """
    write("bot.py", code)

    def act(states):
        return ["LSR"[(random.randrange(3) + np.random.randint(3)) % 3] for state in states]

    for bot in ("bot.py", act):
        random.random(), np.random.random()
        before = random.getstate(), np.random.get_state()[2]
        first = training.evaluate(bot, 4, 300)
        assert (random.getstate(), np.random.get_state()[2]) == before
        random.random(), np.random.random()
        assert training.evaluate(bot, 4, 300) == first and not first.get("faults")


def test_what_a_bot_prints_changes_neither_its_score_nor_the_result(write, data_dir):
    noise = "print('\\x1b[2Jhi'); os.write(1, b'\\xff' + 400_000 * b'.')"
    write("bot.py", f"import os\ndef act(states):\n {noise}\n return ['S'] * len(states)")
    result = succeed("evaluate bot.py --size 6 --games 3 --json")
    assert result.document["end_reasons"] == {"wall": 3}
    log = (data_dir / "logs/bot.py.log").read_text()
    assert log.startswith("\\x1b[2Jhi\n\\xff...") and "logs/bot.py.log" in result.err
    assert log.endswith("(The log is full.)\n") and len(log) < 1_001_000


@pytest.mark.parametrize(("form", "is_killed"), [("act", False), ("move", False), ("move", True)])
def test_what_a_bot_starts_ends_with_it(write, form, is_killed, tmp_path):
    code = f"""
        import os, subprocess, time
        def {form}(states):
            os.mkdir(f"{{subprocess.Popen(['sleep', '999'], start_new_session={not is_killed}).pid}}.pid")
            time.sleep({999 * is_killed})
    """
    line = [sys.executable, ROOT / "manage.py", "evaluate", write("bot.py", code), "--games", "3"]
    if is_killed:
        with subprocess.Popen([*line, "--move-seconds", "999"]) as command:
            wait_for(lambda: list(tmp_path.glob("*.pid")), "the bot")
            command.send_signal(signal.SIGKILL)
    else:
        succeed(" ".join(line[2:]))
    pids = [int(path.stem) for path in tmp_path.glob("*.pid")]
    assert pids
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            wait_for(lambda pid=pid: psutil.Process(pid).status() == psutil.STATUS_ZOMBIE, "its end")


def test_a_bot_sees_its_own_modules_and_a_pin_its_own_copies(write, tmp_path, monkeypatch):
    write("helper.py", "TURN = 'L'")
    write("late/training.py", "TURN = 'L'")
    write("late/turns.py", "from . import more\nTURN = more.TURN")
    write("late/more.py", "TURN = 'L'")
    code = """
        import helper, rollouts.states
        def act(states):
            if states[0]["size"] == 6:
                from late.turns import TURN
                return [TURN] * len(states)
            return [helper.TURN] * len(states)
    """
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.syspath_prepend(tmp_path)  # as `manage.py` has the folder that holds it
    succeed("pin add", write("bot.py", code), "mine")
    for name in ("helper.py", "late/more.py"):
        write(name, "TURN = 'R'  # edited")
    states = [STATE, STATE | {"size": 7}]
    assert [training.load_policy(name).act(states) for name in ("mine", "bot.py")] == [["L", "L"], ["R", "R"]]
    named_as_ours = write("late/bot.py", "from training import TURN\nact = lambda states: [TURN]")
    assert training.load_policy(named_as_ours).act([STATE]) == ["L"]
    for module in ("helper", "manage"):
        assert (
            f"No module named '{module}'"
            in run("evaluate", write("other/bot.py", f"import {module}")).refusal
        )


def test_a_bot_that_a_release_has_pinned_still_plays():
    with zipfile.ZipFile("kept.pyz", "w") as bundle:
        bundle.writestr("entry.txt", "snakelab_bot:act")
        bundle.writestr("snakelab_bot.py", "from helper import act")
        bundle.writestr("helper.py", "act = lambda states: ['R']")
    assert training.load_policy("kept.pyz").act([STATE]) == ["R"]


def test_a_name_that_could_mean_two_things_is_refused(write):
    for name in ("bot.py", "model.ZIP", "Tree"):
        assert "will not do" in run("pin add bot:greedy", name).refusal
    succeed("pin add bot:greedy mine")
    assert "both a file and a pin" in run("evaluate", write("mine", "")).refusal
    with pytest.raises(SnakeLabError, match="both a file and a pin"):
        training.load_policy("mine")


def test_a_bot_whose_copy_would_not_work_is_not_pinned(write):
    write("moves.txt", "L")
    write("own/bot.py", "import pathlib\npathlib.Path('../moves.txt').read_bytes()\nact = len")
    assert "folder of its own" in run("pin add own/bot.py mine").refusal


def test_a_rollout_file_never_makes_code_run(write, tmp_path):
    write("bot.py", f"open('{tmp_path}/ran', 'w')\nact = lambda states: ['S'] * len(states)")
    succeed("pin add bot.py mine")
    for number, name in enumerate(("bot.py:act", "mine")):
        succeed(f"evaluate {name} --games 1 --record {number}")
        (tmp_path / "ran").unlink()
        assert "Give --policy" in run(f"explain {number}/rollout_000000000-1.json").refusal
        assert not (tmp_path / "ran").exists()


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
