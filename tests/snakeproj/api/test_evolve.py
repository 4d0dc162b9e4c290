import threading

import pytest

from stages.formats.rl_loop import LoopFolder, LoopMetrics
from stages.storage import lines
from tests.support.commands import run, succeed
from tests.support.scripted import queued, run_launch
from tests.training.algorithms.rl_loop.games import store_a_lost_game
from training.runs.kinds.explanation import ExplanationJob
from training.runs.kinds.rl_loop import LoopRun
from training.runs.lifecycle import control, slot

FIRST = LoopRun(LoopFolder.of_id(1))
TINY = """rl_loop:
  training: {max_episodes: 4, eval_interval: 2}
  attribution: {sample_size: 2}
  effort: {eval_games: 2, held_out_games: 2, anchor_batch: 4, horizon: 5, updates: 1}
"""


def stage_files(data_dir):
    return {path: path.stat().st_mtime_ns for path in (data_dir / "stages").rglob("*") if path.is_file()}


@pytest.mark.slow
def test_a_run_holds_the_slot_leaves_the_stages_alone_and_gives_a_policy(api, data_dir):
    api.get("stages")
    before = stage_files(data_dir)
    assert api.post("evolve", policy="10/bc/best", config=TINY)["status"] == "queued"
    assert api.refusal("post", "stages/20/resume") == (409, 4003, "slot_busy")
    assert api.refusal("post", "evolve", {"env": "Taxi"}) == (409, 4003, "slot_busy")

    held = []
    run_launch(queued(FIRST), on_beat=lambda progress: held.append(slot.is_busy()))
    detail = api.get("evolve/1")
    assert all(held) and not slot.is_busy()
    assert (detail["status"], [line["episode"] for line in detail["metrics"]]) == ("finished", [0, 2, 4])
    assert detail["questions"][0]["answer"]
    assert stage_files(data_dir) == before
    assert api.refusal("post", "evolve/1/resume") == (409, 4001, "run_finished")
    assert succeed("evaluate evolve/1/best --games 2 --json").document["size"] == 10


@pytest.mark.slow
def test_a_pretrained_policy_evolves_into_one_that_compare_export_and_pin_accept(api, tmp_path):
    api.post("evolve", policy="pretrained:10", config=TINY.replace("episodes: 4", "episodes: 2"))
    run_launch(queued(FIRST))
    asked = {one["topic"]: one for one in api.get("evolve/1")["questions"]}
    assert asked["what_if"]["move"]["action"] in ("left", "straight", "right")
    assert asked["held_out"]["move"] is None

    compared = succeed("compare evolve/1/latest pretrained:10 --games 2 --json").document
    assert [score["games"] for score in compared["scores"]] == [2, 2]
    succeed("export evolve/1/best --onnx", tmp_path / "best.onnx")
    assert (tmp_path / "best.onnx").stat().st_size > 0
    assert api.post("pins", policy="evolve/1/best", name="cured")["size"] == 10
    assert api.post("evolve", policy="cured")["status"] == "queued"


def test_the_curves_of_a_long_run_span_all_of_it(api):
    api.post("evolve", env="CliffWalking", config=TINY)
    evals = (LoopMetrics(episode=number, success_rate=0, exploration_rate=0) for number in range(1002))
    lines.append(FIRST.folder.journal("metrics"), *evals)
    assert [line["episode"] for line in api.get("evolve/1")["metrics"]] == [*range(0, 1001, 4), 1001]


def test_a_stopped_run_resumes_and_its_old_launch_does_nothing(api):
    api.post("evolve", env="CliffWalking", config=TINY)
    old = queued(FIRST)
    assert api.post("evolve/1/stop")["status"] == "paused"
    assert api.refusal("post", "evolve/1/stop") == (409, 4001, "not_running")
    assert api.refusal("post", "evolve/1/resume", {"seed": 9}) == (400, 4004, "bad_parameter")
    api.post("evolve/1/resume")
    assert run_launch(old) is None

    pause = threading.Event()
    pause.set()
    assert run_launch(queued(FIRST), pause)["ended_by"] == "stop"
    assert api.get("evolve")[0]["status"] == "paused"
    assert succeed("evolve --resume 1 --json").document["episodes"] == 4


def test_a_run_whose_last_comparison_is_skipped_is_called_paused_and_resumes_to_make_it(api):
    api.post("evolve", env="CliffWalking", config=TINY.replace("held_out_games: 2", "held_out_games: 8"))
    hurry = threading.Event()
    hurry.set()
    stats = run_launch(queued(FIRST), at_once=hurry)
    assert (stats["episodes"], stats["ended_by"], api.get("evolve/1")["status"]) == (4, "stop", "paused")
    assert succeed("evolve --resume 1 --json").document["ended_by"] == "max_episodes"


def test_a_run_whose_process_is_gone_says_so_and_frees_the_slot(api):
    api.post("evolve", env="Taxi")
    control.repair(FIRST, queued_too=True)
    assert (api.get("evolve/1")["status"], slot.is_busy()) == ("crashed", False)
    assert api.post("evolve/1/resume")["status"] == "queued"


def test_a_damaged_run_is_listed_with_its_file_s_name(api, data_dir):
    api.post("evolve", env="Taxi")
    (data_dir / "evolve" / "1" / "run.json").write_text("{")
    assert "evolve/1/run.json" in api.get("evolve")[0]["last_error"]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({}, "bad_parameter"),
        ({"policy": "some/file.pt"}, "bad_policy"),
        ({"policy": "teacher:tree"}, "bad_policy"),
        ({"env": "a_module:World-v0"}, "unsuitable_environment"),
        ({"env": "Taxi", "config": "rl_loop: {learning: {rate: 1}}"}, "bad_setting"),
        ({"env": "Taxi", "config": "rl_loop: {enabled: false}"}, "loop_disabled"),
    ],
)
def test_a_bad_start_is_refused_and_leaves_no_run(api, body, reason):
    assert api.refusal("post", "evolve", body) == (400, 4004, reason)
    assert api.get("evolve") == []


def test_the_command_reports_both_rates_and_an_action_for_each_state(tmp_path):
    (tmp_path / "loop.yaml").write_text(TINY)
    result = succeed("evolve --env CliffWalking --json --config", tmp_path / "loop.yaml").document
    assert (result["success_rate_before"], len(result["greedy_actions"])) == (0.0, 48)
    assert 0 <= result["success_rate"] <= 1
    assert "trained on CliffWalking, so it has no Snake policy" in run("evaluate evolve/1/best").refusal


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("evolve", "Give one of"),
        ("evolve --env Pendulum-v1", "actions are not discrete"),
        ("evolve teacher:tree", "no weights"),
        ("evolve missing.pt", "missing.pt"),
        ("evolve --env Taxi --config missing.yaml", "missing.yaml"),
        ("evolve --resume 7", "no RL Loop run 7"),
    ],
)
def test_the_command_refuses_with_the_cause_and_leaves_no_run(data_dir, line, cause):
    assert cause in run(line).refusal
    assert not (data_dir / "evolve").exists()


@pytest.mark.slow
def test_a_lost_game_is_explained_once_with_its_alternative(api):
    rollout_id, fatal_step = store_a_lost_game()
    path, where = f"rollouts/{rollout_id}/explanation", {"stage_id": 10, "phase": "bc", "source": "manual"}
    job_id = api.post(path, **where)["job"]["job_id"]
    assert all(row["active_job_id"] is None for row in api.get("checkpoints"))
    run_launch(queued(ExplanationJob.of_id(job_id)))

    explanation = api.get(f"explanations/{job_id}")["explanation"]
    decisive, moves = explanation["decisive"], explanation["alternative"]["trace"]["actions"]
    assert (decisive["step"], decisive["cause"], decisive["action"]) == (fatal_step, "wall", "S")
    assert moves[: fatal_step + 2] == "S" * fatal_step + decisive["alternative"] + "R"
    assert api.post(path, **where)["explanation"] == explanation


def test_a_won_game_has_no_loss_to_explain(api):
    won = next(game for game in api.get("rollouts?source=eval") if game["end_reason"] == "win")
    where = {name: won[name] for name in ("stage_id", "phase", "source")}
    assert api.refusal("post", f"rollouts/{won['rollout_id']}/explanation", where) == (409, 4001, "not_lost")
