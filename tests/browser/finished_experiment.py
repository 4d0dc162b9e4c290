"""A small experiment, trained once and copied for each test. The third variant's trials all diverge."""

import os
import shutil
import subprocess
import sys

from tests.support.once import made_once
from tests.system.mock_folder import copy_data
from tests.system.serving import ROOT, TINY_TRAINING, wait_for

NAME = "<b>学习率</b> & rates"
DESIGN = "--stage 6 --recipe fast --rounds 1 --games 6 --seeds 0,1,2 --vary ppo.lr=0.0001,0.003,1e30"


def _make(folder):
    environment = {**os.environ, **TINY_TRAINING, "SNAKE_DATA_DIR": str(folder)}
    command = [sys.executable, ROOT / "manage.py", "experiment", "run", NAME, *DESIGN.split()]
    ended = subprocess.run(command, env=environment, check=False, capture_output=True, text=True)
    assert (folder / "experiments" / "1").is_dir(), ended.stderr


def add_finished_experiment(data_dir):
    """It is experiment 1."""
    copy_data(made_once("experiment", _make) / "experiments", data_dir / "experiments")


def clear_experiments(server):
    for one in server.get("experiments"):
        if one["status"] in ("queued", "running", "stopping"):
            server.request("POST", f"experiments/{one['number']}/stop")
            wait_for_rest(server, one["number"])
        server.post(f"experiments/{one['number']}/remove")
    shutil.rmtree(server.data_dir / "experiments", ignore_errors=True)


def wait_for_rest(server, number):
    def at_rest():
        found = server.get(f"experiments/{number}")
        return found["status"] not in ("queued", "running", "stopping") and found

    return wait_for(at_rest, "the experiment to rest")
