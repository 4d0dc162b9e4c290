"""Measures a user's network by running it, and refuses one that does not fit."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor, nn

from rollouts.game.env import view_named
from stages.errors import BadParameter
from training.registry import NETWORKS, PlugIn, is_built_in

BATCH = 2


def register(name: str, build: Callable[[], nn.Module], view: str) -> None:
    view_named(view)
    if not re.fullmatch(r"[a-z0-9_][a-z0-9_.-]{0,63}", name := str(name).lower()) or is_built_in(name):
        raise BadParameter(
            "bad_plugin", f"A network needs a name of its own, of letters and digits, not {name!r}."
        )
    if isinstance(build, nn.Module) or not callable(build):
        raise BadParameter("bad_plugin", f"{name!r} needs a function that makes a module: write `lambda: …`.")
    NETWORKS[name] = PlugIn(build, view)


class Measures(NamedTuple):
    features: int
    activation_bytes: int


def _example(plug_in: PlugIn, size: int) -> Tensor:
    return torch.zeros(BATCH, *view_named(plug_in.view).shape(size))


@torch.no_grad()
def built(plug_in: PlugIn, size: int) -> nn.Module:
    module = plug_in.build()
    module.eval()(_example(plug_in, size))  # which gives lazy layers their weights
    for layer in module.modules():
        if isinstance(layer, nn.BatchNorm1d):
            layer.register_forward_pre_hook(_spare_a_single_sample)
    return module.train()


def _spare_a_single_sample(norm: nn.Module, inputs: tuple[Tensor, ...]) -> None:
    """It has no variance, and may well be a pass's last batch. The next pass turns training on again."""
    if norm.training and len(inputs[0]) == 1:
        norm.eval()


@cache
def try_out(name: str, plug_in: PlugIn, size: int, built_for: int | None = None) -> Measures:
    example, kept = _example(plug_in, size), [_example(plug_in, size).nbytes]
    takes = f"The network {name!r} is given the `{plug_in.view}` view, shaped {tuple(example.shape)}"
    try:
        with torch.random.fork_rng(devices=[]), torch.no_grad():  # a run's random numbers stay as they were
            module = built(plug_in, built_for or size).eval()
            for layer in module.modules():
                layer.register_forward_hook(
                    lambda _, inputs, output: kept.append(getattr(output, "nbytes", 0))
                )
            output = module(example)
    except Exception as error:
        cause = str(error).partition("\n")[0]
        raise BadParameter(
            "network_mismatch", f"{takes}, and fails with {type(error).__name__}: {cause}"
        ) from error
    shape = tuple(output.shape) if isinstance(output, Tensor) else ()
    if len(shape) != 2 or shape[0] != BATCH or output.dtype != torch.float32:
        given = f"{shape} of {output.dtype}" if shape else f"a {type(output).__name__}"
        raise BadParameter("network_mismatch", f"{takes}. It must give ({BATCH}, features), not {given}.")
    return Measures(shape[1], sum(kept) // BATCH)


def activation_bytes(name: str, plug_in: PlugIn, size: int) -> int:
    return try_out(name, plug_in, size).activation_bytes


def check_carries_over(name: str, plug_in: PlugIn, built_for: int, size: int) -> None:
    own, other = (try_out(name, plug_in, it, built_for).features for it in (built_for, size))
    if own != other:
        boards = f"({BATCH}, {own}) on {built_for}×{built_for}, but ({BATCH}, {other}) on {size}×{size}"
        raise BadParameter(
            "network_mismatch",
            f"The network {name!r} gives {boards}, so one set of weights cannot serve both.",
        )
