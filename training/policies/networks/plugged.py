"""Measures a network that is made for a view by running it, and refuses one that does not fit."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from rollouts.game.views.base import View
from stages.errors import BadParameter
from training.policies.outside.parts import name_of
from training.policies.outside.user_code import describe
from training.registry import Part

BATCH = 2


class Measures(NamedTuple):
    features: int
    activation_bytes: int


class Fitting:
    """A user's network, or `plain`, with weights that are made for `view` on a board of `size`."""

    def __init__(self, part: Part, values: Mapping[str, Any], view: View, size: int) -> None:
        self._part, self._keywords, self._view, self._size = part, part.keywords(values), view, size
        self._measures: dict[int, Measures] = {}

    def __deepcopy__(self, memo: object) -> "Fitting":
        return self

    def _example(self, size: int) -> Tensor:
        return torch.zeros(BATCH, *self._view.shape(size))

    @torch.no_grad()
    def build(self) -> nn.Module:
        code = self._part.code
        module = (
            resolve_name(code)(self._view.shape(self._size))
            if isinstance(code, str)
            else code(**self._keywords)
        )
        module.eval()(self._example(self._size))  # which gives lazy layers their weights
        for layer in module.modules():
            if isinstance(layer, nn.BatchNorm1d):
                layer.register_forward_pre_hook(_spare_a_single_sample)
        return module.train()

    def measures(self, size: int) -> Measures:
        if size not in self._measures:
            self._measures[size] = self._measured(size)
        return self._measures[size]

    def _measured(self, size: int) -> Measures:
        example = self._example(size)
        kept, given = (
            [example.nbytes],
            f"is given the `{name_of(self._view)}` view, shaped {tuple(example.shape)}",
        )
        try:
            with (
                torch.random.fork_rng(devices=[]),
                torch.no_grad(),
            ):  # a run's random numbers stay as they were
                module = self.build().eval()
                for layer in module.modules():
                    layer.register_forward_hook(
                        lambda _, inputs, output: kept.append(getattr(output, "nbytes", 0))
                    )
                output = module(example)
        except Exception as error:
            raise self._mismatch(f"{given}, and fails with {describe(error)}") from error
        shape = tuple(output.shape) if isinstance(output, Tensor) else ()
        if len(shape) != 2 or shape[0] != BATCH or output.dtype != torch.float32:
            found = f"{shape} of {output.dtype}" if shape else f"a {type(output).__name__}"
            raise self._mismatch(f"{given}. It must give ({BATCH}, features), not {found}")
        return Measures(shape[1], sum(kept) // BATCH)

    def activation_bytes(self, size: int) -> int:
        return self.measures(size).activation_bytes

    def check_serves(self, size: int) -> None:
        own, other = self.measures(self._size).features, self.measures(size).features
        if own != other:
            boards = f"({BATCH}, {own}) on {self._size}×{self._size}, but ({BATCH}, {other}) on {size}×{size}"
            raise self._mismatch(f"gives {boards}, so one set of weights cannot serve both")

    def _mismatch(self, what: str) -> BadParameter:
        return BadParameter("network_mismatch", self._part.fault(what).message)


def _spare_a_single_sample(norm: nn.Module, inputs: tuple[Tensor, ...]) -> None:
    """It has no variance, and may well be a pass's last batch. The next pass turns training on again."""
    if norm.training and len(inputs[0]) == 1:
        norm.eval()
