"""Training in bf16. Only the extractor's passes use it: weights, heads, losses and every score stay fp32."""

import torch
from torch import Tensor, nn


def processor_has_bf16() -> bool:
    """Without these instructions torch emulates bf16, many times slower than fp32."""
    return torch.cpu._is_avx512_bf16_supported()


def features_of(extractor: nn.Module, observations: Tensor, bf16: bool) -> Tensor:
    if not bf16:
        return extractor(observations)
    with torch.autocast(observations.device.type, torch.bfloat16):
        return extractor(observations).float()
