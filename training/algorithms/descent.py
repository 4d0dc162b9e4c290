"""Gradient steps over batches that may be too large for the device."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from stages.errors import TrainingFailed
from training.monitoring import Progress

Item = TypeVar("Item")
Indices = NDArray[np.int64]
# Means over some samples. The one named "loss" is minimized; the others are only reported.
Terms = dict[str, Tensor]

UNSAFE_LOGIT = -1e9


def adamw_options(device: torch.device, weight_decay: float) -> dict[str, Any]:
    return {"weight_decay": weight_decay, "fused": device.type != "mps"}


def set_learning_rate(optimizer: torch.optim.Optimizer, rate: float) -> None:
    for group in optimizer.param_groups:
        group["lr"] = rate


def clipped_step(optimizer: torch.optim.Optimizer, max_norm: float) -> None:
    """With a `max_norm` of 0, the gradient stays as it is."""
    if max_norm:
        weights = optimizer.param_groups[0]["params"]  # quicker than a walk through the modules
        torch.nn.utils.clip_grad_norm_(weights, max_norm, foreach=not weights[0].is_mps)
    optimizer.step()


def imitation_loss(log_probabilities: Tensor, labels: Tensor) -> Tensor:
    """The cross-entropy with the teacher's probabilities."""
    return -(labels * log_probabilities).sum(dim=1).mean()


def safety_loss(logits: Tensor, safe: Tensor, margin: float) -> Tensor:
    """−log(the probability given to all the safe moves together), with `margin` added to the others' logits.

    One wrong move in tens of thousands loses a game. The margin keeps near misses in the loss.
    """
    log_probabilities = (logits + margin * ~safe).log_softmax(dim=1)
    return -log_probabilities.masked_fill(~safe, UNSAFE_LOGIT).logsumexp(dim=1).mean()


def batches_of(order: Indices, size: int) -> Iterable[Indices]:
    return (order[start : start + size] for start in range(0, len(order), size))


def in_turns(sequences: Iterable[Iterable[Item]]) -> Iterator[Item]:
    """The first of each, then the second of each, and so on. None of the items is None."""
    return (item for turn in zip_longest(*sequences) for item in turn if item is not None)


def accumulate_gradient(
    batch: Indices, micro_batch: int, terms_of: Callable[[Indices], Terms], progress: Progress
) -> dict[str, float]:
    """Add the whole batch's gradient to the parameters, a micro-batch at a time, and return its means."""
    means: dict[str, float] = defaultdict(float)
    for part in np.array_split(batch, math.ceil(len(batch) / micro_batch)):
        progress.advance()
        share = len(part) / len(batch)
        terms = terms_of(part)
        (terms["loss"] * share).backward()
        for name, value in zip(terms, torch.stack(list(terms.values())).tolist(), strict=True):
            means[name] += share * value
        progress.done += len(part)
    if not math.isfinite(means["loss"]):
        raise TrainingFailed("diverged", "The loss is no longer a finite number. Try a lower learning rate.")
    return means


class Averages:
    """Running means of the figures of an episode, each weighted by its samples."""

    def __init__(self) -> None:
        self._sums: dict[str, float] = defaultdict(float)
        self._samples: dict[str, int] = defaultdict(int)

    def add(self, means: dict[str, float], samples: int) -> None:
        for name, mean in means.items():
            self._sums[name] += mean * samples
            self._samples[name] += samples

    def samples(self, name: str) -> int:
        return self._samples[name]

    def means(self, loss_name: str) -> dict[str, float]:
        return {
            loss_name if name == "loss" else name: total / self._samples[name]
            for name, total in self._sums.items()
        }
