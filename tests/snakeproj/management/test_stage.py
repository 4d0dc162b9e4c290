import io

import pytest

from tests.support.commands import run, succeed
from tests.support.scripted import in_background, launch, train, until_stopped, wait_until
from training.runs.kinds.stage import probe

pytestmark = pytest.mark.usefixtures("script")


def test_an_added_stage_is_listed_in_order():
    succeed("stage add 12")
    assert [stage["size"] for stage in succeed("stage list --json").document] == [10, 12, 20, 30]
    assert "already exists" in run("stage add 12").refusal


def test_show_gives_the_phases_and_what_is_allowed():
    train(1)
    assert "paused, episode 2" in succeed("stage show 10").out
    assert "Allowed now: resume, complete, reset." in succeed("stage show 10").out
    detail = succeed("stage show 10 --json").document
    assert detail["phases"]["bc"]["checkpoints"][0]["id"] == "000000002"
    assert detail["actions"]["stop"]["reason"] == "not_running"


def test_complete_reopen_and_reset_answer_with_the_new_state():
    train(0)
    statuses = [
        succeed(f"stage {one} 10 --json --yes").document["bc_status"]
        for one in ("complete", "reopen", "reset")
    ]
    assert statuses == ["completed", "paused", "not_started"]


def test_stop_waits_until_the_run_has_paused(script):
    script.during_round = until_stopped
    with in_background(launch()):
        wait_until(lambda: probe(10).activity == "training")
        stopped = succeed("stage stop 10 --json").document
    assert (stopped["bc_status"], stopped["bc_episode"]) == ("paused", 1)


def test_with_no_server_a_start_points_to_serve_and_train():
    assert "`train --stage 10`" in run("stage start 10").refusal
    assert "Stage 10 must be completed" in run("stage start 20").refusal
    assert succeed("stage show 10 --json").document["bc_status"] == "not_started"


@pytest.mark.parametrize(("answer", "status"), [("\n", "paused"), ("y\n", "not_started")])
def test_at_a_terminal_reset_asks_first(monkeypatch, answer, status):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    train(0)
    monkeypatch.setattr("sys.stdin", Terminal(answer))
    assert "deletes all of Stage 10's BC" in run("stage reset 10").err
    assert succeed("stage show 10 --json").document["bc_status"] == status


def test_a_stage_added_by_mistake_is_removed_and_no_longer_blocks_the_next(script, data_dir):
    succeed("stage add 6")
    assert "Stage 6 must be completed" in run("train --stage 10 --rounds 0").refusal
    assert [stage["size"] for stage in succeed("stage remove 6 --json").document] == [10, 20, 30]
    assert not (data_dir / "stages/6").exists()
    assert "no Stage 6" in run("stage remove 6").refusal
    succeed("train --stage 10 --rounds 0")
    assert "reset it first" in run("stage remove 10").refusal
