"""What the optimizer learns from, and the replay that keeps it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from training.evolve.counterfactuals import Trial
from training.evolve.trajectories import Trajectory
from training.evolve.worlds.base import Floats, Positions, joined

# A lesson in which all the safe actions did alike would only take the place of one that teaches.
LEAST_PREFERENCE = 0.25  # in logits: the credit times the sharpness
STEPS_SHARING_OUTCOME = 32


class Lessons(NamedTuple):
    observations: NDArray[Any]
    credit: NDArray[np.float32]  # (lessons, actions), from −1 to 1


def lessons_of_trials(trials: list[Trial], sharpness: float) -> Lessons | None:
    telling = [
        (trial, credit)
        for trial in trials
        if np.ptp(credit := trial.credit()) * sharpness >= LEAST_PREFERENCE
    ]
    if not telling:
        return None
    positions = joined([trial.position for trial, _ in telling])
    return Lessons(positions.observe(), np.array([credit for _, credit in telling], np.float32))


def lessons_of_outcomes(
    games: list[Trajectory], advantages: Floats, actions: int, random: np.random.Generator
) -> Lessons:
    """With attribution off: each of a sample of a game's moves is credited with the whole game's outcome."""
    positions, credits = [], []
    for game, advantage in zip(games, advantages, strict=True):
        steps = sample_steps(game, STEPS_SHARING_OUTCOME, random)
        positions.append(game.at(steps))
        credits.append(np.eye(actions)[game.actions[steps]] * advantage)
    return Lessons(joined(positions).observe(), np.concatenate(credits).astype(np.float32))


def sample_steps(game: Trajectory, count: int, random: np.random.Generator) -> NDArray[np.int64]:
    return np.sort(random.choice(len(game), min(count, len(game)), replace=False))


def sample_positions(games: list[Trajectory], count: int, random: np.random.Generator) -> Positions:
    return joined([game.at(sample_steps(game, -(-count // len(games)), random)) for game in games])


class Replay:
    """The newest rows of some arrays."""

    MAX_BYTES = 256 * 2**20  # a whole-board observation of a large board is 40 KB

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self.columns: list[NDArray[Any]] = []

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def add(self, *columns: NDArray[Any]) -> None:
        kept = min(self._capacity, max(self.MAX_BYTES // columns[0][0].nbytes, 1))
        pairs = zip(self.columns or [column[:0] for column in columns], columns, strict=True)
        self.columns = [np.concatenate(pair)[-kept:] for pair in pairs]

    def sample(self, count: int, random: np.random.Generator) -> list[NDArray[Any]]:
        rows = random.integers(len(self), size=count)
        return [column[rows] for column in self.columns]
