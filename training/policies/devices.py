"""Choosing the device, and how much to put on it at once."""

import logging

import torch

from training.policies.networks.base import Architecture, Network
from training.policies.precision import processor_has_bf16

logger = logging.getLogger(__name__)

PREFERENCE = ("cuda", "mps", "cpu")

# A stop is noticed between micro-batches, so on a CPU this is set by time: about half a second's work.
CPU_ACTIVATION_BYTES = 110 * 2**20
MPS_ACTIVATION_BYTES = 2**30
# PPO may hold two extractors' activations, and the backward pass needs room of its own.
CUDA_MEMORY_SHARE = 0.2


def _is_available(name: str) -> bool:
    return torch.cuda.is_available() if name == "cuda" else torch.backends.mps.is_available()


def _rehearse(architecture: Architecture, size: int, device: torch.device) -> None:
    """Run a whole training step's kernels: a device can be present and still lack one, or be full."""
    network = Network(architecture).to(device)
    network(torch.zeros(2, *architecture.view.shape(size), device=device)).sum().backward()
    network.policy_head.weight.cpu()


def choose_device(first: str, architecture: Architecture, size: int) -> torch.device:
    """The first device that works, from `first` (or `auto`) down the order of preference."""
    accelerators = PREFERENCE[0 if first == "auto" else PREFERENCE.index(first) : -1]
    for name in accelerators:
        if not _is_available(name):
            logger.log(
                logging.WARNING if name == first else logging.DEBUG, "No %s device is available.", name
            )
            continue
        try:
            _rehearse(architecture, size, torch.device(name))
        except Exception as failure:  # drivers fail with errors of many kinds
            logger.warning(
                "The %s device failed, so the next is tried: %s", name, str(failure).partition("\n")[0]
            )
        else:
            return torch.device(name)
    return torch.device("cpu")


def trains_in_bf16(precision: str, architecture: Architecture, device: torch.device) -> bool:
    if precision == "auto":
        return architecture.gains_from_bf16 and device.type == "cpu" and processor_has_bf16()
    return precision == "bf16"


def make_repeatable(device: torch.device) -> None:
    """Rule out the CUDA kernels whose backward passes add in no fixed order."""
    if device.type == "cuda":
        torch.backends.cudnn.deterministic = True
        torch.backends.cuda.enable_mem_efficient_sdp(False)


def micro_batch_for(architecture: Architecture, size: int, device: torch.device) -> int:
    if device.type == "cuda":
        # The total, not what is free now: the split changes the rounding, and a seed must repeat.
        budget = int(torch.cuda.get_device_properties(device).total_memory * CUDA_MEMORY_SHARE)
    else:
        budget = MPS_ACTIVATION_BYTES if device.type == "mps" else CPU_ACTIVATION_BYTES
    return max(1, budget // architecture.activation_bytes(size))
