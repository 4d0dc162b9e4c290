import pytest

from training.learner.budgets import Budget, budget_of
from training.learner.spec import RunSpec
from training.settings.recipes import FAST, RECIPES, resolve


@pytest.mark.parametrize(
    ("size", "bc", "ppo"),
    [(10, (4, 8, 256), (8, 4, 256)), (20, (2, 32, 64), (4, 23, 64)), (30, (2, 48, 28), (3, 55, 28))],
)
def test_auto_means_what_it_meant_to_the_runs_that_stored_it(size, bc, ppo):
    released = resolve("fast", {"snake.budgets": "fast"})
    assert [budget_of(RunSpec(size, phase, 0, released)) for phase in ("bc", "ppo")] == [
        Budget(*bc),
        Budget(*ppo),
    ]


@pytest.mark.parametrize(
    ("size", "bc", "ppo"),
    [(10, (4, 8, 256), (4, 7, 512)), (20, (1, 16, 32), (3, 12, 128)), (30, (1, 32, 16), (2, 24, 96, 0.3))],
)
def test_so_does_the_table_that_fast_has_now(size, bc, ppo):
    assert [budget_of(RunSpec(size, phase, 0, FAST)) for phase in ("bc", "ppo")] == [
        Budget(*bc),
        Budget(*ppo),
    ]


@pytest.mark.parametrize(
    ("size", "bc", "ppo"),
    [(10, (3, 10, 40), (3, 28, 100)), (20, (1, 12, 0), (2, 48, 12)), (30, (1, 4, 0), (1, 48, 0))],
)
def test_so_does_the_one_that_vision_was_released_with(size, bc, ppo):
    released = resolve("vision", {"snake.budgets": "vision"})
    assert [budget_of(RunSpec(size, phase, 0, released)) for phase in ("bc", "ppo")] == [
        Budget(*bc),
        Budget(*ppo),
    ]


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("size", [4, 10, 20, 30, 64])
def test_no_recipe_is_scored_by_recorded_games_that_a_cap_may_cut(recipe, size):
    capped = resolve(recipe, {"bc.eval_max_steps": 2048, "ppo.eval_max_steps": 2048})
    assert all(budget_of(RunSpec(size, phase, 0, capped)).ranking_games for phase in ("bc", "ppo"))
