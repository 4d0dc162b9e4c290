import pytest
import torch

from rollouts.game.boards import Boards
from rollouts.game.terms import Rules
from tests.training.algorithms.small import learner_of, train
from training.policies import devices
from training.policies.networks.base import architecture_of
from training.settings.phase import VitSettings


@pytest.mark.parametrize(
    ("precision", "network", "device", "processor_has_it", "used"),
    [
        ("auto", "vit", "cpu", True, True),
        ("auto", "vit", "cpu", False, False),
        ("auto", "compact", "cpu", True, True),
        ("auto", "vit", "cuda", True, False),
        ("fp32", "vit", "cpu", True, False),
        ("bf16", "compact", "cuda", False, True),
    ],
)
def test_bf16_is_used_where_it_pays_or_is_asked_for(
    monkeypatch, precision, network, device, processor_has_it, used
):
    monkeypatch.setattr(devices, "processor_has_bf16", lambda: processor_has_it)
    assert (
        devices.trains_in_bf16(precision, architecture_of(network, VitSettings()), torch.device(device))
        == used
    )


@pytest.mark.parametrize("recipe", ["fast", "standard"])
@pytest.mark.parametrize(("phase", "figure"), [("bc", "bc_loss"), ("ppo", "entropy")])
def test_bf16_trains_like_fp32_and_leaves_fp32_weights(recipe, phase, figure):
    exact, rounded = (
        learner_of(recipe, phase, snake={"precision": name}, lr=0.0) for name in ("fp32", "bf16")
    )
    expected, found = train(exact)[0].values, train(rounded)[0].values
    assert found[figure] == pytest.approx(expected[figure], rel=0.05)
    assert found != expected
    assert found.get("kl", 0.0) < 1e-4
    assert all(weight.dtype == torch.float32 for weight in rounded.network.parameters())


def test_a_score_is_in_fp32_whatever_training_uses():
    exact, rounded = (learner_of("fast", "bc", snake={"precision": name}) for name in ("fp32", "bf16"))
    boards = Boards.new(Rules(4, 100), range(8))
    assert torch.equal(rounded.policy.logits(boards), exact.policy.logits(boards))
