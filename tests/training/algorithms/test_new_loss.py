"""A new loss term is one short file, and one line in the registry."""

import pytest

from tests.training.algorithms.small import learner_of, train
from training.registry import LOSSES

STRAIGHT_ON = '''
"""A price on turning, for long snakes."""

from rollouts.game.terms import STRAIGHT
from training.algorithms.losses.base import Loss


class StraightOn(Loss):
    metric, weight = "turning_loss", 50.0

    def targets(self, boards):
        return boards.games["length"] / boards.size**2

    def __call__(self, batch, targets):
        return -(targets * batch.logits.log_softmax(dim=1)[:, STRAIGHT]).mean()


def build(setup):
    return StraightOn()
'''


@pytest.mark.parametrize("phase", ["bc", "ppo"])
def test_it_is_learned_and_reported_in_either_phase(phase, tmp_path, monkeypatch):
    (tmp_path / "straight_on.py").write_text(STRAIGHT_ON)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(LOSSES, "straight_on", "straight_on:build")
    first, *_, last = train(learner_of("fast", phase, safety_weight=0), rounds=5)
    assert last.values["turning_loss"] < first.values["turning_loss"] / 2
