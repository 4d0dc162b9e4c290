import json
import logging

import pytest

from stages.errors import BadParameter, MissingData
from stages.formats.curriculum import StagePhase
from tests.support.folders import DAMAGES, contents
from tests.support.scripted import finish, identity, run_launch, train
from training.policies.checkpoints import read_checkpoint
from training.runs.kinds import stage as controls
from training.runs.lifecycle.monitor import Limits
from training.runs.phase.description import read_run
from training.runs.phase.planning import StartOptions

BC, PPO = StagePhase(10, "bc"), StagePhase(10, "ppo")


@pytest.mark.parametrize(
    ("inherit", "file"),
    [
        (None, "best/000000001.pt"),
        ("best", "best/000000001.pt"),
        ("latest", "latest/000000003.pt"),
        ("none", None),
    ],
)
def test_a_stage_inherits_from_the_ppo_of_the_one_before(script, inherit, file):
    script.coverage = lambda episode: 0.9 if episode == 1 else 0.2
    finish(rounds=3)
    train(0, size=20, options=StartOptions(recipe="fast", inherit=inherit))
    assert identity(script.opened[-1]["parent"]) == identity(file and PPO.checkpoints / file)


def test_a_phase_stopped_in_the_queue_keeps_its_parent_through_that_ones_reset(script):
    finish(rounds=1)
    parent = identity(next((PPO.checkpoints / "best").iterdir()))
    controls.start(20, "bc", StartOptions(recipe="fast"))
    controls.stop(20)
    controls.reopen(10)
    controls.reset(10)
    run_launch(controls.resume(20), limits=Limits(rounds=0))
    assert identity(script.opened[-1]["parent"]) == parent
    assert "metrics_line" not in read_checkpoint(StagePhase(20, "bc").parent_weights)


def test_ppo_starts_from_the_best_bc_with_its_recipe_and_seed(script):
    script.coverage = lambda episode: 0.9 if episode == 2 else 0.2
    train(3, options=StartOptions(recipe="fast", seed=7))
    controls.complete(10)
    train(0, phase="ppo", options=StartOptions())
    run = json.loads(PPO.run.read_text())
    assert identity(script.opened[-1]["parent"]) == identity(BC.checkpoint("best", "000000002"))
    assert (run["recipe"], run["seed"], run["device"], run["network"]) == ("fast", 7, "cpu", "compact")
    assert run["parent"]["path"] == "stages/10/bc/checkpoints/best/000000002.pt"
    assert {"torch", "stable-baselines3", "python"} <= run["versions"].keys()


@pytest.mark.parametrize(
    "options", [StartOptions(recipe="standard"), StartOptions(flags={"snake.network": "vit"})]
)
def test_asking_for_another_network_than_the_parents_names_inherit_none(script, data_dir, options):
    finish()
    controls.actions(20)
    before = contents(data_dir)
    with pytest.raises(BadParameter, match="inherit none"):
        controls.start(20, "bc", options)
    assert contents(data_dir) == before
    controls.start(20, "bc", StartOptions(recipe="standard", inherit="none"))
    assert read_run(StagePhase(20, "bc")).settings.snake.network == "vit"


def test_a_network_that_overrode_its_recipe_is_handed_down(script):
    train(0, options=StartOptions(recipe="standard", flags={"snake.network": "compact"}))
    controls.complete(10)
    controls.start(10, "ppo", StartOptions(recipe="standard"))
    assert read_run(PPO).settings.snake.network == "compact"


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_parent_is_named_before_anything_changes(script, data_dir, damage):
    finish(phases=["bc"], rounds=0)
    DAMAGES[damage](BC.checkpoint("best", "000000000"))
    before = contents(data_dir)
    with pytest.raises(MissingData, match=r"stages/10/bc/checkpoints/best/000000000\.pt"):
        controls.start(10, "ppo")
    assert contents(data_dir) == before


def test_a_flag_beats_the_environment_and_a_resume_keeps_both_and_says_so(script, settings, caplog):
    settings.SNAKE_OVERRIDES = {"bc.lr": 0.5, "bc.batch_size": 9}
    train(0, options=StartOptions(recipe="fast", flags={"bc.batch_size": 3}))
    settings.SNAKE_OVERRIDES = {"bc.lr": 0.25}
    train(0)
    resumed = script.opened[-1]["spec"].settings.bc
    assert (resumed.lr, resumed.batch_size) == (0.5, 3)
    warnings = [record.getMessage() for record in caplog.records if record.levelno == logging.WARNING]
    assert warnings == ["It keeps its own settings, though the environment differs: bc.lr was 0.5, now 0.25."]


@pytest.mark.parametrize(
    "bad", [{"recipe": "slow"}, {"seed": -1}, {"seed": 2**32}, {"seed": True}, {"inherit": "all"}]
)
def test_a_bad_option_is_refused_by_name(bad):
    with pytest.raises(BadParameter, match=next(iter(bad))):
        StartOptions(**bad)
