"""The commands and a live server see the same run."""

import signal
import subprocess

from tests.system.serving import PATIENCE


def test_a_run_started_by_train_shows_in_the_api_and_is_stopped_there(mock_server):
    command = mock_server.command("train", "--stage", 30, "--phase", "bc", "--rounds", 100_000)
    train = subprocess.Popen(command, env=mock_server.environment, stdout=subprocess.DEVNULL)
    try:
        stage = mock_server.wait_for_stage(30, lambda it: it["probe"]["pid"] == train.pid, "the run")
        assert stage["probe"]["effective_training"]
        assert mock_server.stage(20)["actions"]["resume"]["reason"] == "slot_busy"
        assert mock_server.pause(30)["probe"]["last_error"] is None
        assert train.wait(PATIENCE) == 0
    finally:
        train.send_signal(signal.SIGKILL)
        train.wait()


def test_the_stage_command_starts_stops_and_resumes_through_the_server(server):
    refused = server.run("stage", "start", 10, "--recipe", "slow")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    started = server.run("stage", "start", 10, "--seed", 7)
    assert started.returncode == 0
    assert started.stderr.startswith("Recipe fast, since SNAKE_RECIPE names it.")
    phase = server.wait_for_save(10, "bc")["phases"]["bc"]
    assert (phase["seed"], phase["recipe"], phase["device"]) == (7, "fast", "cpu")
    assert server.run("stage", "stop", 10).returncode == 0
    assert server.stage(10)["bc_status"] == "paused"
    assert server.run("stage", "resume", 10).returncode == 0
    assert server.stage(10)["probe"]["effective_training"]
