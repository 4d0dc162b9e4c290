import numpy as np
import pytest
import torch

from training.algorithms.sampling.replay_buffer import ReplayBuffer


@pytest.mark.parametrize("batches", [[0], [3], [3, 0, 4], [4, 4, 4], [2, 12]])
def test_it_holds_the_newest_rows_with_their_columns_together(batches):
    buffer, rows = ReplayBuffer(5), np.arange(sum(batches))
    for batch in np.split(rows, np.cumsum(batches)[:-1]):
        buffer.add(batch, -batch[:, None])
    first, second = buffer.draw(100, np.random.default_rng(0), torch.device("cpu"))
    assert sorted(first.tolist()) == rows[-5:].tolist()
    assert torch.equal(second, -first[:, None])
