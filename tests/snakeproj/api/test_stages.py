import json
import shutil

import pytest


def test_the_list_shows_each_stage_with_its_newest_eval(api):
    stages = api.get("stages")
    shown = [(it["stage_id"], it["current_phase"], it["bc_status"], it["ppo_status"]) for it in stages]
    assert shown == [
        (10, "ppo", "completed", "completed"),
        (20, "ppo", "completed", "paused"),
        (30, "bc", "paused", "not_started"),
    ]
    for stage in stages:
        assert "status" not in stage
        assert stage["last_eval"]["phase"] == stage["current_phase"]
        assert stage["last_eval_coverage"] == stage["last_eval"]["coverage"]
        assert stage["last_activity_at_ms"] >= stage["last_eval"]["created_at_ms"]


def test_the_detail_merges_both_phases_rollouts_with_the_best_first(api):
    stage = api.get("stages/20")
    rollouts = stage["eval_rollouts"]
    assert [it["is_best"] for it in rollouts[:3]] == [True, True, False]
    assert len({(it["phase"], it["rollout_id"]) for it in rollouts}) == len(rollouts) >= 20
    assert stage["prev_stage"] == {
        "stage_id": 10,
        "bc_status": "completed",
        "ppo_status": "completed",
        "completed": True,
        "recipe": "fast",
        "network": "compact",
        "fitting_recipes": ["fast", "scratch"],
    }
    assert stage["phases"]["ppo"]["last_eval"] == stage["last_eval"]
    assert stage["actions"]["resume"] == {"allowed": True}
    assert stage["actions"]["stop"]["reason"] == "not_running"


def test_the_detail_holds_the_newest_200_episodes_read_afresh(api, data_dir):
    before = api.get("stages/30")["metrics"]["bc"]
    with (data_dir / "stages/30/bc/metrics/episodes.jsonl").open("a") as file:
        for episode in range(len(before) + 1, 301):
            print(json.dumps(before[0] | {"episode": episode}), file=file)
        file.write('{"stage_id": 30, "pha')
    assert [line["episode"] for line in api.get("stages/30")["metrics"]["bc"]] == list(range(101, 301))


def test_an_added_stage_takes_its_place_in_the_curriculum(api):
    reply = api.send("post", "stages", {"size": 12})
    assert (reply.status_code, reply.json()["prev_stage"]["stage_id"]) == (201, 10)
    assert [it["stage_id"] for it in api.get("stages")] == [10, 12, 20, 30]
    assert api.refusal("post", "stages", {"size": 12}) == (409, 4001, "stage_exists")


@pytest.mark.parametrize(
    "body", [{"size": 3}, {"size": 65}, {"size": "ten"}, {"size": 4.5}, {"size": True}, {}]
)
def test_a_bad_size_is_named_and_adds_nothing(api, body):
    assert api.refusal("post", "stages", body)[:2] == (400, 4004)
    assert "size" in api.message
    assert len(api.get("stages")) == 3


@pytest.mark.parametrize("route", ["", "/reset", "/bc/start", "/bc/log"])
def test_an_unknown_stage_is_a_404_and_gets_no_folder(api, data_dir, route):
    assert api.refusal("get", f"stages/11{route}") == (404, 4002, "unknown_stage")
    assert not (data_dir / "stages/11").exists()


@pytest.mark.parametrize("verb", ["start", "stop", "resume", "complete", "log"])
def test_an_unknown_phase_is_a_bad_parameter(api, verb):
    assert api.refusal("get", f"stages/20/dqn/{verb}") == (400, 4004, "bad_phase")


@pytest.mark.parametrize("content", [None, b'{"bc_st', b"[1, 2]"])
@pytest.mark.parametrize(
    "name",
    [
        "index.json",
        "stages/20/state.json",
        "stages/20/ppo/checkpoints/index.json",
        "stages/20/ppo/evals/index.json",
    ],
)
def test_a_lost_index_or_state_is_rebuilt(api, data_dir, name, content):
    def essence():
        stage = api.get("stages/20")
        games = {(it["phase"], it["rollout_id"]) for it in stage["eval_rollouts"]}
        return stage["ppo_status"], stage["last_eval"], games, [it["stage_id"] for it in api.get("stages")]

    before = essence()
    (data_dir / name).unlink()
    if content is not None:
        (data_dir / name).write_bytes(content)
    assert essence() == before


def test_an_unusable_stage_folder_does_not_hide_the_others(api, data_dir):
    shutil.rmtree(data_dir / "stages/20")
    (data_dir / "stages/20").write_text("not a folder")
    first, broken, last = api.get("stages")
    assert "stages/20" in broken["error"]["message"]
    assert (first["bc_status"], last["bc_status"]) == ("completed", "paused")
    assert api.get("stages/30")["bc_status"] == "paused"
    assert api.get("checkpoints")


def test_the_log_is_tailed_and_its_length_is_bounded(api, data_dir):
    (data_dir / "stages/30/bc/train.log").write_text("one\n<b>two</b>\n三\n")
    assert api.get("stages/30/bc/log?lines=2") == {"lines": ["<b>two</b>", "三"]}
    assert api.get("stages/30/ppo/log") == {"lines": []}
    assert api.refusal("get", "stages/30/bc/log?lines=1001")[:2] == (400, 4004)
