"""A user's whole way through a stage, and on to the next, over HTTP."""

import io
import json

import pytest
import torch

from tests.system.serving import wait_for


def clone_behaviour(server):
    started = server.get("stages/10/bc/start")
    assert (started["bc_status"], started["current_phase"]) == ("running", "bc")
    # A user would watch until the coverage reaches 0.7, which takes real training. Three rounds stand in.
    watched = server.wait_for_save(10, "bc", after=4)
    assert 0 < watched["last_eval_coverage"] <= 1
    assert watched["metrics"]["bc"][-1]["bc_loss"] > 0
    server.get("stages/10/bc/stop")
    paused = server.wait_for_pause(10)
    assert paused["last_eval"]["episode"] == paused["bc_episode"]
    assert [line["episode"] for line in paused["metrics"]["bc"]] == list(range(1, paused["bc_episode"] + 1))
    assert server.get("stages/10/bc/complete")["bc_status"] == "completed"


def train_ppo_until_its_best_is_not_its_latest(server):
    assert server.get("stages/10/ppo/start")["ppo_status"] == "running"
    while True:
        server.wait_for_save(10, "ppo", server.stage(10)["ppo_episode"])
        paused = server.pause(10)
        # Different ids are not enough: a stop that comes before the update saves the same weights anew.
        if not same(*best_and_latest(server)):
            return paused
        server.get("stages/10/ppo/resume")


def play(server, item):
    query = {name: item[name] for name in ("stage_id", "phase", "source")}
    game = server.get(f"rollouts/{item['rollout_id']}", **query)["rollout"]
    assert (game["summary"]["coverage"], len(game["steps"])) == (item["coverage"], item["steps"])
    assert [step["done"] for step in game["steps"]] == [False] * (item["steps"] - 1) + [True]


def weights(path):
    return torch.load(io.BytesIO(path.read_bytes()), weights_only=True)["weights"]


def first_weights_of_stage_20(server, inherit):
    server.get("stages/20/bc/start", inherit=inherit)
    path = server.data_dir / "stages/20/bc/checkpoints/latest/000000000.pt"
    wait_for(path.exists, "episode 0")
    first, run = weights(path), json.loads((server.data_dir / "stages/20/bc/run.json").read_text())
    server.pause(20)
    assert server.get("stages/20/reset")["bc_status"] == "not_started"
    assert (run["parent"] or {"type": "none"})["type"] == inherit
    return first


def same(one, other):
    return all(torch.equal(one[name], other[name]) for name in one)


def best_and_latest(server):
    shelves = (server.get("checkpoints", stage_id=10, phase="ppo", type=it) for it in ("best", "latest"))
    return [weights(server.data_dir / shelf[0]["path"]) for shelf in shelves]


def check_inheritance(server):
    best, latest = best_and_latest(server)
    for inherit, expected in {"best": [True, False], "latest": [False, True], "none": [False, False]}.items():
        first = first_weights_of_stage_20(server, inherit)
        assert [same(first, best), same(first, latest)] == expected, inherit


def walk_through(server):
    assert [stage["bc_status"] for stage in server.get("stages")] == ["not_started"] * 3
    clone_behaviour(server)
    paused = train_ppo_until_its_best_is_not_its_latest(server)
    assert {"ppo_loss", "reward_mean"} <= paused["metrics"]["ppo"][0].keys()
    for item in paused["eval_rollouts"]:
        play(server, item)
    assert server.get("stages/10/ppo/complete")["ppo_status"] == "completed"
    check_inheritance(server)
    assert server.get("stats")["rollout_plays"] == len(paused["eval_rollouts"]) > 0


@pytest.mark.usefixtures("real_redis")
def test_a_stage_is_trained_replayed_and_inherited(server):
    assert "Broker: a private redis-server" in server.log()
    walk_through(server)
