"""A run with no teacher and no demonstrations has no BC, however it is started."""

import pytest

from stages.errors import SnakeLabError
from stages.formats.curriculum import StageFolder, StagePhase, read_state
from stages.formats.experiments import ExperimentFolder
from stages.models import Phase, Pin, Stage
from tests.snakeproj.management.test_train import outline
from tests.support.commands import findings, run, succeed
from tests.support.folders import use_data_dir
from tests.support.scripted import identity, train
from training.runs.kinds import stage as controls
from training.runs.phase.description import read_run
from training.runs.phase.planning import StartOptions

pytestmark = pytest.mark.usefixtures("script")

SCRATCH = "--stage 6 --recipe scratch --rounds 1"


@pytest.mark.parametrize(
    "flags", ["--recipe scratch", "--recipe scratch --phase ppo", "--recipe fast --set snake.teacher=none"]
)
def test_it_trains_the_second_phase_alone_and_resumes_it(flags):
    assert outline(f"--stage 6 --rounds 1 {flags}") == [(6, "ppo", "paused", 1)]
    assert outline("--stage 6") == [(6, "ppo", "paused", 3)]
    assert read_run(StagePhase(6, "ppo")).parent is None
    assert Phase.objects.of(StagePhase(6, "bc")).skipped
    assert findings("doctor", "problem") == []


def test_a_teacher_brings_bc_back():
    assert [phase for _, phase, *_ in outline(f"{SCRATCH} --set snake.teacher=tree")] == ["bc", "ppo"]
    assert not read_state(6).bc_skipped


@pytest.mark.parametrize("steps", [["6,10 --recipe scratch"], ["6 --recipe scratch", "6,10"]])
def test_a_later_stage_inherits_the_earlier_ones_best_and_its_recipe(script, steps):
    found = [outline(f"--stage {step}") for step in steps][-1]
    assert found == [(6, "ppo", "completed", 3), (10, "ppo", "paused", 3)]
    assert identity(script.opened[-1]["parent"]) == identity(
        StagePhase(6, "ppo").checkpoint("best", "000000003")
    )
    assert Stage.objects.load(6).status == "completed"


def test_inherit_is_for_the_second_phase():
    succeed(f"train {SCRATCH} --inherit pretrained:10")
    assert read_run(StagePhase(6, "ppo")).parent.name == "pretrained:10"
    assert "inherit was pretrained:10" in run("train --stage 6 --inherit none").refusal


@pytest.mark.parametrize("command", ["train", "train --start-over", "experiment run x"])
def test_bc_alone_is_refused(command):
    assert "has no BC" in run(f"{command} {SCRATCH} --phase bc").refusal
    assert read_state(6).current_phase is None and not list(ExperimentFolder.every())


def test_a_stage_starts_over_with_bc_or_without():
    succeed("train --stage 6 --recipe fast --rounds 1")
    assert outline(f"{SCRATCH} --start-over") == [(6, "ppo", "paused", 1)]
    assert [phase for _, phase, *_ in outline("--stage 6 --recipe fast --start-over")] == ["bc", "ppo"]
    assert sorted(pin.recipe for pin in Pin.objects.rows()) == ["fast", "fast", "scratch"]


@pytest.mark.parametrize("named", ["bc", "ppo"])
def test_either_start_begins_the_stage_and_one_reset_clears_it(named):
    train(1, 10, named, StartOptions("scratch"))
    controls.complete(10)
    assert Stage.objects.load(10).status == "completed"
    controls.reopen(10)
    StageFolder(10).state.unlink()
    assert (read_state(10).bc_skipped, read_state(10).ppo_status) == (True, "paused")
    controls.reset(10)
    assert Stage.objects.load(10).status == "not_started"


def test_it_waits_for_the_previous_stage_like_any_other():
    with pytest.raises(SnakeLabError, match="Stage 10 must be completed"):
        controls.start(20, "ppo", StartOptions("scratch"))


def test_it_is_repeated_from_its_file(tmp_path):
    succeed(f"train {SCRATCH}")
    original = StagePhase(6, "ppo").run
    use_data_dir(tmp_path / "other")
    assert outline(f"--from-run {original}") == [(6, "ppo", "paused", 1)]


@pytest.mark.slow
def test_only_an_experiments_variants_with_a_teacher_have_bc():
    succeed("experiment run x --stage 6,8 --rounds 1 --games 1 --vary recipe=fast,scratch")
    folder = ExperimentFolder.find("x")
    fast, scratch = folder.read().trials
    assert len(fast.phases) == 4 and scratch.phases == ["v2-s0/6/ppo", "v2-s0/8/ppo"]
    first, second = map(read_run, folder.phases_of(scratch))
    assert (first.parent, second.parent.run_id) == (None, first.run_id)
