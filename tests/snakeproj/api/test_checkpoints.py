import json

import pytest

GENERATE = "checkpoints/000000012/rollouts"


def test_checkpoints_are_filtered_by_stage_phase_and_type(api):
    everything = api.get("checkpoints?stage_id=&phase=&type=")
    assert {it["stage_id"] for it in everything} == {10, 20, 30}
    (best,) = api.get("checkpoints?stage_id=10&phase=bc&type=best")
    latest = api.get("checkpoints?stage_id=10&phase=bc&type=latest")
    assert best["is_best"]
    assert best["coverage"] == max(it["coverage"] for it in latest)
    assert [it["episode"] for it in latest] == [48, 36, 24, 12, 0]
    assert [it["manual_rollout_count"] for it in latest] == [10, 0, 0, 0, 0]
    assert [it["has_manual_rollouts"] for it in latest] == [True, False, False, False, False]


@pytest.mark.parametrize("query", ["stage_id=x", "phase=dqn", "type=worst"])
def test_a_bad_filter_is_named(api, query):
    assert api.refusal("get", f"checkpoints?{query}")[:2] == (400, 4004)
    assert query.partition("=")[0] in api.message


def test_an_id_needs_its_stage_and_phase_only_when_it_is_ambiguous(api):
    assert api.refusal("post", GENERATE) == (400, 4004, "ambiguous_checkpoint")
    assert api.post("checkpoints/000000048/rollouts")["stage_id"] == 10
    assert api.post(f"{GENERATE}?stage_id=20", phase="ppo")["phase"] == "ppo"
    assert api.refusal("post", "checkpoints/000000013/rollouts") == (404, 4002, "no_checkpoint")
    assert api.refusal("post", "checkpoints/best/rollouts?stage_id=30") == (404, 4002, "no_checkpoint")


@pytest.mark.parametrize("body", [{"count": 9}, {"count": 10**9}, {"source": "eval"}])
def test_only_ten_manual_rollouts_can_be_asked_for(api, body):
    assert api.refusal("post", f"{GENERATE}?stage_id=30", body)[:2] == (400, 4004)


def test_a_queued_job_is_found_again_and_not_doubled(api):
    reply = api.send("post", f"{GENERATE}?stage_id=30", {"count": 10, "source": "manual"})
    job = reply.json()
    assert (reply.status_code, job["status"]) == (202, "queued")
    assert api.get(f"jobs/{job['job_id']}") == job == api.post(f"{GENERATE}?stage_id=30")
    waiting = {it["id"] for it in api.get("checkpoints") if it["active_job_id"] == job["job_id"]}
    assert waiting == {"000000012"}
    assert api.refusal("get", "jobs/0") == (404, 4002, "unknown_job")


@pytest.mark.parametrize("kept", [None, 0, 1000])
def test_a_missing_or_truncated_checkpoint_is_named_and_queues_nothing(api, data_dir, kept):
    path = data_dir / "stages/30/bc/checkpoints/latest/000000000.pt"
    path.unlink() if kept is None else path.write_bytes(path.read_bytes()[:kept])
    assert api.refusal("post", "checkpoints/000000000/rollouts?stage_id=30")[:2] == (404, 4002)
    assert "latest/000000000.pt" in api.message
    assert api.get("checkpoints?stage_id=30")[-1]["available"] is False
    assert api.get("stats")["manual_rollouts"] == {"attempts": 1, "succeeded": 0, "success_rate": 0}


def test_a_checkpoint_that_links_out_of_the_data_folder_is_refused(api, data_dir, tmp_path):
    path = data_dir / "stages/30/bc/checkpoints/latest/000000000.pt"
    path.symlink_to(path.rename(tmp_path / "outside.pt"))
    refusal = api.refusal("post", "checkpoints/000000000/rollouts?stage_id=30")
    assert refusal == (404, 4002, "path_outside_data")


def test_an_index_that_points_outside_is_not_followed(api, data_dir):
    path = data_dir / "stages/30/bc/checkpoints/index.json"
    index = json.loads(path.read_text())
    index["latest"][0]["path"] = "../outside.pt"
    path.write_text(json.dumps(index))
    assert all(it["path"].startswith("stages/30/") for it in api.get("checkpoints?stage_id=30"))
