import numpy as np
import pytest

from rollouts.game.boards import Boards
from rollouts.game.terms import Rules
from tests.support.games import teacher_games
from tests.training.algorithms.small import StopDuring
from training import load_policy
from training.algorithms.losses.shape_prices import DISCOUNT, first_prices, fitted_prices, meals_of_wins
from training.kernels import shape
from training.kernels.masked import LUCK_SHARE, Meals, play_meals
from training.kernels.routes import survey
from training.monitoring import Progress, Stopped, Unwatched
from training.policies.players import perceptron_of
from training.registry import teacher_for


@pytest.fixture(scope="module")
def layers():
    return perceptron_of(load_policy("pretrained:any").network)


def plain_shape(board):
    size, body = board.size, board.state(0)["snake"]
    wait = np.zeros((size, size))
    for place, (x, y) in enumerate(body):
        wait[y, x] = len(body) - place
    free, (ys, xs) = wait == 0, np.indices(wait.shape)
    routes = teacher_for("tree", size).distances(board).reshape(size, size)
    straight = abs(xs - body[0][0]) + abs(ys - body[0][1])
    seams = np.concatenate([abs(np.diff(wait, axis=axis)).ravel() for axis in (0, 1)]) / len(body)
    weights = (len(body) - wait).ravel()
    return {
        shape.MEAN_ROUTE: routes[free].mean(),
        shape.DETOURS: (routes > straight + size)[free].mean(),
        shape.SEAMS: seams.sum(),
        shape.ROOT_SEAMS: np.sqrt(seams).sum(),
        shape.SHORE: sum(np.diff(free, axis=axis).sum() for axis in (0, 1)),
        shape.WALL: free[[0, -1]].sum() + free[:, [0, -1]].sum(),
        shape.SPREAD: np.cov(xs.ravel(), ys.ravel(), aweights=weights, bias=True).trace() ** 0.5,
    }


@pytest.mark.parametrize("size", [7, 8])
def test_a_meal_has_the_shape_that_plain_arithmetic_gives_and_its_steps_less_the_luck(size, layers):
    [game] = teacher_games(size, 3000, 1)
    for step in range(0, game.steps, 37):
        board = Boards.during(game, [step])
        expected, outlook = plain_shape(board), survey(board, teacher_for("tree", size))
        meal = play_meals(layers, teacher_for("tree", size).streets, 1, board)
        assert dict(enumerate(meal.shapes[0, 0])) == pytest.approx(expected, rel=1e-5)
        luck = LUCK_SHARE * (outlook.to_food[0] - outlook.to_any_cell[0])
        assert meal.steps[0, 0] == pytest.approx(board.games["steps"][0] - step - luck, abs=1e-3)


def test_only_games_that_are_won_give_their_meals(layers):
    boards = Boards.new(Rules(6, 173), np.arange(100))
    meals = meals_of_wins(
        layers, teacher_for("tree", boards.size).streets, boards, Progress(Unwatched(), "collecting", 1)
    )
    wins = (boards.games["length"] == 36).sum()
    assert 0 < wins < 100
    assert meals.shapes.shape == (wins, 34, shape.SHAPE_FEATURES)
    assert meals.shapes[..., shape.MEAN_ROUTE].all()


def test_a_stop_is_heeded_before_the_games_end(layers):
    boards = Boards.new(Rules(20, 10**6), np.arange(8))
    with pytest.raises(Stopped):
        meals_of_wins(
            layers,
            teacher_for("tree", boards.size),
            boards,
            Progress(StopDuring("collecting"), "collecting", 1),
        )
    assert not boards.finished.any()


def test_the_fit_finds_a_cost_that_comes_two_foods_later_and_keeps_the_prior_of_what_never_varies():
    shapes = np.random.default_rng(0).normal(size=(4000, 34, shape.SHAPE_FEATURES))
    shapes[..., shape.MEAN_ROUTE] = 5
    steps = np.arange(34) + np.roll(3 * shapes[..., shape.SEAMS], 2, axis=1)
    expected = first_prices(6, 1.8)
    expected[:, shape.SEAMS] = 3 * DISCOUNT**2
    assert fitted_prices(Meals(shapes, steps), first_prices(6, 1.8))[4:26] == pytest.approx(
        expected[4:26], abs=0.3
    )


def test_too_few_wins_leave_the_prior():
    meals = Meals(np.random.default_rng(0).normal(size=(7, 34, shape.SHAPE_FEATURES)), np.eye(7, 34))
    assert np.array_equal(fitted_prices(meals, first_prices(6, 1.8)), first_prices(6, 1.8))
