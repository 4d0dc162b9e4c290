"""What the routes add to the controls: parameters, and handing the run to the broker."""

import json
from dataclasses import replace

import pytest


def queued_tasks(data_dir):
    return [json.loads(path.read_text())["headers"]["task"] for path in data_dir.glob(".run/queue/*.msg")]


def test_a_start_queues_one_task_and_answers_with_the_new_state(api, data_dir):
    before = api.post("stages", size=12)
    stage = api.get("stages/12/bc/start?inherit=none&recipe=standard&seed=5")
    assert (stage["bc_status"], stage["probe"]["status"]) == ("running", "queued")
    assert stage["updated_at_ms"] >= before["updated_at_ms"]
    assert [stage["phases"]["bc"][name] for name in ("recipe", "network", "seed")] == ["standard", "vit", 5]
    assert queued_tasks(data_dir) == ["snakelab.run"]


def test_a_start_with_no_parent_takes_the_recipe_of_serve(api, settings):
    settings.SNAKE = replace(settings.SNAKE, chosen_recipe="fast")
    api.post("stages", size=4)
    assert api.post("stages/4/bc/start", recipe="")["phases"]["bc"]["recipe"] == "fast"
    assert api.get("recipes")["default"] == "fast"


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("inherit=worst", "inherit"),
        ("recipe=slow", "recipe"),
        ("seed=-1", "seed"),
        ("seed=99999999999", "seed"),
        ("recipe=standard", "inherit none"),
    ],
)
def test_a_bad_start_parameter_is_named_and_starts_nothing(api, data_dir, query, named):
    api.post("stages", size=12)
    assert api.refusal("get", f"stages/12/bc/start?{query}")[:2] == (400, 4004)
    assert named in api.message
    assert (api.get("stages/12")["bc_status"], queued_tasks(data_dir)) == ("not_started", [])


def test_ppo_has_no_choice_of_parent(api):
    api.post("stages/30/complete")
    assert api.refusal("post", "stages/30/ppo/start", {"inherit": "none"}) == (400, 4004, "bad_inherit")


def test_a_start_that_the_broker_cannot_take_is_undone(api, settings, tmp_path):
    settings.SNAKE_REDIS_URL = f"unix://{tmp_path}/absent.sock"
    assert api.refusal("post", "stages/30/resume") == (500, 5001, "broker_unavailable")
    stage = api.get("stages/30")
    assert (stage["bc_status"], stage["actions"]["resume"]["allowed"]) == ("paused", True)


def test_a_reset_clears_ppo_and_keeps_bc(api):
    before, after = api.get("stages/20"), api.get("stages/20/reset")
    assert (after["ppo_status"], after["ppo_episode"], after["metrics"]["ppo"]) == ("not_started", 0, [])
    assert after["metrics"]["bc"] == before["metrics"]["bc"]
    assert {it["phase"] for it in api.get("checkpoints?stage_id=20")} == {"bc"}


@pytest.mark.parametrize("route", ["resume", "bc/resume"])
def test_a_resume_refuses_what_the_phase_did_not_begin_with(api, data_dir, route):
    for asked in ({"recipe": "vision"}, {"seed": 77}, {"settings": {"bc.lr": 0.5}}, {"target_coverage": 0.5}):
        assert api.refusal("post", f"stages/30/{route}", asked) == (409, 4001, "run_differs")
    assert queued_tasks(data_dir) == []
    assert api.post(f"stages/30/{route}", recipe="fast")["bc_status"] == "running"


def test_a_start_can_ask_for_a_target_and_for_the_budget(api, data_dir):
    api.post("stages", size=4)
    for bad in ("1.5", "-1", "nan"):
        assert api.refusal("post", "stages/4/bc/start", {"target_coverage": bad})[:2] == (400, 4004)
    started = api.post("stages/4/bc/start", target_coverage=0.7, to_budget=True)
    assert [phase["target_coverage"] for phase in started["phases"].values()] == [0.7, None]
    run = json.loads((data_dir / "stages/4/bc/run.json").read_text())
    assert (run["settings"]["bc"]["target_coverage"], run["to_budget"]) == (0.7, True)


def test_a_switch_applies_to_the_run_that_was_shown(api):
    api.post("stages", size=4)
    shown = {"recipe": "vision", "run_id": api.post("stages/4/bc/start")["phases"]["bc"]["run_id"]}
    assert api.post("stages/4/switch", **shown)["phases"]["bc"]["recipe"] == "vision"
    assert api.refusal("post", "stages/4/switch", shown) == (409, 4001, "run_replaced")


def test_a_reset_that_is_sent_twice_clears_only_the_phase_that_was_shown(api):
    shown = {"phase": "ppo", "run_id": api.get("stages/20")["phases"]["ppo"]["run_id"]}
    api.post("stages/20/reset", **shown)
    assert api.refusal("post", "stages/20/reset", shown) == (409, 4001, "run_replaced")
    assert api.get("stages/20")["bc_status"] == "completed"


def test_only_a_stage_that_has_not_begun_is_removed(api):
    api.post("stages", size=12)
    assert [stage["size"] for stage in api.post("stages/12/remove")] == [10, 20, 30]
    assert api.refusal("post", "stages/20/remove") == (409, 4001, "already_started")


@pytest.mark.parametrize(("body", "kind"), [("{}", "text/plain"), ("null", "application/json")])
def test_a_reset_with_a_body_that_cannot_be_read_deletes_nothing(api, client, body, kind):
    assert client.post("/api/stages/20/reset", body, content_type=kind).json()["error"]["code"] == 4004
    assert api.get("stages/20")["ppo_status"] == "paused"


def test_weights_that_await_their_eval_are_pointed_out(api, data_dir):
    assert api.get("stages/20")["phases"]["ppo"]["eval_pending"] is False
    (data_dir / "stages/20/ppo/checkpoints/latest/000000999.pt").touch()
    assert api.get("stages/20")["phases"]["ppo"]["eval_pending"] is True
    scoring = api.post("stages/20/complete")
    assert (scoring["ppo_status"], scoring["probe"]["completing"]) == ("running", True)
    assert api.post("stages/20/pause")["ppo_status"] == "paused"


def test_the_plan_of_a_switch_names_the_parent_that_the_run_then_gets(api):
    api.post("stages", size=12)
    begun = api.post("stages/12/bc/start", recipe="standard", inherit="none")["phases"]["bc"]
    planned = api.get(f"stages/12/switch/plan?recipe=vision&run_id={begun['run_id']}")["parent"]
    assert (begun["parent"], planned) == (None, {"name": "pretrained:vision-10", "shipped": True})
    switched = api.post("stages/12/switch", recipe="vision", run_id=begun["run_id"])
    assert switched["phases"]["bc"]["parent"] == planned


def test_completing_and_reopening_move_the_time_of_the_last_activity(api):
    for action in ("complete", "reopen"):
        stage = api.post(f"stages/20/{action}")
        assert stage["last_activity_at_ms"] == stage["last_status_change_at_ms"]


def test_a_shape_that_suits_one_recipe_leaves_the_others_listed(api, settings):
    settings.SNAKE_OVERRIDES = {"vit.width": 36}
    assert len(api.get("recipes")["recipes"]) == 4


@pytest.mark.parametrize("named", ["bc", "ppo"])
def test_with_no_teacher_either_start_begins_the_second_phase(api, named):
    api.post("stages", size=6)
    asked = {"recipe": "scratch", "inherit": "pretrained:10", "target_coverage": 0.5}
    stage = api.post(f"stages/6/{named}/start", **asked)
    bc, ppo = stage["phases"]["bc"], stage["phases"]["ppo"]
    assert (stage["current_phase"], stage["bc_skipped"], bc["skipped"]) == ("ppo", True, True)
    assert (ppo["target_coverage"], ppo["teacher_help"][-1], bc["teacher_help"]) == (0.5, "inherited", None)
    assert api.get("stages/6/ppo/run")["teacher_help"] == ppo["teacher_help"]
    assert api.refusal("get", "stages/6/bc/run")[2] == "not_started"
