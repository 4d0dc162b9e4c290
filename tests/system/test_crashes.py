"""Whatever dies, the status tells the truth, the checkpoints stay, and a resume works."""

import json
import signal
import subprocess

import pytest

from tests.system.serving import is_alive, wait_for
from training.policies.checkpoints import read_checkpoint


@pytest.fixture
def training(server):
    """The last episode that Stage 10's running BC is known to have saved."""
    server.post("stages/10/bc/start")
    return server.wait_for_save(10, "bc")["last_eval"]["episode"]


def kill(process):
    process.kill()
    wait_for(lambda: not is_alive(process), "the process to die")


def shown_without_server(server):
    return json.loads(server.run("stage", "show", 10, "--json").stdout)


def assert_nothing_lost_and_resumes(server, saved_episode):
    checkpoints = server.get("checkpoints", stage_id=10, phase="bc")
    newest = max(it["episode"] for it in checkpoints)
    assert newest >= saved_episode
    for it in checkpoints:
        assert read_checkpoint(server.data_dir / it["path"])["counters"]["episode"] == it["episode"]
    assert server.post("stages/10/resume")["probe"]["last_error"] is None
    server.wait_for_save(10, "bc", newest)
    paused = server.pause(10)
    episodes = [line["episode"] for line in paused["metrics"]["bc"]]
    assert episodes == list(range(1, paused["bc_episode"] + 1))[-200:]


def test_a_killed_worker_shows_as_crashed_and_is_replaced(server, training):
    worker = server.child("training-worker")
    (watcher,) = worker.children()
    kill(worker)
    stage = server.wait_for_stage(10, lambda it: not it["probe"]["alive"], "the truth", patience=5)
    assert (stage["probe"]["stale_running"], stage["probe"]["effective_training"]) == (True, False)
    assert str(worker.pid) in stage["probe"]["last_error"]
    assert server.child("training-worker").pid != worker.pid
    assert not is_alive(watcher)
    assert server.post("stages/10/bc/stop")["bc_status"] == "paused"
    assert_nothing_lost_and_resumes(server, training)


def test_a_killed_web_server_is_replaced_and_loses_no_request(server, training):
    with server.frozen("training-worker"):  # or a slow restart would rightly fail its health check
        kill(server.child("web"))
        assert server.stage(10)["probe"]["effective_training"]
        server.post("stages/10/pause")
    server.wait_for_pause(10)
    assert_nothing_lost_and_resumes(server, training)


@pytest.mark.usefixtures("real_redis")
def test_training_goes_on_through_a_redis_restart_and_can_still_be_stopped(server, training):
    with server.frozen("redis-server") as redis:
        server.wait_for_save(10, "bc", server.stage(10)["bc_episode"])
        assert server.pause(10)["probe"]["last_error"] is None
        kill(redis)
    assert server.child("redis-server").pid != redis.pid
    assert_nothing_lost_and_resumes(server, training)
    server.post("stages/10/resume")
    reached = server.wait_for_save(10, "bc", server.stage(10)["bc_episode"])["bc_episode"]
    kill(server.child("redis-server"))
    server.wait_for_save(10, "bc", reached + 4)
    server.pause(10)
    assert_nothing_lost_and_resumes(server, reached)


def test_a_killed_serve_leaves_no_process_and_its_successor_waits_for_them(server, training):
    family = server.family()
    with server.lock("state"):  # which the worker needs in order to pause, so it cannot end yet
        server.stop(signal.SIGKILL)
        successor = subprocess.Popen(
            server.command("serve", "--no-browser", "--port", 0),
            env=server.environment,
            stderr=subprocess.PIPE,
            text=True,
        )
        try:
            assert "Waiting for the previous server's processes" in successor.stderr.readline()
        finally:
            successor.kill()
            successor.communicate()
    server.start()
    wait_for(lambda: not any(map(is_alive, family)), "the old processes to end")
    stage = server.stage(10)
    assert (stage["bc_status"], stage["last_eval"]["episode"]) == ("paused", stage["bc_episode"])
    assert_nothing_lost_and_resumes(server, training)


def test_after_everything_is_killed_the_next_serve_pauses_the_phase(server, training):
    server.kill_everything()
    assert shown_without_server(server)["probe"]["stale_running"]
    stage = server.start().stage(10)
    assert (stage["bc_status"], stage["probe"]["stale_running"]) == ("paused", False)
    assert "ended without pausing" in stage["probe"]["last_error"]
    assert_nothing_lost_and_resumes(server, training)


def test_ctrl_c_pauses_the_run_with_its_weights_saved(server, training):
    assert len(server.family()) > 4
    assert server.stop(signal.SIGINT) == 0
    wait_for(lambda: not server.family(), "the processes to end", patience=5)
    stage = server.start().stage(10)
    assert (stage["bc_status"], stage["probe"]["last_error"]) == ("paused", None)
    assert stage["last_eval"]["episode"] == stage["bc_episode"] == stage["metrics"]["bc"][-1]["episode"]
    assert_nothing_lost_and_resumes(server, training)
