"""A game as an animated GIF, made a frame at a time. Pillow's `save_all` would hold every frame at once."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from rollouts.export.painter import THEMES, UNCHANGED, Moment, Painter, Pixels, palette
from rollouts.game.terms import check_size
from rollouts.recording import TRACE_FAULTS
from rollouts.replay import Replay
from rollouts.schema import Rollout
from stages.errors import MissingData

WHOLE_MS, SHORTEST_MS, LONGEST_MS, LAST_MS = 24_000, 30, 150, 2500
KEEP_PREVIOUS, TRAILER = 1, b";"
MOST_STEPS_IN_FULL = 1500
MOMENTS_WHEN_THINNED = 400
LAST_STEPS_IN_FULL = 20  # so that the ending can be followed


def gif(rollout: Rollout, theme: str = "light") -> Iterator[bytes]:
    steps, end_reason = step_count(rollout), str(rollout["summary"].get("end_reason"))
    times = shown_times(steps)
    pace = min(max(round(WHOLE_MS // len(times), -1), SHORTEST_MS), LONGEST_MS)
    painter = None
    previous = None
    for moment in moments(rollout, times):
        # Only now, since the first moment has checked the size.
        painter = painter or Painter(rollout["meta"]["size"], steps, end_reason)
        frame = painter.frame(moment)
        if previous is None:
            yield _header(frame, theme)
        yield _change(previous, frame, LAST_MS if moment.t == steps else pace)
        previous = frame
    yield TRAILER


def _header(frame: Pixels, theme: str) -> bytes:
    image = Image.fromarray(frame)
    image.putpalette(palette(THEMES[theme]))
    return b"".join(GifImagePlugin.getheader(image, info={"loop": 0, "optimize": False})[0])


def _change(previous: Pixels | None, frame: Pixels, duration_ms: int) -> bytes:
    """What has not changed is left transparent, which compresses to almost nothing."""
    image = Image.fromarray(frame if previous is None else np.where(frame == previous, UNCHANGED, frame))
    parts = GifImagePlugin.getdata(
        image, duration=duration_ms, transparency=UNCHANGED, disposal=KEEP_PREVIOUS
    )
    return b"".join(parts)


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
