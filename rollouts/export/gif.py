"""A game as an animated GIF, made a frame at a time. Pillow's `save_all` would hold every frame at once."""

from collections.abc import Iterator

import numpy as np
from PIL import GifImagePlugin, Image

from rollouts.export.moments import moments, shown_times, step_count
from rollouts.export.painter import THEMES, UNCHANGED, Painter, Pixels, palette
from rollouts.schema import Rollout

WHOLE_MS, SHORTEST_MS, LONGEST_MS, LAST_MS = 24_000, 30, 150, 2500
KEEP_PREVIOUS, TRAILER = 1, b";"


def gif(rollout: Rollout, theme: str = "light") -> Iterator[bytes]:
    steps = step_count(rollout)
    times = shown_times(steps)
    frames = _frames(rollout, times)
    pace = min(max(round(WHOLE_MS // len(times), -1), SHORTEST_MS), LONGEST_MS)
    previous = None
    for t, frame in zip(times, frames, strict=True):
        if previous is None:
            yield _header(frame, theme)
        yield _change(previous, frame, LAST_MS if t == steps else pace)
        previous = frame
    yield TRAILER


def _frames(rollout: Rollout, times: list[int]) -> Iterator[Pixels]:
    painter = None
    for moment in moments(rollout, times):
        # Only now, since the first moment has checked the size.
        painter = painter or Painter(
            rollout["meta"]["size"], times[-1], str(rollout["summary"].get("end_reason"))
        )
        yield painter.frame(moment)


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
