import pytest

from training.learners.budgets import budget_of
from training.learners.contracts import RunSpec
from training.recipes import FAST


@pytest.mark.parametrize(
    ("size", "bc", "ppo"),
    [(10, (4, 8, 256), (8, 4, 256)), (20, (2, 32, 64), (4, 23, 64)), (30, (2, 48, 28), (3, 55, 28))],
)
def test_auto_means_what_it_meant_to_the_runs_that_stored_it(size, bc, ppo):
    assert [budget_of(RunSpec(size, phase, 0, FAST)) for phase in ("bc", "ppo")] == [bc, ppo]
