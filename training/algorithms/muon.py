"""Muon (Jordan et al., 2024, "Muon: An optimizer for hidden layers in neural networks").

It orthogonalizes each layer's momentum, so that rare directions are learned as quickly as common ones. Steps
have AdamW's usual size (Liu et al., 2025), so one learning rate serves both. torch has its own Muon, but that
always multiplies in bf16, which is fifty times slower on a processor without those instructions.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from training.policies.devices import processor_has_bf16

MOMENTUM = 0.9
NEWTON_SCHULZ_STEPS, COEFFICIENTS = 5, (3.4445, -4.7750, 2.0315)
ADAMW_STEP_RMS = 0.2


def orthogonalized(matrix: Tensor) -> Tensor:
    """With the same singular vectors, and singular values near 1."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalized(matrix.T).T
    linear, cubic, quintic = COEFFICIENTS
    estimate = matrix / matrix.norm().clamp(min=1e-7)
    if matrix.is_cpu and processor_has_bf16():
        estimate = estimate.bfloat16()
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = estimate @ estimate.T
        estimate = estimate.addmm(gram.addmm(gram, gram, beta=cubic, alpha=quintic), estimate, beta=linear)
    return estimate


class Muon:
    def __init__(self, weights: Sequence[Tensor], weight_decay: float) -> None:
        self._weights, self._weight_decay = weights, weight_decay
        self.momenta = [torch.zeros_like(weight) for weight in weights]

    @torch.no_grad()
    def step(self, lr: float) -> None:
        for weight, momentum in zip(self._weights, self.momenta, strict=True):
            if weight.grad is not None:
                momentum.lerp_(weight.grad, 1 - MOMENTUM)
                update = orthogonalized(weight.grad.lerp(momentum, MOMENTUM))  # Nesterov's
                weight.mul_(1 - lr * self._weight_decay)
                weight.sub_(update, alpha=lr * ADAMW_STEP_RMS * math.sqrt(max(weight.shape)))
