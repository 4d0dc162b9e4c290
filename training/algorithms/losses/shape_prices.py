"""What each feature of a snake's shape costs in later steps: a linear value, fitted to the policy's games."""

from functools import partial

import numpy as np
from scipy.ndimage import gaussian_filter1d

from rollouts.game.boards import Boards
from rollouts.game.teachers.streets import Streets
from rollouts.game.terms import WIN
from training.kernels.cores import cores, on_every_core
from training.kernels.masked import Meals, play_meals
from training.kernels.perceptron import Floats, Layer
from training.kernels.shape import MEAN_ROUTE, SHAPE_FEATURES
from training.monitoring import Progress

FIRST_LENGTH = 2
FEWEST_GAMES = 8
DISCOUNT = 0.93  # by the food
BANDWIDTH = 0.06  # as a share of the game. Lengths this close are fitted together
RIDGE = 1e-3
MEALS_AT_ONCE = 1024  # on each core: a stop is heeded between these


def first_prices(size: int, outlook: float) -> Floats:
    """(cells + 1, features), for a snake of each length. Only the mean route to the next food counts."""
    prices = np.zeros((size**2 + 1, SHAPE_FEATURES), np.float32)
    prices[FIRST_LENGTH:-1, MEAN_ROUTE] = outlook
    return prices


def meals_of_wins(layers: tuple[Layer, ...], streets: Streets, boards: Boards, progress: Progress) -> Meals:
    """Play new `boards` to their ends."""
    total, each = boards.size**2 - FIRST_LENGTH, max(1, MEALS_AT_ONCE * cores() // len(boards))
    stretches = []
    for done in range(0, total, each):
        progress.advance()
        parts = on_every_core(
            partial(play_meals, layers, streets, min(each, total - done)), boards, each * boards.size
        )
        stretches.append([np.concatenate(column) for column in zip(*parts, strict=True)])
    won = boards.games["ending"] == WIN
    return Meals(*(np.concatenate(column, axis=1)[won] for column in zip(*stretches, strict=True)))


def fitted_prices(meals: Meals, prior: Floats) -> Floats:
    """A ridge regression of the discounted steps to come, for each length. Too few games leave `prior`."""
    if len(meals.steps) < FEWEST_GAMES:
        return prior
    shapes, to_come = (column - column.mean(axis=0, dtype=np.float64) for column in meals)
    for meal in reversed(range(to_come.shape[1] - 1)):
        to_come[:, meal] += DISCOUNT * to_come[:, meal + 1]
    unexplained = to_come - np.einsum("gmf,mf->gm", shapes, prior[FIRST_LENGTH:-1])
    nearby = partial(gaussian_filter1d, sigma=BANDWIDTH * to_come.shape[1], axis=0, mode="constant")
    gram = nearby(np.einsum("gmf,gmh->mfh", shapes, shapes))
    moments = nearby(np.einsum("gmf,gm->mf", shapes, unexplained))
    gram += np.eye(SHAPE_FEATURES) * (RIDGE * gram + 1e-6)  # a feature may not vary at all
    prices = prior.copy()
    prices[FIRST_LENGTH:-1] += np.linalg.solve(gram, moments[..., None])[..., 0]
    return prices
