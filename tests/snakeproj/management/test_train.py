"""How `train` moves through phases and stages. test_real_training.py has it learn."""

import pytest

from stages.formats.curriculum import StagePhase
from stages.formats.pins import PinFolder
from stages.models import Pin, Stage
from tests.support.commands import run, succeed
from tests.support.folders import DAMAGES, contents, edit_json
from tests.support.scripted import identity, launch
from training.algorithms.timing import Pace
from training.runs.kinds import stage as controls
from training.runs.lifecycle import slot
from training.runs.phase.description import read_run

pytestmark = pytest.mark.usefixtures("script")

OLD_BESTS = [("bc", "000000002"), ("ppo", "000000001")]


def outline(line):
    phases = succeed(f"train --json {line}").document["phases"]
    return [(one["stage_id"], one["phase"], one["status"], one["episode"]) for one in phases]


def test_each_phase_runs_to_its_budget_and_all_but_the_last_are_completed(script):
    assert outline("--stage 10,20 --recipe fast") == [
        (10, "bc", "completed", 6),
        (10, "ppo", "completed", 3),
        (20, "bc", "completed", 6),
        (20, "ppo", "paused", 3),
    ]
    best = StagePhase(10, "ppo").checkpoint("best", "000000003")
    assert identity(script.opened[2]["parent"]) == identity(best)


def test_run_again_it_resumes_and_rounds_means_that_many_more():
    assert outline("--stage 10 --recipe fast --rounds 1")[1] == (10, "ppo", "paused", 1)
    assert outline("--stage 10") == [(10, "bc", "completed", 2), (10, "ppo", "paused", 3)]
    assert outline("--stage 10")[1] == (10, "ppo", "paused", 3)
    assert outline("--stage 10 --rounds 2")[1] == (10, "ppo", "paused", 5)


def test_one_phase_is_left_paused_and_completed_when_the_next_is_asked_for():
    assert outline("--stage 6 --recipe fast --phase bc --rounds 1") == [(6, "bc", "paused", 2)]
    assert outline("--stage 6 --phase ppo --rounds 1") == [(6, "ppo", "paused", 1)]
    assert Stage.objects.load(6).bc_status == "completed"


def test_minutes_apply_to_each_phase():
    phases = succeed("train --json --stage 10 --recipe fast --minutes 0").document["phases"]
    assert [(one["status"], one["ended_by"]) for one in phases] == [
        ("completed", "minutes"),
        ("paused", "minutes"),
    ]


def test_a_stop_from_outside_ends_the_whole_command(script):
    script.during_round = lambda learner, monitor: controls.stop(10)
    assert [status for _, _, status, _ in outline("--stage 10 --recipe fast")] == ["paused", "not_started"]


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--recipe vision", "recipe was fast, now vision"),
        ("--seed 5", "seed was 0, now 5"),
        ("--set bc.batch_size=3", "bc.batch_size was 512, now 3"),
        ("--set snake.teacher=teacher:cycle", "snake.teacher was streets, now cycle"),
        ("--inherit pretrained:10", "inherit was none, now pretrained:10"),
    ],
)
def test_a_flag_that_a_resume_cannot_honour_is_refused_with_the_way_to_start_afresh(data_dir, flags, named):
    succeed("train --stage 10 --phase bc --recipe fast --rounds 0")
    before = contents(data_dir)
    refusal = run(f"train --stage 10 {flags}").refusal
    assert named in refusal
    assert "`train --stage 10 --start-over`" in refusal
    assert contents(data_dir) == before
    succeed(f"train --stage 10 --start-over --rounds 0 {flags}")


@pytest.mark.parametrize(
    ("flags", "phase"),
    [
        ("--stage 10,20 --set bc.lr=0.5", "Stage 10 BC"),  # completed
        ("--stage 10,20 --set ppo.lr=0.5", "Stage 10 PPO"),
        ("--stage 20 --inherit latest", "Stage 20 BC"),
        ("--stage 10,20 --inherit none", "Stage 20 BC"),
        ("--stage 10,20 --recipe vision --start-over", "Stage 20 BC"),
    ],
)
def test_every_begun_phase_is_checked_before_any_is_trained_or_cleared(data_dir, flags, phase):
    succeed("train --stage 10,20 --recipe fast --rounds 0")
    succeed("stage reopen 10")
    before = contents(data_dir)
    assert f"{phase} has begun" in run(f"train {flags}").refusal
    assert contents(data_dir) == before


@pytest.mark.parametrize(
    "flags",
    [
        "--stage 5,6 --recipe fast --seed 3 --inherit best --set bc.lr=0.1 --set ppo.lr=0.2",
        "--stage 5,6 --recipe fast --inherit latest --set snake.teacher=teacher:cycle",
        "--stage 4,6 --recipe fast --inherit none --set snake.teacher=pretrained:10",
        "--stage 4,5 --inherit pretrained:10",
    ],
)
def test_the_very_same_command_resumes(flags):
    first, again = (outline(f"{flags} --rounds 1")[-1][-1] for _ in range(2))
    assert (first, again) == (1, 2)


def test_a_flag_may_say_what_a_phase_has_anyway_or_be_for_the_other_phase():
    succeed("train --stage 5 --phase bc --recipe fast --rounds 0")
    same = "--seed 0 --inherit none --set snake.teacher=teacher:streets --set snake.network=compact2"
    succeed(f"train --stage 5 --rounds 0 {same} --set ppo.lr=0.5")
    assert read_run(StagePhase(5, "ppo")).settings.ppo.lr == 0.5


def test_the_time_is_told_before_the_first_eval_and_hours_name_the_quicker_way(script):
    script.pace = Pace(round_seconds=540)
    quick = succeed("train --stage 10 --recipe standard --phase bc --rounds 0").err
    told = "A round takes about 9 minutes, and the rest of the budget (3 rounds) about 27 minutes."
    assert quick.index(told) < quick.index("Episode 0")
    assert "--start-over" not in quick
    script.pace = Pace(round_seconds=3000, once_seconds=1800)
    slow = succeed("train --stage 10 --phase bc --rounds 0").err
    assert "about 3 hours. That is hours on this device" in slow
    assert "`train --stage 10 --recipe vision --start-over`" in slow


def test_starting_over_keeps_what_was_learned_as_pins():
    succeed("train --stage 10 --recipe standard --rounds 1")
    old = [identity(StagePhase(10, phase).checkpoint("best", id)) for phase, id in OLD_BESTS]
    phases = succeed("train --json --stage 10 --recipe vision --start-over --rounds 0").document["phases"]
    assert [(one["recipe"], one["episode"]) for one in phases] == [("vision", 0)] * 2
    assert {identity(PinFolder.named(pin.name).weights) for pin in Pin.objects.rows()} == set(old)


@pytest.mark.parametrize(
    "flags",
    [
        "--phase ppo",
        "--inherit nobody",
        "--inherit 10/ppo/best",
        "--set vit.heads=7",
        "--stage 10,99",
        "--stage 10,30",
    ],
)
def test_a_start_over_that_is_refused_clears_nothing(data_dir, flags):
    succeed("train --stage 10 --rounds 1")
    before = contents(data_dir)
    assert run(f"train --stage 10 --recipe vision --start-over {flags}").refusal
    assert contents(data_dir) == before


def test_a_cut_game_says_so_in_an_export_and_in_the_admin(client, tmp_path):
    succeed("train --stage 10 --phase bc --rounds 0")  # the scripted evals have a cap of 5 steps
    assert (
        "The step cap cut this game at step 5."
        in succeed("export 10/bc/eval/best --gif", tmp_path / "a.gif").out
    )
    assert client.get("/admin/rollouts/rollout/").text.count(">cut at ") == 5


def endings(line):
    phases = succeed(f"train --json --stage 10 {line}").document["phases"]
    return [(one["episode"], one.get("ended_by")) for one in phases]


def test_a_bc_that_is_outgrown_trains_only_when_rounds_are_asked_for(script):
    script.outgrown = True
    assert endings("--phase bc") == endings("--phase bc") == [(0, "outgrown")]
    assert endings("--phase bc --rounds 1") == [(2, "budget")]
    assert endings("--start-over --recipe fast") == [(0, "outgrown"), (3, "budget")]


def test_a_target_ends_its_phase_at_the_first_eval_that_reaches_it():
    # BC's evals are at episodes 0, 2, 4 and 6, and each has a coverage of (episode + 2) / 100.
    assert endings("--set bc.target_coverage=0.035 --set ppo.target_coverage=0.02") == [
        (2, "target"),
        (0, "target"),
    ]
    assert endings("")[1] == (0, "target")
    assert endings("--rounds 2")[1] == (2, "budget")


def test_a_target_out_of_reach_leaves_the_budget_to_end_the_phase():
    assert endings("--phase bc --set bc.target_coverage=0.9") == [(6, "budget")]


def test_a_busy_slot_is_refused_and_a_crashed_run_is_resumed(monkeypatch):
    launch()
    assert "only one may" in run("train --stage 10").refusal
    monkeypatch.setattr(slot, "now_ms", lambda: 2**60)
    assert outline("--stage 10 --phase bc --rounds 1") == [(10, "bc", "paused", 2)]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("train --stage 3", "size 3"),
        ("train --stage 10,ten", "'ten'"),
        ("train --stage 20", "Stage 10 must be completed"),
        ("train --stage 10,30", "Stage 20 must be completed"),
        ("train --stage 10,20 --phase bc", "--phase"),
        ("train --stage 10 --phase ppo", "no BC"),
        ("train --stage 10 --recipe slow", "'slow'"),
        ("train --stage 10 --seed -1", "--seed"),
        ("train --stage 10 --minutes nan", "--minutes"),
        ("train --stage 10 --set ppo.clip=0", "ppo.clip"),
        ("train --stage 10 --set ppo.clp=1", "ppo.clp"),
        ("evaluate 10/ppo/best", "no checkpoint 'best'"),
        ("evaluate 10/dqn/best", "'dqn'"),
        ("evaluate absent.pt", "absent.pt"),
        ("evaluate teacher:oracle", "'oracle'"),
        ("evaluate teacher:tree --size 65", "size 65"),
        ("evaluate teacher:tree --games 0", "--games"),
        ("stage add 2", "size 2"),
        ("stage show 11", "Stage 11"),
        ("stage reset", "SIZE"),
        ("stage stop 10 --seed 1", "--seed"),
    ],
)
def test_bad_input_gets_one_line_that_names_it_and_changes_nothing(data_dir, line, named):
    result = run(line)
    assert named in result.refusal
    assert (len(result.refusal.splitlines()), result.out, result.err) == (1, "", "")
    assert not data_dir.exists()


def test_a_bad_variable_is_refused_before_anything_is_written(data_dir, monkeypatch):
    monkeypatch.setenv("PPO_LR", "fast")
    assert "PPO_LR" in run("train --stage 10").refusal
    assert not data_dir.exists()


def test_a_damaged_parent_is_refused_without_completing_its_phase(data_dir):
    succeed("train --stage 10 --phase bc --recipe fast --rounds 0")
    DAMAGES["truncated"](StagePhase(10, "bc").checkpoint("best", "000000000"))
    before = contents(data_dir)
    assert "best/000000000.pt" in run("train --stage 10 --phase ppo").refusal
    assert "best/000000000.pt" in run("evaluate 10/bc/best").refusal
    assert contents(data_dir) == before


def test_a_command_that_finds_nothing_left_to_train_ends_by_saying_so():
    assert "nothing_trained" not in succeed("train --json --stage 10").document
    assert succeed("train --json --stage 10").document["nothing_trained"] == "budget"
    assert succeed("train --stage 10").out.splitlines()[-1].startswith("Nothing was trained: the budget")
    assert succeed("train --json --stage 10 --phase bc").document["nothing_trained"] == "completed"


@pytest.mark.parametrize(
    "setting", ["ppo.rollout_steps=1e12", "snake.ranking_games=1e9", "bc.student_samples=1e9"]
)
def test_a_count_that_no_memory_could_hold_is_refused_by_name(data_dir, setting):
    refusal = run(f"train --stage 10 --set {setting}").refusal
    assert setting.partition("=")[0] in refusal
    assert ("at most" in refusal, data_dir.exists()) == (True, False)


def test_an_unknown_setting_gets_no_far_fetched_guess():
    assert run("train --stage 10 --set snake.apple_colour=2").refusal.endswith(
        "no setting 'snake.apple_colour'."
    )


def test_a_run_from_before_counts_had_limits_still_resumes():
    succeed("train --stage 10 --phase bc --rounds 0")
    edit_json(StagePhase(10, "bc").run, lambda run: run["settings"]["snake"].update(ranking_games=200_000))
    edit_json(StagePhase(10, "bc").run, lambda run: run.pop("revision"))
    assert outline("--stage 10 --phase bc --rounds 1") == [(10, "bc", "paused", 2)]
