import logging
import subprocess
import sys

import pytest
import torch

from tests.support.commands import findings
from tests.training.algorithms.small import learner_of
from training import load_policy, pretrained
from training.algorithms.rl_loop.agents import SnakeAgent
from training.policies import devices
from training.policies.networks import vit
from training.policies.networks.compact import COMPACT
from training.policies.networks.vit import VIT, memory_format_on, vit_of
from training.settings.recipes import VISION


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
    assert devices.choose_device(first, VIT, 10).type == chosen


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


def test_the_compact_network_stays_on_the_cpu_unless_it_is_sent_elsewhere(monkeypatch):
    pretend(monkeypatch, {"cuda", "mps"})
    assert [devices.choose_device(first, COMPACT, 10).type for first in ("auto", "mps")] == ["cpu", "mps"]


@pytest.mark.parametrize("load", [load_policy, SnakeAgent])
def test_the_device_setting_holds_outside_a_phase(monkeypatch, caplog, load):
    pretend(monkeypatch, {"mps"}, broken={"mps"})
    monkeypatch.setenv("SNAKE_DEVICE", " MPS")
    load(pretrained.find("pretrained:10").checkpoint)
    assert "The mps device failed" in caplog.text


def stand_in_for_mps(monkeypatch, spoil):
    """The CPU, with the other memory layout, and with `spoil` applied to the first layer's gradient."""
    real = devices._gradients

    def gradients(network, observations, device):
        layout = memory_format_on(device)
        with monkeypatch.context() as patch:
            patch.setattr(vit, "memory_format_on", lambda _: layout)
            found = real(network, observations, torch.device("cpu"))
        first = next(iter(found))
        return found | {first: spoil(found[first])} if device.type == "mps" else found

    monkeypatch.setattr(devices, "_gradients", gradients)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)


@pytest.mark.parametrize(
    "architecture", [VIT, vit_of(VISION.vit), COMPACT], ids=["standard", "vision", "fast"]
)
@pytest.mark.parametrize(
    ("spoil", "chosen"),
    [
        (lambda right: right, "mps"),
        (lambda right: right.flip(0), "cpu"),
        (lambda right: right * torch.nan, "cpu"),
    ],
)
def test_a_device_is_used_only_if_its_gradients_are_the_cpus(monkeypatch, architecture, spoil, chosen):
    stand_in_for_mps(monkeypatch, spoil)
    before = torch.get_rng_state()
    assert devices.choose_device("mps", architecture, 6).type == chosen
    assert torch.equal(torch.get_rng_state(), before)


def test_doctor_tries_each_network_on_the_device(monkeypatch):
    stand_in_for_mps(monkeypatch, torch.zeros_like)
    failures = [note for note in findings("doctor", "note") if "differs from the CPU's" in note]
    assert [note.split("`")[1] for note in failures] == ["standard", "vision"]


def test_doctor_says_why_a_gpu_is_not_used(monkeypatch):
    def refuse():
        raise RuntimeError("The NVIDIA driver on your system is too old (found version 12040).\nMore.")

    pretend(monkeypatch, ())
    monkeypatch.setattr(devices.shutil, "which", lambda name: name if name == "nvidia-smi" else None)
    monkeypatch.setattr(torch.version, "cuda", None)
    assert devices.why_no_cuda() == "this is a CPU build of torch"
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr(torch.cuda, "init", refuse)
    assert any("CUDA 13.0" in note and "too old" in note for note in findings("doctor", "note"))


@pytest.mark.slow
def test_cuda_is_held_to_fp32_and_to_kernels_that_repeat():
    script = (
        "import torch; from training.policies.devices import make_repeatable;"
        "make_repeatable(torch.device('cuda'));"
        "cuda = torch.backends.cuda;"
        "print(torch.backends.cudnn.allow_tf32, cuda.matmul.allow_tf32, cuda.flash_sdp_enabled())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False"] * 3


def test_a_score_on_cuda_has_no_tf32_and_leaves_the_callers_choice_alone():
    with devices.without_tf32(torch.device("cuda")):
        assert not torch.backends.cudnn.allow_tf32
    assert torch.backends.cudnn.allow_tf32
