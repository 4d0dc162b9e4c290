"""Optimizer steps over batches that may be too large for the device, and the learning rate's schedule."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from stages.errors import TrainingFailed
from training.algorithms.muon import Muon
from training.monitoring import Progress

Item = TypeVar("Item")
Indices = NDArray[np.int64]
# Means over some samples. The one named "loss" is minimized; the others are only reported.
Terms = dict[str, Tensor]

BETA1, BETA2 = 0.9, 0.999  # AdamW's usual
NARROWEST_FOR_MUON = 16


@dataclass
class Schedule:
    """A budget of passes, BC's or PPO's cycles, and the learning rate over it."""

    rounds: int
    passes_per_round: int
    lr: float
    lr_hold_share: float
    final_lr_share: float
    passes_done: int = 0

    @property
    def passes_left(self) -> int:
        """In this round. One that a stop cut short is finished, not begun again."""
        return self.passes_per_round - self.passes_done % self.passes_per_round

    @property
    def rounds_done(self) -> int:
        return self.passes_done // self.passes_per_round

    @property
    def budget_used(self) -> float:
        return min(self.passes_done / (self.rounds * self.passes_per_round), 1.0)

    @property
    def learning_rate(self) -> float:
        """Falls to a floor, not to 0: a run has no known end, and must still learn when it goes on."""
        fallen = max(self.budget_used - self.lr_hold_share, 0.0) / (1.0 - self.lr_hold_share)
        return self.lr * (1.0 - (1.0 - self.final_lr_share) * fallen)


class Optimizer:
    """AdamW, with micro-batches and a limit on the gradient's length. A `max_grad_norm` of 0 sets none.

    With `muon`, that takes over the weights of the wide linear layers. Heads and all else stay with AdamW.
    """

    def __init__(
        self,
        module: nn.Module,
        weight_decay: float,
        max_grad_norm: float,
        beta2: float = BETA2,
        muon: bool = False,
    ) -> None:
        self._module, self._weights, self._max_grad_norm = module, list(module.parameters()), max_grad_norm
        self._fused = not self._weights[0].is_mps
        linear = {layer.weight for layer in module.modules() if muon and isinstance(layer, nn.Linear)}
        wide = {weight for weight in linear if min(weight.shape) >= NARROWEST_FOR_MUON}
        self._muon = Muon([weight for weight in self._weights if weight in wide], weight_decay)
        rest = [weight for weight in self._weights if weight not in wide]
        self.adamw = torch.optim.AdamW(
            rest, betas=(BETA1, beta2), weight_decay=weight_decay, fused=self._fused
        )

    def backward(
        self, batch: Indices, micro_batch: int, terms_of: Callable[[Indices], Terms], progress: Progress
    ) -> dict[str, float]:
        """Find the whole batch's gradient, a micro-batch at a time, and return the means of its terms."""
        self._module.zero_grad()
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
            message = "The loss is no longer a finite number. Try a lower learning rate."
            raise TrainingFailed("diverged", message)
        return means

    def step(self, lr: float) -> None:
        if self._max_grad_norm:
            nn.utils.clip_grad_norm_(self._weights, self._max_grad_norm, foreach=self._fused)
        self.adamw.param_groups[0]["lr"] = lr
        self.adamw.step()
        self._muon.step(lr)

    def state_dict(self) -> dict[str, Any]:
        return {"optimizer": self.adamw.state_dict()["state"], "momenta": self._muon.momenta}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        # The options stay this optimizer's own, since some depend on the device and that may have changed.
        self.adamw.load_state_dict(self.adamw.state_dict() | {"state": state["optimizer"]})
        for number, momentum in enumerate(self._muon.momenta):
            momentum.copy_(state["momenta"][number])


def batches_of(order: Indices, size: int) -> Iterable[Indices]:
    return (order[start : start + size] for start in range(0, len(order), size))


def in_turns(sequences: Iterable[Iterable[Item]]) -> Iterator[Item]:
    """The first of each, then the second of each, and so on. None of the items is None."""
    return (item for turn in zip_longest(*sequences) for item in turn if item is not None)
