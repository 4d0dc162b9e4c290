"""The `vision` recipe, with real learners on tiny budgets."""

import json
from dataclasses import replace

import pytest

from stages.formats.curriculum import StagePhase
from tests.support.commands import run, succeed
from tests.support.folders import raw_lines, use_data_dir
from training import load_policy
from training.runs.phase.description import read_run
from training.settings.phase import VitSettings

pytestmark = pytest.mark.slow

TINY = {
    "snake.ranking_games": 0,
    **{f"{phase}.episodes_per_train": 1 for phase in ("bc", "ppo")},
    **{f"{phase}.eval_max_steps": 8 for phase in ("bc", "ppo")},
    "bc.student_samples": 64,
    "ppo.rollout_steps": 64,
    "ppo.value_warmup_steps": 0,
}
SHAPE = VitSettings(channels=4, blocks=0, width=12, layers=2, heads=3, egocentric=True, class_token=True)
SHAPED = "--set vit.channels=4 --set vit.blocks=0 --set vit.width=12 --set vit.layers=2 --set vit.heads=3"


@pytest.fixture(autouse=True)
def tiny(settings):
    settings.SNAKE_OVERRIDES = TINY


def test_the_shape_is_taken_from_the_parent_by_ppo_and_by_the_next_stage():
    succeed(f"train --stage 4 --phase bc --recipe vision --rounds 1 {SHAPED}")
    assert "differs" not in succeed("train --stage 4,6 --rounds 1").err
    assert "differs" not in succeed("train --stage 6 --rounds 0").err
    for folder in (StagePhase(4, "ppo"), StagePhase(6, "bc"), StagePhase(6, "ppo")):
        assert read_run(folder).settings.vit == SHAPE
        assert load_policy(folder.checkpoint("latest", "000000001")).network.architecture.vit == SHAPE


@pytest.mark.parametrize("flags", ["--set vit.heads=1", "--recipe standard", "--set snake.network=compact"])
def test_another_shape_than_the_parents_is_refused_before_anything_starts(flags):
    succeed(f"train --stage 4 --phase bc --recipe vision --rounds 0 {SHAPED}")
    assert "inherit none" in run(f"train --stage 4 --phase ppo {flags}").refusal
    assert not StagePhase(4, "ppo").run.exists()


@pytest.mark.parametrize("recipe", ["vision", "standard"])
def test_weights_from_elsewhere_bring_their_shape_and_its_recipe(recipe):
    succeed(f"train --stage 5 --phase bc --recipe {recipe} --rounds 0 {SHAPED}")
    succeed("pin add", StagePhase(5, "bc").checkpoint("best", "000000000"), "theirs")
    succeed("train --stage 4 --phase bc --inherit theirs --rounds 0")
    heir = read_run(StagePhase(4, "bc"))
    shape = SHAPE if recipe == "vision" else replace(SHAPE, egocentric=False, class_token=False)
    assert (heir.recipe, heir.settings.vit) == (recipe, shape)


@pytest.mark.parametrize("flags", ["--set vit.width=30 --set vit.heads=2", "--set vit.heads=7"])
def test_a_width_that_cannot_be_split_is_refused_by_name(data_dir, flags):
    assert "vit.width must be a multiple of 4" in run(f"train --stage 4 --recipe vision {flags}").refusal
    assert not StagePhase(4, "bc").run.exists()


def test_a_run_repeats_to_the_same_weights_whatever_its_speed_trial_did(tmp_path, settings):
    succeed("train --stage 4 --recipe vision --rounds 2")
    source = StagePhase(4, "ppo").run
    use_data_dir(tmp_path / "again")
    assert succeed("train --json --from-run", source).document["repeat_of"]["matched"] is True


def test_a_run_from_before_shapes_were_settings_has_the_default_one():
    succeed("train --stage 4 --phase bc --recipe standard --rounds 0")
    path = StagePhase(4, "bc").run
    document = json.loads(path.read_text())
    del document["settings"]["vit"], document["revision"]
    path.write_text(json.dumps(document))
    assert read_run(StagePhase(4, "bc")).settings.vit == VitSettings(64, 2, 256, 6, 8, egocentric=False)


def teachers(size):
    runs = (read_run(StagePhase(size, phase)) for phase in ("bc", "ppo"))
    return [(run.teacher and run.teacher.name, run.settings.snake.planner) for run in runs]


def imitates_in_ppo(size):
    return "imitation_loss" in raw_lines(StagePhase(size, "ppo"))[-1]


@pytest.mark.parametrize(("size", "teacher"), [(10, "pretrained:10"), (9, "pretrained:any")])
def test_it_learns_from_the_shipped_network_of_its_board_and_keeps_its_safeguards(size, teacher):
    said = succeed(f"train --stage {size} --recipe vision --rounds 1").err
    assert f"learns from {teacher}, kept to the safe moves of teacher:streets" in said
    assert teachers(size) == [(teacher, "streets")] * 2 and imitates_in_ppo(size)
    bc = read_run(StagePhase(size, "bc")).settings.bc
    assert bc.safety_weight and bc.hard_position_share and bc.skip_forced_share


def test_a_bc_from_the_planner_alone_is_followed_by_a_ppo_from_the_planner_alone():
    succeed("train --stage 4 --phase bc --recipe vision --rounds 1 --set snake.teacher=tree")
    succeed("train --stage 4 --phase ppo --rounds 1")
    assert teachers(4) == [(None, "none")] * 2 and not imitates_in_ppo(4)
    assert "differs" not in succeed("train --stage 4 --phase ppo --rounds 0").err


def test_another_policy_is_kept_to_safe_moves_only_if_a_planner_is_named():
    command = "train --stage 4 --recipe vision --rounds 1 --set snake.teacher=bot:greedy"
    assert "these are off: bc.safety_weight" in succeed(command).err
    assert teachers(4) == [("bot:greedy", "none"), (None, "none")]
    succeed(f"{command} --start-over --set snake.planner=tree")
    assert teachers(4) == [("bot:greedy", "tree")] * 2


def test_a_setting_that_a_stored_run_lacks_is_off_whatever_its_recipe_says_now():
    succeed("train --stage 4 --phase bc --recipe vision --rounds 0")
    path = StagePhase(4, "bc").run
    document = json.loads(path.read_text())
    del (
        document["settings"]["vit"]["class_token"],
        document["revision"],
        document["settings"]["ppo"]["imitation_weight"],
    )
    path.write_text(json.dumps(document))
    settings = read_run(StagePhase(4, "bc")).settings
    assert (settings.vit.class_token, settings.ppo.imitation_weight) == (False, 0)


def test_from_nothing_it_learns_to_fill_a_small_board(settings):
    settings.SNAKE_OVERRIDES = {"bc.episodes_per_train": 3, "bc.budget_rounds": 2, "snake.ranking_games": 0}
    succeed("train --stage 4 --phase bc --recipe vision")
    assert succeed("evaluate 4/bc/best --games 50 --json").document["wins"] >= 45
