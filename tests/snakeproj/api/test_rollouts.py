import json

import numpy as np
import pytest

from rollouts.game.playing import RolloutBatch
from rollouts.game.terms import Rules
from rollouts.models import Rollout
from rollouts.stored import manual
from stages.formats.curriculum import StagePhase
from training import load_policy

WHERE = "stage_id=10&phase=ppo&source=eval"


@pytest.fixture
def game(api, data_dir):
    """A won game's address and file."""
    row = Rollout.objects.of(StagePhase(10, "ppo"), "eval")[0]
    return f"rollouts/{row.rollout_id}?{WHERE}", data_dir / row.path


@pytest.fixture
def long_game(api):
    match, teacher = RolloutBatch(Rules(20, 2500), np.arange(1), record=1), load_policy("teacher:tree")
    while not match.over:
        match.advance(teacher.decide)
    run_id = api.get("stages/20")["phases"]["bc"]["run_id"]
    manual.store_set(StagePhase(20, "bc"), run_id, "000000012", match.outcomes().recorded, 1)
    return "rollouts/000000012-1?stage_id=20&phase=bc&source=manual"


def test_rollouts_are_listed_by_source_and_checkpoint(api):
    games = api.get("rollouts?stage_id=10&phase=bc&source=manual")
    assert sorted(it["rollout_id"] for it in games) == sorted(f"000000048-{k}" for k in range(1, 11))
    assert [it["is_best"] for it in games] == [True] + [False] * 9
    assert api.get("rollouts?stage_id=10&source=manual&checkpoint_id=000000012") == []
    assert api.get("rollouts?stage_id=30&source=eval") == api.get("stages/30")["eval_rollouts"]


def test_a_manual_set_that_lost_a_file_is_listed_as_short(api, data_dir):
    lost = Rollout.objects.of(StagePhase(10, "bc"), "manual")[3]
    (data_dir / lost.path).unlink()
    listed = [it["rollout_id"] for it in api.get("rollouts?stage_id=10&phase=bc&source=manual")]
    assert (len(listed), lost.rollout_id in listed) == (9, False)
    assert {it["manual_rollout_count"] for it in api.get("checkpoints?stage_id=10&phase=bc")} == {0, 9}


def test_a_short_game_comes_whole_and_counts_as_a_play(api, game):
    url, path = game
    reply = api.get(url)
    assert (reply["ok"], reply["next_offset"], reply["rollout"]) == (True, None, json.loads(path.read_text()))
    for other in ("preview=true", "offset=5"):
        api.get(f"{url}&{other}")
    assert api.get("stats")["rollout_plays"] == 1


def test_a_long_game_comes_in_windows_that_join_up(api, long_game):
    first = api.get(long_game)
    assert (len(first["rollout"]["steps"]), first["next_offset"]) == (200, 200)
    assert first["rollout"]["summary"]["steps"] == len(first["rollout"]["trace"]["actions"]) == 2500
    second = api.get(f"{long_game}&offset=200&limit=2")["rollout"]["steps"]
    assert (second[0]["t"], second[0]["snake"]) == (200, first["rollout"]["steps"][-1]["snake_next"])
    last = api.get(f"{long_game}&offset=2490")
    assert [step["done"] for step in last["rollout"]["steps"]] == [False] * 9 + [True]
    assert last["next_offset"] is None
    for empty in ("limit=0", f"offset={10**30}"):
        assert api.get(f"{long_game}&{empty}")["rollout"]["steps"] == []


@pytest.mark.parametrize(
    "query",
    [
        "stage_id=10&phase=ppo",
        "stage_id=10&source=eval",
        "stage_id=10&phase=bc&source=train",
        f"{WHERE}&limit=2049",
        f"{WHERE}&offset=-1",
    ],
)
def test_a_game_needs_a_phase_a_source_and_a_sane_window(api, query):
    assert api.refusal("get", f"rollouts/000000036-1?{query}")[:2] == (400, 4004)


@pytest.mark.parametrize("content", [None, b"", b'{"meta": {', b'{"a": 1}'])
def test_a_missing_truncated_or_foreign_file_is_named(api, game, content):
    url, path = game
    path.unlink() if content is None else path.write_bytes(content)
    assert api.refusal("get", url)[:2] == (404, 4002)
    assert path.name in api.message


def test_a_file_with_only_steps_is_handed_over_gaps_and_all(api, game):
    url, path = game
    document = json.loads(path.read_text())
    del document["trace"], document["steps"][3]
    path.write_text(json.dumps(document))
    assert api.get(url)["rollout"] == document


@pytest.mark.parametrize("rollout_id", ["..", "%2e%2e%5cindex", "000000036-1%00", "000000001-1"])
def test_an_id_is_only_ever_looked_up_in_the_index(api, rollout_id):
    assert api.refusal("get", f"rollouts/{rollout_id}?{WHERE}") == (404, 4002, "unknown_rollout")


def test_a_preview_of_a_trimmed_game_is_empty_and_no_error(api):
    reply = api.client.get(f"/api/rollouts/000000001-1?{WHERE}&preview=true")
    assert (reply.status_code, reply.content) == (204, b"")
