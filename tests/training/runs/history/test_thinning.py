import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from training.runs.phase.history import thin


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(1, 20_000), st.integers(10, 700), st.integers(0, 99))
def test_the_ends_and_the_extremes_survive_within_the_limit(count, most, seed):
    values = np.random.default_rng(seed).normal(size=count)
    kept = thin(values, most).tolist()
    assert kept == sorted(set(kept))
    assert min(count, most // 3) <= len(kept) <= most
    assert {0, count - 1, values.argmin(), values.argmax()} <= set(kept)


def test_a_new_episode_leaves_the_earlier_points_where_they_are():
    values = np.random.default_rng(0).normal(size=10_001)
    before, after = (thin(values[:count], 100) for count in (10_000, 10_001))
    assert before[:-3].tolist() == after[: len(before) - 3].tolist()
