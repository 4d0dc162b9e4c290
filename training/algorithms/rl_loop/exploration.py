"""The ways of choosing a move: bare for scores, ε-greedy with curiosity for episodes, and drawn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from training.algorithms.rl_loop.envs.base import KEYS, Flags, Floats, Ints, Positions, pick, uniform

CHOICE_STREAM = 1 << 40  # far along a seed's stream, beyond the numbers that an environment draws from it


class Curiosity:
    def __init__(self, actions: int) -> None:
        self.visits = np.zeros((KEYS, actions), np.int32)

    def novelty(self, keys: Ints) -> Floats:
        """(positions, actions): 1 for a move never made, falling towards 0."""
        return 1.0 / np.sqrt(1.0 + self.visits.take(keys, axis=0))

    def novelty_of(self, keys: Ints, actions: Ints) -> Floats:
        return 1.0 / np.sqrt(1.0 + self.visits.reshape(-1).take(keys * self.visits.shape[1] + actions))

    def visit(self, keys: Ints, actions: Ints) -> None:
        np.add.at(self.visits, (keys, actions), 1)


class Turn(NamedTuple):
    """What a selector is shown at one step."""

    positions: Positions
    probabilities: Floats
    rows: Ints  # where these positions stood in the batch at its start
    step: int


Selector = Callable[[Turn], Ints]


def bare(turn: Turn) -> Ints:
    """The argmax, with no filter."""
    return turn.probabilities.argmax(axis=1)


def filtered(positions: Positions) -> Flags:
    """The safe actions, or all of them where none is safe."""
    allowed = positions.allowed()
    return allowed | ~allowed.any(axis=1, keepdims=True)


@dataclass
class EpsilonGreedy:
    epsilons: Floats  # one for each row
    novelty_bonus: float
    curiosity: Curiosity
    random: np.random.Generator

    def __call__(self, turn: Turn) -> Ints:
        safe, keys = filtered(turn.positions), turn.positions.keys()
        appeal = turn.probabilities + self.novelty_bonus * self.curiosity.novelty(keys)
        explores = self.random.random(len(safe)) < self.epsilons[turn.rows]
        appeal[explores] = self.random.random((explores.sum(), safe.shape[1]))
        actions = np.where(safe, appeal, -1.0).argmax(axis=1)
        self.curiosity.visit(keys, actions)
        return actions


@dataclass
class Drawn:
    """Draws a safe move by its probability. Rows with equal seeds share their random numbers."""

    seeds: Ints
    smoothing: float  # added to each safe move's weight, so that a policy stuck in a loop gets out

    def __call__(self, turn: Turn) -> Ints:
        weights = (turn.probabilities + self.smoothing) * filtered(turn.positions)
        return pick(weights, uniform(self.seeds[turn.rows], CHOICE_STREAM + turn.step))
