"""Sharing work between the cores that this process may use: the games', and a small network's."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from rollouts.game.boards import Boards
from rollouts.game.views.base import Observations, View

Part = TypeVar("Part")
Result = TypeVar("Result")

FEWEST_STEPS = 128  # with less work, waking a thread takes longer than it saves


class Sharing(NamedTuple):
    cores: int
    shards: int
    helpers: ThreadPoolExecutor
    traced: dict[tuple[nn.Module, torch.Size], nn.Module]


_sharing: ContextVar[Sharing | None] = ContextVar("sharing", default=None)


def cores() -> int:
    """torch's own count, which heeds the process's affinity and OMP_NUM_THREADS."""
    sharing = _sharing.get()
    return sharing.cores if sharing else torch.get_num_threads()


@cache
def _game_helpers(count: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(count, 1), thread_name_prefix="games")


def _each(helpers: ThreadPoolExecutor, work: Callable[[Part], Result], parts: Sequence[Part]) -> list[Result]:
    pending = [helpers.submit(work, part) for part in parts[1:]]
    return [work(parts[0]), *(future.result() for future in pending)]


def for_spans(work: Callable[[slice], Result], games: int, steps_each: int = 1) -> list[Result]:
    """The results are for consecutive spans of the games, of which there is at most one for each core."""
    count = max(1, min(cores(), games, games * steps_each // FEWEST_STEPS))
    ends = [games * number // count for number in range(count + 1)]
    return _each(_game_helpers(cores() - 1), work, [slice(*span) for span in pairwise(ends)])


def on_every_core(work: Callable[[Boards], Result], boards: Boards, steps_each: int = 1) -> list[Result]:
    """Likewise, for views of `boards`."""
    return for_spans(lambda span: work(boards.part(span)), len(boards), steps_each)


def observed(view: View, boards: Boards, out: Observations | None = None) -> Observations:
    """`view.observe`, likewise."""
    seen = np.empty((len(boards), *view.shape(boards.size)), np.float32) if out is None else out
    assert seen.shape == (len(boards), *view.shape(boards.size))  # compiled code checks no bounds
    for_spans(lambda span: view.encode(boards.part(span), seen[span]), len(boards))
    return seen


@contextmanager
def sharing_batches(most_shards: int) -> Iterator[None]:
    """Within this, `in_shards` gives each thread a shard of a batch, and torch's own threads are divided.

    A small network's operations are too short for torch to share each of them out.
    """
    own = torch.get_num_threads()
    if min(own, most_shards) < 2:
        yield
        return
    threads_each = -(-own // most_shards)
    shards = own // threads_each
    torch.set_num_threads(threads_each)  # which new threads take up too
    with ThreadPoolExecutor(max(shards - 1, 1), thread_name_prefix="shards") as helpers:
        token = _sharing.set(Sharing(own, shards, helpers, {}))
        try:
            yield
        finally:
            _sharing.reset(token)
            torch.set_num_threads(own)


def in_shards(module: nn.Module, batch: Tensor) -> Tensor:
    """`module(batch)`, for a module that treats each sample by itself."""
    sharing = _sharing.get()
    if sharing is None or len(batch) < sharing.shards:
        return module(batch)
    key = module, batch.shape[1:]
    if key not in sharing.traced:  # a traced module shares the weights, and runs without Python's lock
        with warnings.catch_warnings(), torch.inference_mode(False):
            warnings.simplefilter("ignore")  # that the board's size is fixed by tracing
            sharing.traced[key] = torch.jit.trace(module, batch[:2].clone(), check_trace=False)
    weights = [weight for weight in module.parameters() if weight.requires_grad and torch.is_grad_enabled()]
    return _DataParallel.apply(sharing, sharing.traced[key], batch, *weights)


class _DataParallel(torch.autograd.Function):
    """Each shard has a graph of its own. Their gradients are added in order, so that a seed repeats."""

    @staticmethod
    def forward(ctx: Any, sharing: Sharing, module: nn.Module, batch: Tensor, *weights: Tensor) -> Tensor:
        def forward_pass(shard: Tensor) -> Tensor:
            with torch.set_grad_enabled(bool(weights)), torch.jit.optimized_execution(False):
                return module(shard)

        ctx.sharing, ctx.weights = sharing, weights
        ctx.outputs = _each(sharing.helpers, forward_pass, batch.tensor_split(sharing.shards))
        return torch.cat(ctx.outputs)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        def backward_pass(shard: tuple[Tensor, Tensor]) -> tuple[Tensor, ...]:
            return torch.autograd.grad(shard[0], ctx.weights, shard[1])

        shards = list(zip(ctx.outputs, gradient.tensor_split(ctx.sharing.shards), strict=True))
        gradients = _each(ctx.sharing.helpers, backward_pass, shards)
        return None, None, None, *(sum(others, first) for first, *others in zip(*gradients, strict=True))
