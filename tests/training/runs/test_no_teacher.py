"""`scratch` never calls a teacher: `train` runs with every way to one made to fail."""

import sys
from contextlib import suppress
from importlib import import_module

import pytest

from rollouts.game.teachers.cycle import CycleTeacher
from rollouts.game.teachers.tree import TreeTeacher
from tests.support.commands import run
from training import pretrained
from training.registry import LOSSES

pytestmark = pytest.mark.slow

# Compiled code inlines what it calls, so the kernels that hold a teacher's plan are trapped too.
TEACHERS_CODE = (
    *(f"rollouts.game.teachers.{name}" for name in ("tree", "cycle", "streets")),
    *(f"training.kernels.{name}" for name in ("lookahead", "masked", "routes")),
)
SMALL = (
    "snake.ranking_games=4 snake.device=cpu ppo.episodes_per_train=2 ppo.rollout_steps=256"
    " ppo.minibatch_size=64"
)


@pytest.fixture
def calls(monkeypatch):
    """What was asked of a teacher. It is noted, so that no handler can hide the failure."""
    asked = []

    def trap(name):
        def fail(*arguments, **keywords):
            asked.append(name)
            raise AssertionError(f"{name} was called")

        return fail

    # A module that was first imported later would keep its traps for ever.
    losses = (part.code.partition(":")[0] for part in LOSSES.values() if part.built_in)
    for name in ("training.runs.phase.rounds", "training.learner.build", *losses, *TEACHERS_CODE):
        import_module(name)
    ours = [module for name, module in sys.modules.items() if name.startswith(("rollouts.", "training."))]
    for module in ours:
        for name, value in list(vars(module).items()):
            if getattr(value, "__module__", None) in TEACHERS_CODE and not isinstance(value, type):
                monkeypatch.setattr(module, name, trap(name))
    for planner in (TreeTeacher, CycleTeacher):
        for name in ("__init__", "safe_moves", "best_moves", "distances", "labels", "player", "usual_steps"):
            monkeypatch.setattr(planner, name, trap(f"{planner.__name__}.{name}"))
    monkeypatch.setattr(pretrained.Pretrained, "checkpoint", property(trap("the shipped weights")))
    return asked


def train(flags):
    settings = " ".join(f"--set {setting}" for setting in SMALL.split())
    return run(f"train --json --stage 4,5 --rounds 1 {settings} {flags}")


def test_scratch_trains_two_stages_without_a_call(calls):
    result = train("--recipe scratch")
    assert (result.refusal, calls) == (None, [])
    assert [(phase["phase"], phase["episode"]) for phase in result.document["phases"]] == [("ppo", 1)] * 2
    assert result.document["teacher_help"] == []


@pytest.mark.parametrize(
    ("flags", "trapped"),
    [
        ("--recipe fast", "TreeTeacher"),
        ("--recipe standard --set snake.network=compact", "CycleTeacher"),
        ("--recipe scratch --inherit pretrained:10", "the shipped weights"),
    ],
)
def test_the_same_traps_catch_a_run_that_has_help(calls, flags, trapped):
    with suppress(AssertionError):
        train(flags)
    assert calls[0].startswith(trapped)
