import socket
import subprocess
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from stages.errors import StateConflict, TrainingFailed
from stages.formats.curriculum import StagePhase
from stages.models import Stage
from tests.support.folders import as_read, episodes, raw_lines
from tests.support.scripted import in_background, launch, run_launch, train, until_stopped, wait_until
from training.runs.kinds import stage as controls
from training.runs.kinds.stage import probe, repair_interrupted
from training.runs.lifecycle import control, slot, stop_flags
from training.runs.lifecycle.monitor import Limits

BC = StagePhase(10, "bc")

pytestmark = pytest.mark.usefixtures("script")


@pytest.fixture
def redis_url(settings, real_redis):
    with TemporaryDirectory() as folder:  # a socket's path must be short
        path = Path(folder, "redis.sock")
        command = ["redis-server", "--port", "0", "--unixsocket", path, "--save", ""]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
            try:
                wait_until(path.exists)
                settings.SNAKE_REDIS_URL = f"unix://{path}"
                yield settings.SNAKE_REDIS_URL
            finally:
                server.kill()


@pytest.fixture
def silent_port():
    """A port of this test's own, on which nobody listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_a_stop_puts_the_weights_on_disk_before_their_eval_and_pauses_after_it(script):
    train(0)
    eval_may_end = threading.Event()
    script.during_round, script.during_eval = until_stopped, lambda *_: wait_until(eval_may_end.is_set)
    with in_background(launch()) as run, ExitStack() as cleanup:
        cleanup.callback(eval_may_end.set)
        wait_until(lambda: probe(10).activity == "training")
        controls.stop(10)
        wait_until(BC.checkpoint("latest", "000000001").exists)
        assert (Stage.objects.load(10).bc_status, probe(10).status) == ("running", "stopping")
        with pytest.raises(StateConflict, match="still saving"):
            controls.resume(10)
    assert run.result().ending == "stop"
    assert (Stage.objects.load(10).bc_status, as_read()["checkpoints"][1]) == (
        "paused",
        ("latest", "000000001"),
    )


def test_an_episode_cut_short_is_marked_and_a_resume_leaves_no_gap_or_repeat(script):
    script.during_round = lambda learner, monitor: learner.counters.episode == 2 and monitor.request_stop()
    train(9)
    train(1)
    marks = [(line["episode"], line.get("partial", False), line["env_steps"]) for line in raw_lines(BC)]
    assert marks == [(1, False, 7), (2, False, 14), (3, True, 21), (4, False, 28), (5, False, 35)]


def test_the_probe_follows_a_run_from_the_queue_to_its_pause(script):
    script.during_round = until_stopped
    assert probe(10).status == "idle"
    launched = launch()
    assert (probe(10).status, probe(10).stale_running) == ("queued", False)
    with in_background(launched):
        first = wait_until(lambda: (found := probe(10)).activity == "training" and found)
        assert (first.status, first.effective_training, first.done, first.total) == ("running", True, 1, 2)
        wait_until(lambda: probe(10).heartbeat_at_ms > first.heartbeat_at_ms)
    assert (probe(10).status, probe(10).alive, probe(10).last_error) == ("stopped", False, None)


def test_probing_never_makes_a_start_fail_or_sees_a_crash_that_is_none():
    train(0)
    over, stale = threading.Event(), []

    def poll():
        while not over.wait(0.001):
            stale.append(probe(10).stale_running or (slot.is_busy() and None))

    pollers = [threading.Thread(target=poll) for _ in range(2)]
    with ExitStack() as cleanup:
        for poller in pollers:
            poller.start()
            cleanup.callback(poller.join)
        cleanup.callback(over.set)
        assert all(run_launch(controls.resume(10), limits=Limits(rounds=0)) for _ in range(10))
    assert stale
    assert not any(stale)


def test_a_flag_in_redis_alone_stops_the_run(script, redis_url):
    script.during_round = until_stopped
    launched = launch()
    with in_background(launched) as run:
        wait_until(lambda: probe(10).activity == "training")
        stop_flags.connect(redis_url).set(stop_flags.redis_key(launched.token), 1)
        wait_until(run.done)
    assert run.result().ending == "stop"


def test_a_task_or_flag_with_an_old_token_does_nothing(redis_url):
    old = launch()
    controls.stop(10)
    new = launch()
    stop_flags.raise_flag(old.token)
    assert stop_flags.raised_in_redis(old.token)
    assert run_launch(old) is None
    assert run_launch(new, limits=Limits(rounds=2)).rounds == 2
    assert run_launch(new) is None


def test_a_stop_arrives_while_redis_is_down(script, settings, silent_port):
    settings.SNAKE_REDIS_URL = f"redis://127.0.0.1:{silent_port}"
    script.during_round = until_stopped
    with in_background(launch()) as run:
        wait_until(lambda: probe(10).activity == "training")
        controls.stop(10)
        wait_until(run.done)
    assert probe(10).status == "stopped"


def test_a_worker_whose_server_is_gone_pauses_after_the_round(silent_port):
    with pytest.raises(TrainingFailed):
        run_launch(launch(), health_url=f"http://127.0.0.1:{silent_port}/api/health")
    assert f"{silent_port}/api/health did not answer" in probe(10).last_error
    assert (Stage.objects.load(10).bc_status, episodes()) == ("paused", [1, 2])


def test_a_worker_asks_its_server_after_each_round():
    asked = []

    class Healthy(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response_only(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Healthy) as server, ExitStack() as cleanup:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        cleanup.callback(server.shutdown)
        run_launch(launch(), health_url=f"http://127.0.0.1:{server.server_port}/up", limits=Limits(rounds=3))
    assert asked == ["/up"] * 3


def test_a_fault_in_the_learner_pauses_with_its_cause_and_a_resume_clears_it(script):
    script.during_round = lambda learner, monitor: learner.counters.episode < 3 or 1 / 0
    with pytest.raises(TrainingFailed, match="ZeroDivisionError"):
        train(5)
    assert (probe(10).status, episodes(), probe(10).lost_episodes) == ("failed", [1, 2], 1)
    assert "Traceback" in BC.log.read_text()
    script.during_round = lambda learner, monitor: None
    train(1)
    assert (probe(10).last_error, episodes()) == (None, [1, 2, 3, 4])


def test_a_claim_that_nobody_takes_up_lapses_and_stop_repairs_it(monkeypatch):
    monkeypatch.setattr(control, "CLAIM_SECONDS", 0)
    launch()
    assert (probe(10).stale_running, probe(10).effective_training, slot.is_busy()) == (True, False, False)
    controls.stop(10)
    assert (Stage.objects.load(10).bc_status, probe(10).last_error) == (
        "paused",
        "No worker took up the run.",
    )


def test_start_up_pauses_a_queued_phase_and_leaves_a_live_one_alone(script):
    queued = launch()
    assert [run.folder for run in repair_interrupted()] == [BC]
    assert run_launch(queued) is None
    script.during_round = until_stopped
    with in_background(launch()):
        wait_until(lambda: probe(10).status == "running")
        assert repair_interrupted() == []
        assert probe(10).effective_training


def test_minutes_interrupt_a_round(script):
    script.during_round = until_stopped
    assert run_launch(launch(), limits=Limits(minutes=0.001)).ending == "minutes"
