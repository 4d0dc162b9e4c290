"""A played game that can be gone back into."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from training.evolve.worlds.base import Flags, Floats, Ints, Positions


class Notes(NamedTuple):
    """What is noted of each move."""

    actions: Ints
    had_choice: Flags  # another action was safe
    deviated: Flags  # it was not the policy's own move
    doubt: Floats  # the probability of the policy's other moves, plus the novelty of this one

    @classmethod
    def of(cls, positions: Positions, probabilities: Floats, actions: Ints, novelty: ArrayLike) -> "Notes":
        others = positions.allowed()
        others[np.arange(len(actions)), actions] = False
        doubt = 1.0 - probabilities.max(axis=1) + novelty
        return cls(actions, others.sum(axis=1) > 0, actions != probabilities.argmax(axis=1), doubt)

    @classmethod
    def joined(cls, parts: list["Notes"]) -> "Notes":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True)
class Trajectory:
    id: str
    start: Positions  # a batch of one
    notes: Notes
    succeeded: bool

    @property
    def actions(self) -> Ints:
        return self.notes.actions

    def __len__(self) -> int:
        return len(self.actions)

    def at(self, steps: ArrayLike) -> Positions:
        """Copies of the position before each of the ascending `steps`, which count from 0."""
        return self.start.along(self.actions, np.asarray(steps, np.int64))

    def without_last(self, steps: int) -> "Trajectory":
        return replace(self, notes=Notes._make(column[: max(len(self) - steps, 1)] for column in self.notes))

    def is_own_play(self, step: int, memory: int) -> bool:
        """Whether the `memory` moves before `step` were all the policy's own."""
        return not self.notes.deviated[max(step - memory, 0) : step].any()
