import pytest
from torch import nn

from stages.errors import BadParameter
from stages.formats.curriculum import StagePhase
from tests.support.commands import run, succeed
from training import register_network
from training.runs.phase.description import read_run
from training.settings.phase import GUIDANCE, PHASE_SETTINGS
from training.settings.recipes import RECIPES, parse_flags
from training.settings.resolving import resolve

OF_THE_DEVICE = {"snake.device", "snake.precision", "snake.micro_batch"}


def left_automatic(settings):
    return {key for key, value in PHASE_SETTINGS.flatten(settings).items() if value == "auto"}


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("size", [4, 10, 15, 30, 64])
@pytest.mark.parametrize("phase", ["bc", "ppo"])
def test_only_what_depends_on_the_device_stays_automatic(recipe, size, phase):
    assert left_automatic(resolve(recipe, size, phase, {"ppo.rollout_max_steps": "auto"})) == OF_THE_DEVICE


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("size", [4, 10, 20, 30, 64])
@pytest.mark.parametrize("phase", ["bc", "ppo"])
def test_no_recipe_is_scored_by_recorded_games_that_a_cap_may_cut(recipe, size, phase):
    assert resolve(recipe, size, phase, {f"{phase}.eval_max_steps": 2048}).snake.ranking_games


def test_several_boards_keep_a_step_cap_each_and_play_the_largests_number_of_games():
    settings = resolve("fast", 10, "ppo", {"snake.more_sizes": "20"})
    assert (settings.ppo.eval_max_steps, settings.ppo.budget_rounds, settings.snake.ranking_games) == (
        "auto",
        3,
        64,
    )


def test_handovers_need_the_streets_teacher():
    shares = [
        (settings.bc.handover_share, settings.ppo.handover_share)
        for settings in (
            resolve("fast", 10, "ppo", {"snake.teacher": name}) for name in ("streets", "tree", "none")
        )
    ]
    assert shares == [(0.6, 0.5), (0, 0), (0, 0)]
    with pytest.raises(BadParameter, match=r"needs snake\.teacher=streets"):
        resolve("fast", 10, "ppo", {"snake.teacher": "tree", "ppo.handover_share": 0.1})


@pytest.mark.parametrize("guided", [False, True])
def test_guided_sets_those_of_its_four_parts_that_are_not_named(guided):
    found = PHASE_SETTINGS.flatten(
        resolve("fast", 10, "ppo", {"ppo.guided": guided, "ppo.shaping": not guided})
    )
    assert [found[key] for key in GUIDANCE] == [guided, not guided, guided, guided]


def test_a_planner_is_not_imitated_in_ppo():
    assert resolve("vision", 10, "ppo", {"snake.teacher": "tree"}).ppo.imitation_weight == 0


def test_a_run_keeps_its_numbers_beside_what_was_asked_for(script, settings):
    settings.SNAKE_OVERRIDES = {"bc.lr": 0.5}
    command = "train --stage 10 --phase bc --recipe fast --rounds 1 --set"
    succeed(f"{command} bc.budget_rounds=auto")
    stored = read_run(StagePhase(10, "bc"))
    assert (stored.flags, stored.environment) == ({"bc.budget_rounds": "auto"}, {"bc.lr": 0.5})
    assert (stored.settings.bc.budget_rounds, stored.settings.bc.eval_max_steps) == (3, 2048)
    succeed(f"{command} snake.ranking_games=auto --set bc.budget_rounds=3")
    assert "bc.budget_rounds was 3, now 5" in run(f"{command} bc.budget_rounds=5").refusal
    assert {opened["spec"].settings for opened in script.opened} == {stored.settings}


def test_a_name_with_a_joined_emoji_can_be_a_setting():
    assert parse_flags(["snake.teacher=👩\u200d🔬 best"]) == {"snake.teacher": "👩\u200d🔬 best"}


def test_a_plug_ins_name_may_begin_with_a_digit():
    register_network("2layer", nn.Flatten)
    succeed("train --stage 4 --phase bc --recipe fast --rounds 0 --set snake.network=2layer")
    assert read_run(StagePhase(4, "bc")).network == "2layer"
