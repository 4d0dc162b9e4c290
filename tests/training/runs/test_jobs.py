import threading
from contextlib import suppress

import pytest

from rollouts.models import Rollout
from stages.errors import SnakeLabError
from stages.formats import checkpoints
from stages.formats.curriculum import StagePhase
from stages.storage.locks import hold
from stages.terms import now_ms
from tests.support.scripted import queued, run_launch
from tests.system.mock_folder import fill_with_mock_data
from training.runs.kinds import job as jobs
from training.runs.kinds import stage as controls
from training.runs.kinds.job import job_status
from training.runs.kinds.manual_games import ManualGamesJob
from training.runs.lifecycle import control


@pytest.fixture(autouse=True)
def mock_data(data_dir):
    fill_with_mock_data(data_dir)


def request(name="latest", dispatch=lambda launch: None):
    return ManualGamesJob.ask(StagePhase(30, "bc"), checkpoints.find(StagePhase(30, "bc"), name), dispatch)


def run(job, shutdown=None):
    with suppress(SnakeLabError):
        run_launch(queued(job), shutdown, at_once=shutdown or threading.Event())
    return job.state()


def seeds():
    return {row.read()["meta"]["seed"] for row in Rollout.objects.of(StagePhase(30, "bc"), "manual")}


def test_a_new_set_of_ten_games_replaces_the_old_one():
    job = request()
    assert (job_status(run(job)), job.weights().exists()) == ("succeeded", False)
    first = seeds()
    run(request())
    assert len(first) == len(seeds()) == 10
    assert not first & seeds()


def test_a_task_that_arrives_twice_plays_once():
    job = request()
    ended, played = run(job), seeds()
    assert (run(job), seeds()) == (ended, played)


def test_a_job_does_not_write_into_a_phase_that_was_reset():
    job = request()
    controls.reset(30)
    assert (run(job).error.reason, seeds()) == ("phase_was_reset", set())


def test_a_shutdown_fails_the_job_and_stores_nothing():
    shutdown = threading.Event()
    shutdown.set()
    assert (run(request(), shutdown).error.reason, seeds()) == ("job_interrupted", set())


def test_a_job_that_cannot_be_queued_does_not_block_the_next():
    def refuse(job_id):
        raise SnakeLabError("broker_unavailable", "No broker.")

    with pytest.raises(SnakeLabError, match="No broker"):
        request(dispatch=refuse)
    assert [job.state().status for job in ManualGamesJob.every()] == ["failed"]
    assert request().state().status == "queued"


def test_a_queued_job_is_given_up_only_when_the_queue_stands_still(monkeypatch):
    def after(seconds):
        for module in ("lifecycle.control", "lifecycle.run", "kinds.job"):
            monkeypatch.setattr(f"training.runs.{module}.now_ms", lambda: now_ms() + 1000 * seconds)

    ahead, behind = request("000000000"), request()
    with hold(ahead.lock_path):
        after(60)
        assert behind.state().status == "queued"
    control.end(ahead, ahead.read_runtime(), None)
    assert behind.state().status == "queued"
    after(120)
    assert behind.state().error.reason == "job_lost"


def test_a_job_left_by_an_earlier_server_never_runs():
    job = request()
    control.repair(job, queued_too=True)
    assert (run(job).error.reason, seeds()) == ("job_interrupted", set())


def test_old_and_damaged_records_go_unnoticed(monkeypatch):
    monkeypatch.setattr(jobs, "JOBS_KEPT", 2)
    made = []
    for _ in range(5):
        made.append(request())
        control.stop(made[-1])
    made[-1].runtime_path.write_text('{"token": 1}')
    assert ManualGamesJob.every() == made[2:4]
