"""What a console sees while a run goes on, and manual rollouts played beside it."""

import pickle
import zipfile

import pytest

from tests.system.serving import wait_for


def test_the_probe_tells_what_the_worker_is_doing_and_the_log_names_the_device(server):
    server.post("stages/10/bc/start")
    first, activities = server.wait_for_save(10, "bc")["probe"], set()

    def has_seen_work():
        probe = server.stage(10)["probe"]
        assert probe["progress"] is None or 0 <= probe["progress"]["done"] <= probe["progress"]["total"]
        activities.add(probe["activity"])
        beats = probe["heartbeat_at_ms"] > first["heartbeat_at_ms"]
        return beats and probe["round_seconds"] and len(activities - {"starting"}) > 1

    wait_for(has_seen_work, "two activities")
    assert activities <= {"starting", "collecting", "training", "evaluating"}
    assert any("cpu" in line for line in server.get("stages/10/bc/log", lines=1000)["lines"])
    assert len(server.get("stages/10/bc/log", lines=1)["lines"]) == 1


def listed(server, source, **query):
    return server.get("rollouts", stage_id=10, phase="bc", source=source, **query)


def test_every_listed_rollout_opens_while_saves_come_and_go(server):
    server.post("stages/10/bc/start")
    opened = set()
    while server.wait_for_save(10, "bc")["bc_episode"] < 30:
        for item in listed(server, "eval"):
            query = {"stage_id": 10, "phase": "bc", "source": "eval"}
            reply = server.request("GET", f"rollouts/{item['rollout_id']}", params=query).json()
            if reply["ok"]:
                assert len(reply["rollout"]["steps"]) == item["steps"]
                opened.add(item["rollout_id"])
            else:  # trimmed since it was listed
                assert reply["error"]["reason"] == "unknown_rollout"
    assert len(opened) >= 10


def test_a_job_runs_beside_training_and_outlives_its_checkpoint(server):
    server.post("stages/10/bc/start")
    server.wait_for_save(10, "bc")

    def a_checkpoint(**query):
        return next((it for it in server.get("checkpoints", stage_id=10, **query) if not it["is_best"]), None)

    checkpoint = wait_for(a_checkpoint, "a checkpoint that is not the best")
    with server.frozen("job-worker"):
        job = server.post(f"checkpoints/{checkpoint['id']}/rollouts", count=10, source="manual")
        wait_for(lambda: not (server.data_dir / checkpoint["path"]).exists(), "the trimming")
    assert server.wait_for_job(job)["status"] == "succeeded"
    assert server.stage(10)["probe"]["effective_training"]
    games = listed(server, "manual", checkpoint_id=checkpoint["id"])
    assert (len(games), sum(game["is_best"] for game in games)) == (10, 1)
    assert server.get("stats")["manual_rollouts"] == {"attempts": 1, "succeeded": 1, "success_rate": 1.0}


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_checkpoint_that_holds_code_is_named_and_never_run(mock_server, tmp_path):
    checkpoint = mock_server.get("checkpoints", stage_id=20, phase="ppo", type="latest")[-1]
    with zipfile.ZipFile(mock_server.data_dir / checkpoint["path"], "w") as archive:
        archive.writestr("archive/data.pkl", pickle.dumps(Trap(tmp_path / "sprung"), protocol=2))
        archive.writestr("archive/version", "3\n")
    job = mock_server.post(f"checkpoints/{checkpoint['id']}/rollouts", stage_id=20, phase="ppo")
    error = mock_server.wait_for_job(job)["error"]
    assert (error["code"], checkpoint["path"] in error["message"]) == (4002, True)
    assert not (tmp_path / "sprung").exists()


@pytest.mark.last
def test_a_job_whose_worker_is_killed_fails_and_the_earlier_set_stays(mock_server):
    earlier = listed(mock_server, "manual")
    path = f"checkpoints/{earlier[0]['checkpoint_id']}/rollouts?stage_id=10&phase=bc"
    wait_for(lambda: "job-worker: Ready" in mock_server.log().rpartition("Data folder")[2], "the worker")
    ready = mock_server.log().count("job-worker: Ready")
    mock_server.child("job-worker").kill()  # its successor has torch to import, which keeps the job running
    wait_for(lambda: mock_server.log().count("job-worker: Ready") > ready, "a new worker")
    job = mock_server.post(path)
    wait_for(lambda: mock_server.get(f"jobs/{job['job_id']}")["status"] == "running", "the job to run")
    mock_server.child("job-worker").kill()
    assert mock_server.wait_for_job(job)["error"]["reason"] == "job_lost"
    assert listed(mock_server, "manual") == earlier
