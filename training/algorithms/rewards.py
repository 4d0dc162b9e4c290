"""What an algorithm is paid: the game's own reward or a plug-in's, and for PPO a price for the steps."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rollouts.fields import Positions
from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Teacher
from rollouts.game.terms import STEP_CAP, WAIT, WIN
from training.algorithms.base import Setup
from training.kernels.routes import survey
from training.policies.outside.parts import Bound, checked_numbers, part_named

# This many board sides of steps cost as much as a food earns.
SIDES_PER_FOOD = 2


class Step(NamedTuple):
    """A move of each game, with any forced moves that followed it."""

    before: Boards
    after: Boards
    rewards: NDArray[np.float64]

    @property
    def ate(self) -> NDArray[np.bool_]:
        return self.after.games["length"] > self.before.games["length"]


class Move:
    """One move of each game, as a reward is handed it."""

    def __init__(
        self, before: Boards, action: NDArray[np.int64], after: Boards, reward: NDArray[np.float64]
    ) -> None:
        self.before, self.after = Positions(before), Positions(after)
        self.action, self.reward = action.copy(), reward.copy()  # the game's own reward
        self.ate = self.after.length > self.before.length
        self.won = after.games["ending"] == WIN
        self.died = after.finished & ~self.won & (after.games["ending"] != STEP_CAP)


Reward = Callable[[Move], NDArray[np.float64]]
Shaping = Callable[[Step], NDArray[np.float64]]


def game_reward(move: Move) -> NDArray[np.float64]:
    return move.reward


def reward_of(setup: Setup) -> Reward:
    part = part_named("reward", setup.settings.snake.reward)
    if isinstance(part.code, str):
        return resolve_name(part.code)
    reward = Bound(part, setup.settings.plug_ins, {setup.size: setup.teacher})
    return lambda move: checked_numbers(part, reward(move), move.reward.shape)


@dataclass(frozen=True)
class PaidBoards(Boards):
    """The very same games, with the sum of what `reward` pays for each move that is made through these."""

    reward: Reward
    paid: NDArray[np.float64]  # (games,)

    @classmethod
    def of(cls, boards: Boards, reward: Reward) -> "PaidBoards":
        return cls(boards.rules, boards.games, boards.entered_at, reward, np.zeros(len(boards)))

    def step(self, actions: ArrayLike) -> NDArray[np.float64]:
        """It returns the game's own rewards."""
        if self.reward is game_reward:  # which needs no copy of the boards
            own = super().step(actions)
            self.paid[:] += own
            return own
        moves = np.asarray(actions)
        moving = np.flatnonzero(~self.finished & (moves != WAIT))
        before, own = self.take(moving), super().step(moves)
        if len(moving):
            self.paid[moving] += self.reward(Move(before, moves[moving], self.take(moving), own[moving]))
        return own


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
