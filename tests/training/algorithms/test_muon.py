import pytest
import torch

from tests.training.algorithms.small import changed, learner_of, saved, train, weights
from training.algorithms import muon


@pytest.mark.parametrize("has_bf16", [False, True])
@pytest.mark.parametrize("shape", [(16, 40), (40, 16)])
def test_it_steps_as_torchs_muon_does(monkeypatch, has_bf16, shape):
    monkeypatch.setattr(muon, "processor_has_bf16", lambda: has_bf16)
    generator = torch.Generator().manual_seed(0)
    start = torch.randn(shape, generator=generator)
    own, reference = (start.clone().requires_grad_() for _ in range(2))
    ours = muon.Muon([own], weight_decay=0.1)
    torchs = torch.optim.Muon(
        [reference], lr=0.1, weight_decay=0.1, momentum=muon.MOMENTUM, adjust_lr_fn="match_rms_adamw"
    )
    for _ in range(3):
        own.grad = reference.grad = torch.randn(shape, generator=generator)
        ours.step(0.1)
        torchs.step()
    assert (own - reference).norm() < 0.05 * (reference - start).norm()


def test_it_takes_the_hidden_layers_and_a_resume_keeps_its_momenta(tmp_path):
    learner = learner_of("scratch", "ppo")
    before = weights(learner.network)
    train(learner)
    assert {"extractor.0.weight", "extractor.2.weight", "policy_head.weight"} <= changed(
        before, learner.network
    )
    momenta = learner.algorithm.state_dict()["momenta"]
    assert [tuple(momentum.shape) for momentum in momenta] == [(256, 374), (128, 256)]
    assert all(momentum.any() for momentum in momenta)
    resumed = learner_of("scratch", "ppo", resume=saved(learner, tmp_path / "saved.pt"))
    torch.testing.assert_close(resumed.algorithm.state_dict()["momenta"], momenta, atol=0, rtol=0)
