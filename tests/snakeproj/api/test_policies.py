import json
from urllib.parse import quote

import pytest

from stages.formats import checkpoints
from stages.formats.curriculum import StagePhase
from tests.support.scripted import queued, run_launch, train
from training import pretrained
from training.policies.checkpoints import read_checkpoint, weights_digest
from training.runs.kinds.stage import StageRun
from training.runs.lifecycle.monitor import Limits

NAME = "<b>冠军 100%?#"


def test_every_kind_of_policy_is_listed_but_a_damaged_one(api):
    api.post("pins", policy="20/ppo/best", name=NAME)
    checkpoints.find(StagePhase(30, "bc"), "000000012").file().write_bytes(b"")
    listed = {one["name"]: (one["kind"], one["size"]) for one in api.get("policies")}
    assert (listed["pretrained:10"], listed[NAME]) == (("pretrained", 10), ("pin", 20))
    assert listed["30/bc/best"] == listed["30/bc/latest"] == listed["30/bc/000000000"] == ("checkpoint", 30)
    assert listed["teacher:cycle"] == ("teacher", None)
    assert "30/bc/000000012" not in listed


def test_a_pin_is_made_listed_shown_in_the_admin_and_removed(api):
    pin = api.post("pins", policy="10/ppo/000000012", name=NAME)
    assert (pin["name"], pin["source"], pin["episode"], pin["recipe"]) == (
        NAME,
        "10/ppo/000000012",
        12,
        "fast",
    )
    assert api.get("pins") == [pin]
    assert "&lt;b&gt;冠军" in api.client.get("/admin/stages/pin/").text
    assert api.refusal("post", "pins", {"policy": "10/bc/best", "name": NAME}) == (409, 4001, "pin_exists")
    assert api.refusal("post", "pins", {"policy": "10/bc/best", "name": "../x"}) == (
        400,
        4004,
        "bad_pin_name",
    )
    assert api.post(f"pins/{quote(NAME)}/remove") == []
    assert api.refusal("post", f"pins/{quote(NAME)}/remove") == (404, 4002, "unknown_pin")


def test_a_score_from_cut_games_says_so_wherever_it_is_listed(api, script):
    api.post("stages", size=4)
    train(0, size=4)  # the scripted learner's games are cut after five steps
    api.post("pins", policy="4/bc/best", name="cut")
    listed = {policy["name"]: policy for policy in api.get("policies")}
    scores = (api.get("stages/4")["last_eval"], listed["4/bc/best"], listed["cut"], *api.get("pins"))
    assert [score["games_cut"] for score in scores] == [5] * 4


def test_a_request_cannot_name_a_file(api):
    path = str(checkpoints.find(StagePhase(10, "ppo"), "best").file())
    api.post("stages", size=4)
    assert api.refusal("post", "pins", {"policy": path, "name": "x"})[2] == "bad_policy"
    assert api.refusal("post", "comparisons", {"policies": [path, "teacher:tree"]})[2] == "bad_policy"
    assert api.refusal("post", "stages/4/bc/start", {"inherit": path})[2] == "bad_inherit"


def test_the_smallest_stage_starts_from_a_pin_that_is_removed_while_it_waits(api, script):
    weights = weights_digest(read_checkpoint(checkpoints.find(StagePhase(20, "ppo"), "best").file()))
    pin = api.post("pins", policy="20/ppo/best", name="keeper")
    api.post("stages", size=4)
    api.post("stages/4/bc/start", inherit="Keeper")
    api.post("pins/keeper/remove")
    run_launch(queued(StageRun(StagePhase(4, "bc"))), limits=Limits(rounds=0))
    parent = json.loads(StagePhase(4, "bc").run.read_text())["parent"]
    assert weights_digest(read_checkpoint(script.opened[-1]["parent"])) == weights
    assert (parent["name"], parent["stage_id"], parent["phase"]) == ("keeper", 20, "ppo")
    assert (parent["id"], parent["run_id"]) == (pin["checkpoint_id"], pin["run_id"])


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"inherit": "teacher:tree"}, "bad_inherit"),
        ({"inherit": "pretrained:10", "recipe": "standard"}, "network_mismatch"),
    ],
)
def test_a_parent_that_will_not_do_is_named_and_starts_nothing(api, body, reason):
    api.post("stages", size=4)
    assert api.refusal("post", "stages/4/bc/start", body) == (400, 4004, reason)
    assert body["inherit"] in api.message
    assert api.get("stages/4")["bc_status"] == "not_started"


def test_each_pretrained_policy_has_a_score_and_a_game_to_watch(api):
    listed = api.get("pretrained")
    assert listed[0]["name"] == "pretrained:10"
    assert listed[0]["command"].startswith("uv run manage.py train --stage 10")
    assert [one["score"]["wins"] for one in listed] == [one.score.wins for one in pretrained.catalogue()]
    for one in listed:
        game = api.get(f"pretrained/{one['id']}/game?limit=0")["rollout"]
        ending = api.get(f"pretrained/{one['id']}/game?offset={game['summary']['steps'] - 1}")
        (last,) = ending["rollout"]["steps"]
        assert (len(last["snake_next"]), ending["next_offset"]) == (one["size"] ** 2, None)
    assert api.refusal("get", "pretrained/11/game") == (404, 4002, "unknown_rollout")
