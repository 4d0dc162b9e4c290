"""Who teaches, if no planner does: nobody, or a policy, as it is or kept to a planner's safe moves."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.playing import Segment
from rollouts.game.state import Cells
from rollouts.game.teachers.base import Mask, Teacher, one_hot
from stages.errors import BadParameter
from training.learner.spec import RunSpec
from training.policies.outside.game_bots import GameBot
from training.policies.policy import Policy
from training.registry import teacher_for
from training.settings.phase import NO_TEACHER

LEAST_SHARE = 1e-30  # so that safe moves share the label evenly where the policy gives them nothing


class RulesAlone(Teacher):
    """In a teacher's place. With no plan, its safe moves are only those that do not collide."""

    def safe_moves(self, boards: Boards) -> Mask:
        return boards.action_masks()

    def usual_steps(self, size: int) -> int:
        return size**4 // 10

    def best_moves(self, boards: Boards) -> NDArray[np.int64]:
        raise BadParameter("bad_setting", "This run asks a teacher for its moves, but snake.teacher is none.")

    def distances(self, boards: Boards) -> Cells:
        raise BadParameter("bad_setting", "This run asks for a teacher's routes, which only a planner has.")


class PolicyTeacher(RulesAlone):
    def __init__(self, policy: Policy) -> None:
        self._policy = policy

    def best_moves(self, boards: Boards) -> NDArray[np.int64]:
        return self._policy.decide(boards)[0]

    def labels_of_own(self, boards: Boards, moves: NDArray[np.uint8]) -> NDArray[np.float32]:
        """It may have a memory or draw lots, so it is not asked again. `BACK` favours no action."""
        return np.vstack([np.eye(3), np.full(3, 1 / 3)]).astype(np.float32)[moves]

    def player(self) -> Callable[[Boards], Segment]:
        """A bot that plays one game at a time keeps its memory through each."""
        if isinstance(self._policy, GameBot):
            return self._policy.player(may_forfeit=False)
        return super().player()

    def usual_steps(self, size: int) -> int:
        return teacher_for("tree", size).usual_steps(size)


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
    if snake.teacher == NO_TEACHER:
        return RulesAlone()
    if spec.teacher is None:
        return teacher_for(snake.teacher, size, spec.settings.plug_ins)
    if snake.planner == "none":
        return PolicyTeacher(spec.teacher)
    return MaskedTeacher(spec.teacher, teacher_for(snake.planner, size))
