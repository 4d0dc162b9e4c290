"""The positions of a game that an animation shows, one at a time."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollouts.game.terms import check_size
from rollouts.recording import TRACE_FAULTS
from rollouts.replay import Replay
from rollouts.schema import Rollout
from stages.errors import MissingData

MOST_STEPS_IN_FULL = 1500
MOMENTS_WHEN_THINNED = 400
LAST_STEPS_IN_FULL = 20  # so that the ending can be followed


class Moment(NamedTuple):
    t: int
    snake: NDArray[np.int64]  # (length, 2), head first
    food: NDArray[np.int64]  # (1, 2), or (0, 2) on a full board


def step_count(rollout: Rollout) -> int:
    return len(rollout["trace"]["actions"] if rollout.get("trace") else rollout["steps"])


def shown_times(steps: int) -> list[int]:
    """From the start, at 0, to the end, at `steps`."""
    if steps <= MOST_STEPS_IN_FULL:
        return list(range(steps + 1))
    ending = steps - LAST_STEPS_IN_FULL
    spaced = np.linspace(0, ending, MOMENTS_WHEN_THINNED - LAST_STEPS_IN_FULL).round().astype(int).tolist()
    return [*spaced, *range(ending + 1, steps + 1)]


def moments(rollout: Rollout, times: Sequence[int]) -> Iterator[Moment]:
    positions = _replayed if rollout.get("trace") else _spelled_out
    try:
        size = check_size(rollout["meta"]["size"])
        for t, (snake, food) in zip(times, positions(rollout, times), strict=True):
            moment = Moment(t, _cells(snake, size), _cells([food] if food else [], size))
            if len(snake) < 2 or (np.abs(np.diff(moment.snake, axis=0)).sum(axis=1) != 1).any():
                raise ValueError("the snake does not join up")
            yield moment
    except TRACE_FAULTS:
        name = rollout["meta"]["rollout_id"]
        raise MissingData("damaged_file", f"The steps of rollout {name} are not those of a game.") from None


def _replayed(rollout: Rollout, times: Sequence[int]) -> Iterator[tuple[Any, Any]]:
    replay = Replay(rollout)
    for t in times:
        replay.skip_to(t)
        yield replay.position.snake, replay.food


def _spelled_out(rollout: Rollout, times: Sequence[int]) -> Iterator[tuple[Any, Any]]:
    steps = rollout["steps"]
    for t in times:
        step = steps[min(t, len(steps) - 1)]
        if t == len(steps) and "snake_next" in step:
            yield step["snake_next"], step.get("food_next")
        else:
            yield step["snake"], step["food"]


def _cells(cells: Any, size: int) -> NDArray[np.int64]:
    found = np.array(cells, np.int64).reshape(len(cells), 2)
    if ((found < 0) | (found >= size)).any():
        raise ValueError("a cell is off the board")
    return found
