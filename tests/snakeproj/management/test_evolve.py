"""`evolve` after a kill, and `doctor` on its runs."""

import json
import subprocess
import sys

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from stages.formats.rl_loop import LoopFolder
from tests.support.commands import findings, run, succeed
from tests.support.folders import DAMAGES, contents
from tests.system.serving import ROOT, wait_for
from training.runs.kinds.rl_loop import LoopRun, loop_status
from training.runs.lifecycle import control, slot
from training.settings.rl_loop import LoopSettings

RUN = LoopFolder.of_id(1)
TINY = """rl_loop:
  training: {max_episodes: %d, eval_interval: 2, save_interval: 6}
  attribution: {sample_size: 2}
  environment: {max_steps: 10}
  effort: {eval_games: 2, held_out_games: 2, anchor_batch: 4, updates: 1}
"""


@pytest.fixture
def evolve(tmp_path):
    def arguments(episodes):
        (tmp_path / "loop.yaml").write_text(TINY % episodes)
        return ["evolve", "--env", "CliffWalking", "--json", "--config", str(tmp_path / "loop.yaml")]

    return arguments


def journal(name):
    return [json.loads(line) for line in RUN.journal(name).read_text().splitlines()]


def episodes():
    return stats.episodes if (stats := RUN.read_stats()) else 0


def status():
    return loop_status(control.probe(LoopRun(RUN)), RUN.read_stats())


@pytest.mark.slow
def test_a_killed_run_says_so_frees_the_slot_and_resumes_with_no_line_lost_or_repeated(evolve):
    with subprocess.Popen([sys.executable, ROOT / "manage.py", *evolve(10**9)]) as process:
        try:
            wait_for(lambda: process.poll() is not None or episodes() > 6, "work after the first save")
        finally:
            process.kill()
    assert (status(), slot.is_busy()) == ("crashed", False)
    assert "RL Loop run 1 was cut off; `evolve --resume 1` goes on." in findings("doctor", "note")

    plan, last = json.loads(RUN.run.read_text()), episodes() + 12
    plan["settings"]["training.max_episodes"] = last  # so that it ends by itself
    RUN.run.write_text(json.dumps(plan))
    assert succeed("evolve --resume 1 --json").document["episodes"] == last
    played = [game["id"] for game in journal("trajectories") if "from" in game]
    assert played == [f"episode-{number + 1}" for number in range(last)]
    assert [one["id"] for one in journal("questions")] == [
        f"q{n + 1}" for n in range(len(journal("questions")))
    ]
    points = EventAccumulator(str(RUN.root / "tensorboard")).Reload().Scalars("Success/rate")
    assert [point.step for point in points] == [one["episode"] for one in journal("metrics")]
    assert [point.step for point in points] == list(range(0, last + 1, 2))


def test_doctor_names_a_run_s_damaged_files_and_writes_them_anew_from_its_state(evolve, data_dir):
    succeed(*evolve(4))
    sound, damaged = contents(RUN.root), ("policies/best.pt", "policies/latest.pt", "stats.json")
    assert findings("doctor", "problem") == []
    for name in damaged:
        DAMAGES["truncated"](RUN.root / name)
    (RUN.root / ".state.pt.tmp").touch()
    with RUN.journal("metrics").open("a") as file:
        file.write('{"vers')

    found = " ".join(findings("doctor", "problem"))
    assert all(f"evolve/1/{name}" in found for name in (*damaged, ".state.pt.tmp", "metrics.jsonl"))
    assert findings("doctor --repair", "problem") == []
    mended = contents(RUN.root)
    assert [path for path in sound if mended[path] != sound[path] and "state" not in str(path)] == []
    assert status() == "finished"


@pytest.mark.parametrize("name", ["state.pt", "run.json"])
def test_doctor_cannot_mend_what_a_resume_needs_and_leaves_the_results_alone(evolve, name):
    succeed(*evolve(2))
    DAMAGES["truncated"](RUN.root / name)
    before = contents(RUN.root)
    (problem,) = findings("doctor --repair", "problem")
    assert name in problem and problem.endswith("RL Loop run 1 cannot be resumed.")
    assert contents(RUN.root) == before


def test_doctor_leaves_a_live_run_alone():
    LoopRun.start(None, "Taxi", 0, LoopSettings())
    assert "RL Loop run 1 is training, so its files were not checked." in findings("doctor", "note")
    assert "stop it first" in run("doctor --repair").refusal


def test_the_result_gives_the_return_and_the_test_and_warns_of_one_that_never_passes(tmp_path):
    never = "100, success: positive_reward, options: {sutton_barto_reward: true}}"
    (tmp_path / "loop.yaml").write_text((TINY % 4).replace("10}", never))
    result = succeed(
        "evolve", "--env", "CartPole", "--json", "--config", str(tmp_path / "loop.yaml")
    ).document
    assert (result["success_test"], result["return_before"]) == ("positive_reward", -1)
    assert "environment.success: terminated" in result["warning"]


def test_a_run_whose_plan_names_no_revision_keeps_the_test_that_auto_meant():
    LoopRun.start(None, "Acrobot", 0, LoopSettings())
    assert LoopRun(RUN).open_trainer().get_stats()["success_test"] == "terminated"
    plan = json.loads(RUN.run.read_text())
    del plan["revision"]
    RUN.run.write_text(json.dumps(plan))
    assert LoopRun(RUN).open_trainer().get_stats()["success_test"] == "positive_reward"
