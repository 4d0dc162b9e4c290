"""Choosing the device, and how much to put on it at once."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy

import torch
from torch import Tensor

from training.policies.networks.base import Architecture, Network
from training.registry import PLAIN, is_built_in

logger = logging.getLogger(__name__)

PREFERENCE = ("cuda", "mps", "cpu")

# A stop is noticed between micro-batches, so on a CPU this is set by time: about half a second's work.
CPU_ACTIVATION_BYTES = 110 * 2**20
MPS_ACTIVATION_BYTES = 2**30
# PPO may hold two extractors' activations, and the backward pass needs room of its own.
CUDA_MEMORY_SHARE = 0.2

TRIAL_SAMPLES, TRIAL_SIZE = 4, 10
GRADIENT_TOLERANCE = 0.02  # of a parameter's gradient. Rounding stays far below it


def _is_available(name: str) -> bool:
    return torch.cuda.is_available() if name == "cuda" else torch.backends.mps.is_available()


def _gradients(network: Network, observations: Tensor, device: torch.device) -> dict[str, Tensor]:
    copy = deepcopy(network).to(device)
    copy(observations.to(device)).log_softmax(dim=1)[:, 0].sum().backward()
    return {name: weight.grad.cpu() for name, weight in copy.named_parameters() if weight.grad is not None}


def _rehearse(architecture: Architecture, size: int, device: torch.device) -> None:
    """Run a training step's kernels: a device that is present may lack one, get one wrong, or be full."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        network = Network(architecture)
        serves_any_board = is_built_in(architecture.name) and architecture.name != PLAIN
        side = min(size, TRIAL_SIZE) if serves_any_board else size
        observations = torch.rand(TRIAL_SAMPLES, *architecture.view.shape(side))
    expected, found = (_gradients(network, observations, each) for each in (torch.device("cpu"), device))
    largest = max(gradient.norm() for gradient in expected.values())
    for name, gradient in expected.items():
        # Some gradients are zero but for rounding, so each is allowed a little of the largest.
        if not (found[name] - gradient).norm() <= GRADIENT_TOLERANCE * (gradient.norm() + largest / 100):
            raise RuntimeError(f"its gradient of {name} differs from the CPU's")
    _gradients(network, torch.zeros(2, *architecture.view.shape(size)), device)


def fault_of(name: str, architecture: Architecture, size: int) -> str | None:
    """Why an accelerator that is present cannot run this network, if it cannot."""
    try:
        with without_tf32(torch.device(name)):
            _rehearse(architecture, size, torch.device(name))
    except Exception as failure:  # drivers fail with errors of many kinds
        return str(failure).partition("\n")[0]
    return None


def why_no_cuda() -> str | None:
    """The reason, on a machine that has NVIDIA's driver and yet no CUDA device."""
    if torch.cuda.is_available() or shutil.which("nvidia-smi") is None:
        return None
    if torch.version.cuda is None:
        return "this is a CPU build of torch"
    try:
        torch.cuda.init()
    except RuntimeError as failure:
        return f"torch is built for CUDA {torch.version.cuda}, and says: {str(failure).splitlines()[0]}"
    return None


def accelerators_for(first: str, architecture: Architecture) -> list[str]:
    """Those present that are worth a trial, from `first` (or `auto`) down the order of preference."""
    if first == "auto":
        first = PREFERENCE[0] if architecture.gains_from_accelerator else "cpu"
    return [name for name in PREFERENCE[PREFERENCE.index(first) : -1] if _is_available(name)]


def choose_device(first: str, architecture: Architecture, size: int) -> torch.device:
    """The first of those that works, or else the CPU."""
    if first not in ("auto", "cpu") and not _is_available(first):
        logger.warning("No %s device is available.", first)
    for name in accelerators_for(first, architecture):
        if (fault := fault_of(name, architecture, size)) is None:
            return torch.device(name)
        logger.warning("The %s device failed, so the next is tried: %s", name, fault)
    return torch.device("cpu")


@contextmanager
def without_tf32(device: torch.device) -> Iterator[None]:
    """CUDA rounds convolutions to TF32 by default. The switch is the process's, so it is put back."""
    if device.type != "cuda":
        yield
        return
    before, torch.backends.cudnn.allow_tf32 = torch.backends.cudnn.allow_tf32, False
    try:
        yield
    finally:
        torch.backends.cudnn.allow_tf32 = before


def make_repeatable(device: torch.device) -> None:
    """On CUDA, rule out TF32, and the kernels whose backward passes add in no fixed order."""
    if device.type == "cuda":
        torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
        torch.backends.cudnn.deterministic = True
        torch.backends.cuda.enable_mem_efficient_sdp(False)
        torch.backends.cuda.enable_flash_sdp(False)
        torch.backends.cuda.enable_cudnn_sdp(False)


def trains_in_bf16(precision: str, architecture: Architecture, device: torch.device) -> bool:
    if precision == "auto":
        return architecture.gains_from_bf16 and device.type == "cpu" and processor_has_bf16()
    return precision == "bf16"


def micro_batch_for(architecture: Architecture, size: int, device: torch.device) -> int:
    if device.type == "cuda":
        # The total, not what is free now: the split changes the rounding, and a seed must repeat.
        budget = int(torch.cuda.get_device_properties(device).total_memory * CUDA_MEMORY_SHARE)
    else:
        budget = MPS_ACTIVATION_BYTES if device.type == "mps" else CPU_ACTIVATION_BYTES
    return max(1, budget // architecture.activation_bytes(size))


def processor_has_bf16() -> bool:
    """Without these instructions torch emulates bf16, many times slower than fp32."""
    return torch.cpu._is_avx512_bf16_supported()
