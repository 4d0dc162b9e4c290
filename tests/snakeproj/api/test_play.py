"""The routes behind the Play page and the demonstrations."""

import pytest

from tests.snakeproj.api.conftest import Api
from tests.support.scripted import queued, run_launch
from training import load_policy
from training.runs.kinds.comparison import ComparisonJob
from training.runs.kinds.play import GameJob, InsightJob

START = {"snake": [[1, 0], [0, 0], [0, 1]], "dir": "R"}
STATE = START | {"size": 6, "food": [3, 0]}
GAME = {"meta": {"size": 6}, "trace": {"start": START, "actions": "SSRS", "foods": [[3, 0], [3, 4]]}}


@pytest.fixture
def api():
    return Api()


def finished(api, route, kind, **body):
    job = api.post(route, **body)["id"]
    run_launch(queued(kind.of_id(job)))
    return api.get(f"{route}/{job}")


def test_a_policy_plays_a_seed_or_plays_on_from_a_position(api):
    first, second = (
        finished(api, "play/games", GameJob, policy=name, size=6, seed=2**52)["rollout"]["trace"]
        for name in ("teacher:tree", "bot:random")
    )
    assert (first["start"], first["foods"][0]) == (second["start"], second["foods"][0])
    handed = finished(api, "play/games", GameJob, policy="bot:greedy", state=STATE)["rollout"]
    assert (handed["trace"]["start"], handed["trace"]["actions"][:2]) == (START, "SS")
    assert api.post("demos", name="a", rollout=handed)["games"][0]["steps"] == handed["summary"]["steps"]
    assert (
        api.refusal("post", "play/games", {"policy": "bot:greedy", "state": STATE | {"dir": "U"}})[2]
        == "bad_state"
    )


def test_an_insight_covers_each_position_and_sets_each_food_against_the_teacher(api):
    found = finished(api, "play/insights", InsightJob, rollout=GAME, policy="pretrained:10")["insight"]
    assert len(found["teacher_moves"]) == len(found["safe_moves"]) == 5
    assert found["probabilities"][0] == pytest.approx(
        load_policy("pretrained:10").probabilities([STATE])[0], abs=1e-4
    )
    assert all(move in safe for move, safe in zip(found["teacher_moves"], found["safe_moves"], strict=True))
    assert [(it["step"], it["steps"], it["eaten"]) for it in found["meals"]] == [(0, 2, True), (2, 2, False)]

    own = finished(api, "play/games", GameJob, policy="teacher:tree", size=6)["rollout"]
    found = finished(api, "play/insights", InsightJob, rollout=own, offset=5, limit=9)["insight"]
    assert (found["teacher_moves"], found["probabilities"]) == (own["trace"]["actions"][5:14], None)
    assert [it["teacher_steps"] for it in found["meals"]] == [it["steps"] for it in found["meals"]]

    unmoved = GAME | {"trace": GAME["trace"] | {"actions": ""}}
    assert len(finished(api, "play/insights", InsightJob, rollout=unmoved)["insight"]["safe_moves"]) == 1
    assert len(finished(api, "play/insights", InsightJob, game="pretrained:10")["insight"]["meals"]) == 98


def test_a_game_is_saved_once_replayed_trimmed_cloned_and_removed(api):
    saved = api.post("demos", name="我的 <set>", rollout=GAME)
    assert api.post("demos", name="我的 <SET>", rollout=GAME) == saved | {"is_new": False} != saved
    route = f"demos/我的 <set>/games/{saved['game_id']}"
    assert (saved["games"][0]["end_reason"], len(api.get(route)["rollout"]["steps"])) == ("unfinished", 4)
    assert api.refusal("post", f"{route}/trim", {"start": 4})[2] == "bad_step"
    kept = api.post(f"{route}/trim", start=2, stop=3)["game_id"]
    assert api.refusal("post", f"{route}/trim", {"start": 2})[2] == "unknown_rollout"
    (step,) = api.get(f"demos/我的 <set>/games/{kept}")["rollout"]["steps"]
    assert (step["snake"][0], step["food"], step["action"]) == ([3, 0], [3, 4], "R")
    clone = api.post("demos/我的 <set>/clone", title="克隆")
    assert (clone["name"], clone["design"]["settings"]) == ("克隆", {"bc.demos": "我的 <set>"})
    assert api.post(f"demos/我的 <set>/games/{kept}/remove")["games"] == []
    assert api.post("demos/我的 <set>/remove") == []
    impossible = GAME | {"trace": GAME["trace"] | {"actions": "LS"}}
    assert api.refusal("post", "demos", {"name": "a", "rollout": impossible})[2] == "impossible_game"
    assert "step 1" in api.message and api.get("demos") == []


def with_moves(actions):
    return GAME | {"trace": GAME["trace"] | {"actions": actions}}


def test_a_trim_says_that_two_games_became_one_and_has_its_own_reward(api):
    ids = [api.post("demos", name="a", rollout=with_moves(moves))["game_id"] for moves in ("SSRS", "SSSR")]
    first, second = (api.post(f"demos/a/games/{game_id}/trim", stop=2) for game_id in ids)
    assert (first["is_new"], second["is_new"], second["game_count"]) == (True, False, 1)
    summary = api.get(f"demos/a/games/{second['game_id']}")["rollout"]["summary"]
    assert summary["reward_total"] == pytest.approx(1 + 2 * 0.02)


def test_a_set_of_fatal_moves_is_not_cloned(api):
    api.post("demos", name="a", rollout=with_moves("L"))
    assert api.refusal("post", "demos/a/clone") == (400, 4004, "only_fatal_moves")
    assert api.get("experiments") == []


def test_a_comparison_shows_where_each_policy_dies(api):
    number = api.post("comparisons", policies=["bot:greedy", "teacher:tree"], size=6, games=5)["id"]
    run_launch(queued(ComparisonJob.of_id(number)))
    greedy, teacher = (api.get(f"comparisons/{number}/patterns/{policy}") for policy in (0, 1))
    assert sorted(game for place in greedy["deaths"] for game in place["games"]) == list(range(5))
    assert (teacher["deaths"], len(teacher["foods"])) == ([], 34)
