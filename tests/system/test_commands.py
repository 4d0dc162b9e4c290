"""The commands and a live server see the same run."""

import os
from concurrent.futures import ThreadPoolExecutor

from tests.support.commands import succeed
from tests.system.mock_folder import as_a_server_of


def test_a_run_started_by_train_shows_in_the_api_and_is_stopped_there(mock_server):
    def watch_and_stop():
        try:
            stage = mock_server.wait_for_stage(30, lambda it: it["probe"]["pid"] == os.getpid(), "the run")
            assert stage["probe"]["effective_training"]
            assert mock_server.stage(20)["actions"]["resume"]["reason"] == "slot_busy"
        finally:
            paused = mock_server.pause(30)
        assert paused["probe"]["last_error"] is None

    with ThreadPoolExecutor() as pool, as_a_server_of(mock_server.data_dir):
        watcher = pool.submit(watch_and_stop)
        (phase,) = succeed("train --stage 30 --phase bc --rounds 1000 --json").document["phases"]
    watcher.result()
    assert phase["ended_by"] == "stop"


def test_the_stage_command_starts_stops_and_resumes_through_the_server(server):
    refused = server.run("stage", "start", 10, "--recipe", "slow")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    started = server.run("stage", "start", 10, "--seed", 7)
    assert started.returncode == 0
    assert started.stderr.startswith("Recipe fast, since SNAKE_RECIPE names it.")
    phase = server.wait_for_save(10, "bc")["phases"]["bc"]
    assert (phase["seed"], phase["recipe"], phase["device"]) == (7, "fast", "cpu")
    with as_a_server_of(server.data_dir):
        succeed("stage stop 10")
        assert server.stage(10)["bc_status"] == "paused"
        succeed("stage resume 10")
    assert server.stage(10)["probe"]["effective_training"]
