import pytest

from stages.formats.curriculum import StagePhase
from training.runs.phase.planning import StartOptions, plan_run, teacher_after

OFF = {"ppo.safety_weight": 0.0, "ppo.hard_position_share": 0.0, "ppo.opening_share": 0.0}


@pytest.mark.parametrize(
    ("recipe", "teacher", "demos", "expected"),
    [
        ("standard", "cycle", None, {}),
        ("standard", "tree", None, {"snake.teacher": "tree"}),
        ("standard", "bot:greedy", None, {"snake.teacher": "cycle"} | OFF),
        ("standard", "cycle", "a digest", {"snake.teacher": "cycle"} | OFF),
        ("vision", "pretrained", None, {}),
        ("vision", "bot:greedy", None, {"snake.teacher": "streets"}),
    ],
)
def test_ppo_is_pulled_towards_no_teacher_but_that_of_its_bc(recipe, teacher, demos, expected):
    bc = plan_run(StagePhase(10, "bc"), StartOptions(recipe, flags={"snake.teacher": teacher})).run
    assert teacher_after(bc.replace(demos_sha256=demos), recipe) == expected
