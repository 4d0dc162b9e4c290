"""A policy as the teacher: as it is, or kept to a planner's safe moves."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.playing import Segment
from rollouts.game.state import Cells
from rollouts.game.teachers.base import Mask, Teacher, one_hot
from training.learner.spec import RunSpec
from training.policies.policy import Policy
from training.registry import teacher_for

LEAST_SHARE = 1e-30  # so that safe moves share the label evenly where the policy gives them nothing


class PolicyTeacher(Teacher):
    """It has no plan, so its safe moves are only those that do not collide."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy

    def safe_moves(self, boards: Boards) -> Mask:
        return boards.action_masks()

    def best_moves(self, boards: Boards) -> NDArray[np.int64]:
        return self._policy.decide(boards)[0]

    def labels_of_own(self, boards: Boards, moves: NDArray[np.uint8]) -> NDArray[np.float32]:
        """It may have a memory or draw lots, so it is not asked again."""
        return one_hot(moves)

    def usual_steps(self, size: int) -> int:
        return teacher_for("tree", size).usual_steps(size)

    def distances(self, boards: Boards) -> Cells:
        raise NotImplementedError("Only a planner has routes.")


class MaskedTeacher(Teacher):
    """Its labels are the policy's probabilities among the planner's safe moves. It plays its games bare."""

    def __init__(self, policy: Policy, planner: Teacher) -> None:
        self._policy, self._planner = policy, planner

    def safe_moves(self, boards: Boards) -> Mask:
        return self._planner.safe_moves(boards)

    def labels(self, boards: Boards) -> NDArray[np.float32]:
        safe = self.safe_moves(boards)
        shares = safe.astype(np.float32)
        choices = np.flatnonzero(shares.sum(axis=1) > 1)  # a forced move needs no question to the policy
        if len(choices):
            moves, probabilities = self._policy.decide(boards.take(choices))
            shares[choices] *= LEAST_SHARE + (one_hot(moves) if probabilities is None else probabilities)
        return shares / shares.sum(axis=1, keepdims=True)

    def best_moves(self, boards: Boards) -> NDArray[np.int64]:
        return self.labels(boards).argmax(axis=1)

    def player(self) -> Callable[[Boards], Segment]:
        return self._policy.player()

    def usual_steps(self, size: int) -> int:
        return self._planner.usual_steps(size)

    def distances(self, boards: Boards) -> Cells:
        return self._planner.distances(boards)


def teacher_of(spec: RunSpec, size: int) -> Teacher:
    snake = spec.settings.snake
    if spec.teacher is None:
        return teacher_for(snake.teacher, size)
    if snake.planner == "none":
        return PolicyTeacher(spec.teacher)
    return MaskedTeacher(spec.teacher, teacher_for(snake.planner, size))
