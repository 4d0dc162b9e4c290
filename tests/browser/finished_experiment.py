"""A small experiment, trained once and copied for each test. The third variant's trials all diverge."""

import shutil

from tests.support.commands import run
from tests.support.once import made_once
from tests.system.mock_folder import as_a_server_of, copy_data
from tests.system.serving import wait_for

NAME = "<b>学习率</b> & rates"
DESIGN = "--stage 6 --recipe fast --rounds 1 --games 6 --seeds 0,1,2 --vary ppo.lr=0.0001,0.003,1e30"


def _make(folder):
    with as_a_server_of(folder):
        ended = run(f"experiment run {DESIGN}", NAME)
    assert (folder / "experiments" / "1").is_dir(), ended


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
