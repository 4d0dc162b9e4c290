"""The program itself, in a process of its own, since it reads its settings only once."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.commands import succeed
from tests.system.serving import AWKWARD_PATH, PATIENCE, ROOT, TINY_TRAINING

TYPED = "# 学习率\r\nppo:  \r\n  lr: 3e-4\r\n  freeze_bn: TRUE\r\nbc:\r\n  lr: ' 0.004' \r\n"


def manage(line, **variables):
    command, environment = [sys.executable, ROOT / "manage.py", *line.split()], os.environ | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=PATIENCE)


@pytest.mark.slow
def test_train_takes_a_file_variables_and_a_data_folder_as_people_type_them(tmp_path):
    (tmp_path / "我的 设置.yaml").write_bytes(TYPED.encode("utf-8-sig"))
    typed = {
        "SNAKE_CONFIG": f'"{tmp_path / "我的 设置.yaml"}"\r',
        "SNAKE_DATA_DIR": f" '{tmp_path / AWKWARD_PATH}' ",
        "PPO_ROLLOUT_STEPS": "\ufeff2_048\r",
        "PPO_GUIDED": "“No”",
    }
    done = manage("train --stage 10 --recipe fast --phase bc --rounds 0", **TINY_TRAINING | typed)
    assert done.returncode == 0, done.stderr
    stored = json.loads((tmp_path / AWKWARD_PATH / "stages/10/bc/run.json").read_text())["settings"]
    clean = {"lr": 0.0003, "freeze_bn": True, "rollout_steps": 2048, "guided": False}
    assert ({name: stored["ppo"][name] for name in clean}, stored["bc"]["lr"]) == (clean, 0.004)


@pytest.mark.parametrize("line", ["serve --no-browser --port 0", "train --stage 10"])
def test_a_bad_value_is_one_line_with_the_file_the_key_and_the_cause(tmp_path, data_dir, line):
    (tmp_path / "my.yaml").write_text("ppo:\n  lr: fast\n")
    done = manage(line, SNAKE_CONFIG=str(tmp_path / "my.yaml"))
    refusal = f"Error: {tmp_path / 'my.yaml'}, line 2: ppo.lr must be a number, at least 0, not 'fast'.\n"
    assert (done.returncode, done.stderr, data_dir.exists()) == (1, refusal, False)


@pytest.mark.parametrize("line", ["", "help", "--help"])
def test_the_help_lists_the_commands_of_snake_lab_and_not_those_of_a_database(line):
    shown = succeed(line).out
    assert all(f"\n  {name} " in shown for name in ("serve", "train", "evolve", "doctor"))
    assert "migrate" not in shown


def test_the_version_is_that_of_snake_lab():
    assert succeed("--version").out.startswith("Snake Lab 0.")


def test_standard_output_holds_the_result_alone_whatever_a_plugin_prints(tmp_path):
    code = "import atexit, os\nprint('\\x1b[2Jone')\nos.system('echo two')\natexit.register(print, 'three')"
    (tmp_path / "loud.py").write_text(code)
    done = manage("pin list --json", SNAKE_PLUGINS=str(tmp_path / "loud.py"))
    assert (done.stdout, done.stderr.split()) == ("[]\n", ["\\x1b[2Jone", "two", "three"])


CTRL_C = """
import os, signal, sys, time

def press():
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(999)

class Destructor:
    __del__ = lambda self: press()

def as_another_error():
    try:
        press()
    except KeyboardInterrupt:
        raise ImportError from None

class Finder:
    def find_spec(name, *more):
        if name == "django":
            {moment}
            time.sleep(999)

sys.meta_path.insert(0, Finder)
from snakeproj.cli import main
main()
"""


@pytest.mark.parametrize("moment", ["press()", "Destructor()", "as_another_error()"])
def test_ctrl_c_while_the_libraries_are_imported_prints_nothing(moment):
    program = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + CTRL_C
    command = [sys.executable, "-c", program.format(moment=moment), "compare"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stderr) == (130, "")
