"""Fewer points for a chart, without losing the spikes that taking every n-th point would."""

import numpy as np
from numpy.typing import NDArray


def thin(values: NDArray[np.float64], most: int) -> NDArray[np.intp]:
    """Choose at most `most` indexes: the first, the last, and the lowest and highest of each span."""
    count = len(values)
    if count <= most:
        return np.arange(count)
    # A power of two, so that the points already drawn stay where they are while the run grows.
    width = 1 << (-(-count // (most // 2 - 1)) - 1).bit_length()
    spans = np.pad(values, (0, -count % width), mode="edge").reshape(-1, width)
    starts = np.arange(0, count, width)
    extremes = [starts + spans.argmin(axis=1), starts + spans.argmax(axis=1)]
    return np.unique(np.concatenate([[0, count - 1], *extremes]))
