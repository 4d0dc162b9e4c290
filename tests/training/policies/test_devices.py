import logging

import pytest
import torch

from tests.training.learners.small import learner_of
from training.policies import devices
from training.policies.networks.compact import COMPACT
from training.policies.networks.vit import VIT


def pretend(monkeypatch, present, broken=()):
    def rehearse(architecture, size, device):
        if device.type in broken:
            raise RuntimeError("out of memory\nand a long story")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: "cuda" in present)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: "mps" in present)
    monkeypatch.setattr(devices, "_rehearse", rehearse)


@pytest.mark.parametrize(
    ("first", "present", "broken", "chosen"),
    [
        ("auto", {"cuda", "mps"}, (), "cuda"),
        ("auto", {"mps"}, (), "mps"),
        ("auto", (), (), "cpu"),
        ("auto", {"cuda", "mps"}, {"cuda"}, "mps"),
        ("auto", {"cuda", "mps"}, {"cuda", "mps"}, "cpu"),
        ("cpu", {"cuda", "mps"}, (), "cpu"),
        ("cuda", {"mps"}, (), "mps"),
    ],
)
def test_the_first_device_that_works_is_chosen(monkeypatch, first, present, broken, chosen):
    pretend(monkeypatch, present, broken)
    assert devices.choose_device(first, COMPACT, 10).type == chosen


@pytest.mark.skipif(torch.backends.mps.is_built(), reason="needs a device that this torch cannot use")
def test_a_device_that_really_fails_gives_way_and_both_are_logged(monkeypatch, caplog):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    with caplog.at_level(logging.INFO, logger="training"):
        assert learner_of("fast", "bc", snake={"device": "mps"}).device_name == "cpu"
    assert "The mps device failed" in caplog.text
    assert "on the device cpu" in caplog.text


def test_micro_batches_shrink_as_the_board_grows():
    sizes = [devices.micro_batch_for(VIT, size, torch.device("cpu")) for size in (10, 20, 30, 64)]
    assert sizes == [39, 9, 4, 1]
