"""What PPO is paid for a step: the game's own reward, or that less a price for the steps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Teacher
from training.kernels.routes import survey

# This many board sides of steps cost as much as a food earns.
SIDES_PER_FOOD = 2


class Step(NamedTuple):
    """A move of each game, with any forced moves that followed it."""

    before: Boards
    after: Boards
    rewards: NDArray[np.float64]  # the game's own

    @property
    def ate(self) -> NDArray[np.bool_]:
        return self.after.games["length"] > self.before.games["length"]


Reward = Callable[[Step], NDArray[np.float64]]


def game_reward(step: Step) -> NDArray[np.float64]:
    return step.rewards


@dataclass(frozen=True)
class RouteShaping:
    """Reward shaping (Ng et al., 1999) by the teacher's routes, which also takes the luck out of the food.

    On a large board, where food falls swamps the difference that one move makes. So the steps to a food are
    penalized in two parts: at once, what the teacher would expect them to be, over all the cells where it
    could fall; then, move by move, whatever is wasted against the teacher's route. The sum has the same
    expectation as the steps themselves, and a hole costs at the very next food.
    """

    teacher: Teacher

    def __call__(self, step: Step) -> NDArray[np.float64]:
        planned, outlook = survey(step.before, self.teacher).to_food, survey(step.after, self.teacher)
        taken = step.after.games["steps"] - step.before.games["steps"]
        to_come = np.where(step.ate, outlook.to_any_cell, outlook.to_food)
        wasted = np.where(step.after.finished, 0.0, taken + to_come - planned)
        return step.rewards - wasted / (SIDES_PER_FOOD * step.after.size)
