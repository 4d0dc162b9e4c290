"""Compiled work on a batch of games, shared between two cores. It holds no lock of Python's."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

from rollouts.game.boards import Boards

Result = TypeVar("Result")

FEWEST_STEPS = 256  # with less work, waking the second thread takes longer than it saves
_second_thread = ThreadPoolExecutor(1, thread_name_prefix="second-half")


def in_halves(work: Callable[[Boards], Result], boards: Boards, steps_each: int = 1) -> list[Result]:
    """The results of `work` for consecutive parts of `boards`. The parts are views, not copies."""
    if len(boards) < 2 or len(boards) * steps_each < FEWEST_STEPS or torch.get_num_threads() == 1:
        return [work(boards)]
    first, second = (
        Boards(boards.rules, boards.games[half], boards.entered_at[half])
        for half in (slice(len(boards) // 2), slice(len(boards) // 2, None))
    )
    pending = _second_thread.submit(work, second)
    return [work(first), pending.result()]
