import threading

import pytest
import torch

from rollouts.models import Rollout
from stages.errors import SnakeLabError
from stages.models import Checkpoint
from stages.terms import now_ms
from tests.system.mock_folder import fill_with_mock_data
from training.jobs import records
from training.jobs.playing import run_job
from training.jobs.requests import request_manual_rollouts
from training.runs import controls


@pytest.fixture(autouse=True)
def mock_data(data_dir):
    fill_with_mock_data(data_dir)
    threads = torch.get_num_threads()
    yield
    torch.set_num_threads(threads)  # a job takes only half of them


def request(name="latest", dispatch=lambda job_id: None):
    return request_manual_rollouts(Checkpoint.objects.find(30, "bc", name), dispatch)


def run(job, shutdown=None):
    run_job(job.job_id, shutdown or threading.Event())
    return records.find_job(job.job_id)


def seeds():
    return {row.document()["meta"]["seed"] for row in Rollout.objects.of(30, "bc", "manual")}


def test_a_new_set_of_ten_games_replaces_the_old_one():
    job = run(request())
    assert (job.status, job.done, job.weights.exists()) == ("succeeded", job.total, False)
    first = seeds()
    run(request())
    assert len(first) == len(seeds()) == 10
    assert not first & seeds()


def test_a_task_that_arrives_twice_plays_once():
    job = run(request())
    played = seeds()
    assert (run(job), seeds()) == (job, played)


def test_a_job_does_not_write_into_a_phase_that_was_reset():
    job = request()
    controls.reset(30)
    assert (run(job).error["reason"], seeds()) == ("phase_was_reset", set())


def test_a_shutdown_fails_the_job_and_stores_nothing():
    shutdown = threading.Event()
    shutdown.set()
    assert (run(request(), shutdown).error["reason"], seeds()) == ("job_interrupted", set())


def test_a_job_that_cannot_be_queued_does_not_block_the_next():
    def refuse(job_id):
        raise SnakeLabError("broker_unavailable", "No broker.")

    with pytest.raises(SnakeLabError, match="No broker"):
        request(dispatch=refuse)
    assert [job.status for job in records.current_jobs()] == ["failed"]
    assert request().status == "queued"


def test_a_queued_job_is_given_up_only_when_the_queue_stands_still(monkeypatch):
    ahead, behind = request("000000000"), request()
    with records.worker_lock(ahead):
        records.save(ahead, status="running")
        monkeypatch.setattr(records, "now_ms", lambda: now_ms() + 60_000)
        assert records.find_job(behind.job_id).status == "queued"
        records.finish(ahead)
    assert records.find_job(behind.job_id).status == "queued"
    monkeypatch.setattr(records, "now_ms", lambda: now_ms() + 120_000)
    assert records.find_job(behind.job_id).error["reason"] == "job_lost"


def test_a_job_left_by_an_earlier_server_never_runs():
    job = request()
    records.abandon_unfinished()
    assert (run(job).error["reason"], seeds()) == ("job_interrupted", set())


def test_old_and_damaged_records_go_unnoticed(monkeypatch):
    monkeypatch.setattr(records, "JOBS_KEPT", 2)
    jobs = [records.finish(request()) for _ in range(5)]
    jobs[-1].weights.with_suffix(".json").write_text('{"job_id": 1}')
    assert [job.job_id for job in records.current_jobs()] == [job.job_id for job in jobs[2:4]]
