"""A user's network, and a policy as the teacher."""

import sys

import pytest
from torch import nn

from stages.formats.curriculum import StagePhase
from tests.support.commands import findings, run, succeed
from tests.support.folders import contents, raw_lines, use_data_dir
from training import register_network
from training.policies.outside import plugins
from training.registry import NETWORKS
from training.runs.phase.description import read_run

SMALL = "bc.episodes_per_train=2 bc.student_samples=64 ppo.episodes_per_train=1 ppo.rollout_steps=128"
SMALL += " ppo.value_warmup_steps=128 snake.ranking_games=0"
QUICK = "--recipe fast --rounds 1 " + " ".join(f"--set {setting}" for setting in SMALL.split())
MINE = f"{QUICK} --set snake.network=mine"
PLUGIN = """
from torch import nn
import training
print("hi")
training.register_network("mine", lambda: nn.LazyLinear(8), "ahead")
"""


@pytest.fixture(autouse=True)
def nothing_plugged_in(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(plugins, "_loaded", set())
    yield
    NETWORKS.pop("mine", None)
    plugins._entry_points.cache_clear()


@pytest.mark.slow
def test_a_plugin_reaches_the_processes_of_an_experiment(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(PLUGIN)
    monkeypatch.setenv("SNAKE_PLUGINS", '"mine.py, "')
    (variant,) = succeed(f"experiment run a --stage 4 {MINE} --games 2 --jobs 2 --json").document["variants"]
    assert variant["trials"][0]["status"] == "completed"


def test_an_entry_point_is_loaded_and_a_broken_plugin_is_named(tmp_path, monkeypatch):
    (tmp_path / "theirs.py").write_text(PLUGIN)
    (info := tmp_path / "theirs-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: theirs\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[snakelab.plugins]\ntheirs = theirs\n")
    sys.path.append(str(tmp_path))
    plugins._entry_points.cache_clear()
    succeed("pin list")
    assert "mine" in NETWORKS
    monkeypatch.setenv("SNAKE_PLUGINS", "absent.py")
    assert "plug-in absent.py failed" in run("pin list").refusal


@pytest.mark.parametrize(
    ("build", "stages", "shapes"),
    [
        (lambda: nn.Linear(5, 5), "4", ["(2, 11, 4, 4)", "5x5"]),
        (lambda: nn.Conv2d(11, 3, 1), "4", ["(2, 11, 4, 4)", "(2, 3, 4, 4)"]),
        (nn.Flatten, "4,6", ["(2, 176)", "(2, 396)"]),
        (lambda: nn.Sequential(nn.Flatten(), nn.LazyLinear(4)), "4,6", ["(2, 11, 6, 6)", "176x4"]),
    ],
)
def test_a_network_that_does_not_fit_is_refused_at_the_start_with_the_shapes(build, stages, shapes, data_dir):
    register_network("mine", build)
    for command in ("train", "experiment run a"):
        refusal = run(f"{command} --stage {stages} {MINE}").refusal
        assert all(shape in refusal for shape in shapes), refusal
    assert not {"stages", "experiments"} & {path.name for path in data_dir.glob("*")}


@pytest.mark.parametrize("changed", [False, True])
def test_weights_whose_network_is_gone_or_changed_are_never_taken_for_damage(changed, data_dir):
    register_network("mine", lambda: nn.LazyLinear(8), "ahead")
    succeed(f"train --stage 4 --phase bc {MINE}")
    original, before = NETWORKS.pop("mine"), contents(StagePhase(4, "bc").checkpoints)
    if changed:
        register_network("mine", lambda: nn.LazyLinear(9), "ahead")
    for line in ("evaluate 4/bc/best", "train --stage 4 --phase bc --rounds 1"):
        assert "'mine'" in run(line).refusal
    assert findings("doctor --repair", "repaired") == findings("doctor", "problem") == []
    assert contents(StagePhase(4, "bc").checkpoints) == before
    NETWORKS["mine"] = original
    succeed("train --stage 4 --phase bc --rounds 1")


@pytest.mark.slow
def test_a_bot_teaches_bc_and_the_run_keeps_its_copy_but_a_repeat_must_name_it(tmp_path):
    (bot := tmp_path / "left.py").write_text("act = lambda states: ['L'] * len(states)")
    taught = f"{QUICK} --set snake.teacher=left.py:act"
    assert "needs a planner's safe moves" in run(f"train --stage 4 {taught} --set bc.safety_weight=1").refusal
    said = succeed(f"train --stage 4 {taught}").err
    assert "these are off: bc.safety_weight" in said and "those of teacher:streets" in said
    bc = StagePhase(4, "bc")
    assert raw_lines(bc)[-1]["accuracy"] == 1
    assert read_run(StagePhase(4, "ppo")).settings.snake.teacher == "streets"
    assert "completed" in succeed(f"experiment run a --stage 4 --phase bc --games 2 {taught}").out
    bot.unlink()
    assert "2 of 2 trials have ended." in succeed("experiment run a --seeds 1").out
    original = bc.run
    use_data_dir(tmp_path / "fresh")
    assert "If you trust it" in run("train --from-run", original).refusal
    assert "identical" in succeed("train --set snake.teacher=left.py:act --from-run", original).out


@pytest.mark.slow
def test_a_network_is_distilled_into_another():
    more = "--set bc.student_samples=4096 --set bc.episodes_per_train=6 --set snake.ranking_games=0"
    more += " --set bc.optimizer=adamw"  # over so few steps, it is the quicker
    succeed(f"train --stage 6 --phase bc --recipe fast --rounds 1 {more} --set snake.teacher=pretrained:10")
    assert raw_lines(StagePhase(6, "bc"))[-1]["accuracy"] > 0.75
    assert "no policy named 'tre'" in run(f"train --stage 4 {QUICK} --set snake.teacher=tre").refusal
