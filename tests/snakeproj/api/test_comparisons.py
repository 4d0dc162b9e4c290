import json
import pkgutil
import shutil
from contextlib import suppress

import pytest
import torch

from snakeproj.api.comparisons import download_starts
from stages.errors import SnakeLabError
from stages.formats import checkpoints
from stages.formats.curriculum import StagePhase
from tests.support.commands import succeed
from tests.support.folders import edit_json
from tests.support.scripted import queued, run_launch
from training.runs.kinds.comparison import ComparisonJob
from training.runs.lifecycle.monitor import RunMonitor


def ask(api, *policies, **more):
    body = {"policies": policies or ("teacher:tree", "30/bc/best"), "size": 6, "games": 12} | more
    return api.post("comparisons", **body)["id"]


def play(api, comparison):
    with suppress(SnakeLabError):
        run_launch(queued(ComparisonJob.of_id(comparison)))
    return api.get(f"comparisons/{comparison}")


def test_the_result_is_the_commands_and_every_game_can_be_watched(api, monkeypatch):
    monkeypatch.setattr(
        "training.evaluation.contest.RECORDED_STEPS", 5 * 2048
    )  # three batches for each policy
    comparison = ask(api, seed=3)
    assert api.get(f"comparisons/{comparison}")["status"] == "queued"
    assert api.refusal("get", f"comparisons/{comparison}/games/0/0")[2] == "unknown_rollout"
    result = play(api, comparison)["result"]
    printed = succeed("compare teacher:tree 30/bc/best --size 6 --games 12 --seed 3 --json").document
    assert all(result[part] == printed[part] for part in ("verdict", "scores", "pairs"))
    for game in (0, 5, 11):
        pair = [api.get(f"comparisons/{comparison}/games/{game}/{policy}")["rollout"] for policy in (0, 1)]
        assert pair[0]["trace"]["start"] == pair[1]["trace"]["start"]
        for rollout, own in zip(pair, result["outcomes"], strict=True):
            assert rollout["meta"]["seed"] == result["seeds"][game]
            assert len(rollout["steps"]) == own["steps"][game]
            assert rollout["summary"]["end_reason"] == own["end_reasons"][game]
    assert api.refusal("get", f"comparisons/{comparison}/games/12/0") == (404, 4002, "unknown_rollout")


def test_it_keeps_its_own_starts_and_its_batches_take_them_in_turn(api, data_dir, monkeypatch):
    monkeypatch.setattr("training.evaluation.contest.RECORDED_STEPS", 5 * 2048)
    snakes = [[[x + 2, 1], [x + 1, 1], [x, 1]] for x in range(3)]
    text = json.dumps([{"size": 5, "snake": snake} for snake in snakes], indent=2)
    comparison = ask(api, "teacher:tree", "bot:greedy", size=None, starts=text, starts_file="=three.json")
    made = play(api, comparison)
    assert (made["size"], made["starts"]["file"], made["starts"]["positions"]) == (5, "=three.json", 3)
    games = [api.get(f"comparisons/{comparison}/games/{game}/1")["rollout"] for game in range(12)]
    assert [game["trace"]["start"]["snake"] for game in games] == snakes * 4
    assert api.get(f"comparisons/{comparison}/patterns/0")["foods"][0]["length"] == 3
    kept = data_dir.parent / "kept.jsonl"
    kept.write_bytes(download_starts(comparison).getvalue())
    again = succeed("compare teacher:tree bot:greedy --games 12 --json --starts", kept).document
    assert (again["pairs"], again["starts"]["digest"]) == (made["result"]["pairs"], made["starts"]["digest"])
    asked = {"policies": ["bot:greedy"] * 2, "starts": str(kept)}  # a path is only text
    assert api.refusal("post", "comparisons", asked) == (400, 4004, "bad_starts")
    assert api.post(f"comparisons/{comparison}/remove") == list(data_dir.glob("comparisons/*")) == []


def test_it_outlives_its_checkpoint_and_its_job(api, data_dir):
    comparison = ask(api, "30/bc/best", "30/bc/best")
    api.post("stages/30/reset")
    made = play(api, comparison)
    assert (made["result"]["verdict"]["key"], made["players"][0]["episode"]) == ("no_difference", 24)
    assert not list(data_dir.glob(".run/jobs/**/*.pt"))
    shutil.rmtree(data_dir / ".run")
    assert api.get(f"comparisons/{comparison}") == made
    assert [one["id"] for one in api.get("comparisons")] == [comparison]
    assert api.post(f"comparisons/{comparison}/remove") == []
    assert api.refusal("get", f"comparisons/{comparison}") == (404, 4002, "unknown_comparison")


def test_a_queued_comparison_is_cancelled_at_once(api):
    comparison = ask(api)
    assert api.refusal("post", f"comparisons/{comparison}/remove") == (409, 4001, "comparison_running")
    assert api.refusal("get", f"jobs/{comparison}")[2] == "unknown_job"
    cancelled = api.post(f"comparisons/{comparison}/cancel")
    assert (cancelled["status"], cancelled["error"]["reason"]) == ("failed", "job_cancelled")
    assert play(api, comparison) == cancelled
    assert api.refusal("post", f"comparisons/{comparison}/cancel") == (409, 4001, "comparison_ended")


def test_a_running_comparison_shows_progress_and_gives_up_when_cancelled(api, data_dir, monkeypatch):
    comparison, seen, report = ask(api, "teacher:tree", "teacher:cycle"), [], RunMonitor.report

    def watch(monitor, *progress):
        monitor.look_for_stop()
        report(monitor, *progress)
        monitor._beat()
        seen.append(api.get(f"comparisons/{comparison}")["progress"]["done"])
        if seen[-1] > 50:
            # Before the job has heeded it.
            assert api.post(f"comparisons/{comparison}/cancel")["error"]["reason"] == "job_cancelled"

    monkeypatch.setattr(RunMonitor, "report", watch)
    ended = play(api, comparison)
    assert (ended["error"]["reason"], ended["result"]) == ("job_cancelled", None)
    assert seen == sorted(seen)
    assert seen[0] < 10 < 50 < seen[-1] < 100
    assert not list(data_dir.glob("comparisons/*/games.zip"))


def test_weights_that_do_not_load_forfeit_by_their_own_name(api):
    path = checkpoints.find(StagePhase(30, "bc"), "best").file()
    torch.save(torch.load(path) | {"weights": {}}, path)
    teacher, broken = play(api, ask(api))["result"]["scores"]
    assert (teacher["wins"], broken["end_reasons"]) == (12, {"raised": 12})
    assert "checkpoint 30/bc/best:" in broken["faults"]["raised"]


@pytest.mark.parametrize(
    "step", ["training.runs.kinds.comparison._archive", "training.evaluation.contest.pair_up"]
)
def test_a_cancel_is_heeded_while_games_are_stored_and_pairs_are_measured(api, monkeypatch, step):
    comparison, calls, original = ask(api, *["teacher:tree"] * 3), [], pkgutil.resolve_name(step)
    monkeypatch.setattr(RunMonitor, "stop_at_once", lambda monitor: bool(calls))
    monkeypatch.setattr(step, lambda *given: calls.append(step) or original(*given))
    assert (play(api, comparison)["status"], len(calls)) == ("failed", 1)


def test_a_stored_verdict_is_judged_anew_from_its_figures(api, data_dir):
    comparison = play(api, ask(api, "teacher:tree", "teacher:cycle", size=8, games=20))
    assert comparison["result"]["verdict"]["key"] == "fewer_steps"
    edit_json(
        data_dir / "comparisons" / comparison["id"] / "result.json",
        lambda result: result["pairs"][0].update(both_won=17, only_second_won=3),
    )
    assert api.get(f"comparisons/{comparison['id']}")["result"]["verdict"]["key"] == "only_fewer_steps"


def test_damage_is_named_and_hides_no_other_comparison(api, data_dir):
    whole, broken = ask(api), play(api, ask(api))["id"]
    (data_dir / "comparisons" / broken / "games.zip").write_bytes(b"PK")
    assert api.refusal("get", f"comparisons/{broken}/games/0/0") == (404, 4002, "damaged_file")
    (data_dir / "comparisons" / broken / "comparison.json").write_text("{")
    assert [one["id"] for one in api.get("comparisons")] == [whole]


def test_a_comparison_that_cannot_be_queued_leaves_nothing(api, data_dir, monkeypatch):
    def refuse(job_id):
        raise SnakeLabError("broker_unavailable", "No broker.")

    monkeypatch.setattr("snakeproj.api.comparisons.send", refuse)
    assert api.refusal("post", "comparisons", {"policies": ["10/bc/best"] * 2})[2] == "broker_unavailable"
    assert (api.get("comparisons"), list(data_dir.glob(".run/jobs/**/*.pt"))) == ([], [])


def test_a_query_or_a_form_lists_policies_by_repeating_the_name(api):
    asked = "policies=teacher:tree&policies=teacher:cycle&games=3"
    by_form = api.client.post("/api/comparisons", asked, "application/x-www-form-urlencoded").json()
    for made in (by_form, api.post(f"comparisons?{asked}")):
        assert (made["policies"], made["games"]) == (["teacher:tree", "teacher:cycle"], 3)


def test_the_board_is_the_policies_own_unless_they_differ(api):
    assert api.post("comparisons", policies=["teacher:tree", "20/bc/best"])["size"] == 20
    assert api.refusal("post", "comparisons", {"policies": ["10/bc/best", "20/bc/best"]})[2] == "sizes_differ"
    for bad in (
        {"policies": ["teacher:tree"]},
        {"games": 1001},
        {"size": 3},
        {"seed": -1},
        {"move_seconds": "nan"},
    ):
        assert api.refusal("post", "comparisons", {"policies": ["teacher:tree"] * 2} | bad)[:2] == (400, 4004)
        assert next(iter(bad)) in api.message
