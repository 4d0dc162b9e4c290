"""Plays a batch of positions to their ends, bare or exploring, and keeps their rewards and trajectories."""

from collections.abc import Callable
from dataclasses import astuple, dataclass, field, fields, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from training.algorithms.rl_loop.agents import Player
from training.algorithms.rl_loop.envs.base import (
    KEYS,
    Environment,
    Flags,
    Floats,
    Ints,
    Positions,
    Step,
    pick,
    uniform,
)
from training.monitoring import Monitor, Stopped, Unwatched
from training.settings.rl_loop import Weights

CHOICE_STREAM = 1 << 40  # far along a seed's stream, beyond the numbers that an environment draws from it
LONGEST_HOLD = 64.0  # in steps, on average
PARTS = tuple(field.name for field in fields(Weights))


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
        return self.choose(turn, self.appeal(turn))

    def appeal(self, turn: Turn) -> Floats:
        appeal = turn.probabilities + self.novelty_bonus * self.curiosity.novelty(turn.positions.keys())
        explores = self.random.random(len(appeal)) < self.epsilons[turn.rows]
        appeal[explores] = self.random.random((explores.sum(), appeal.shape[1]))
        return appeal

    def choose(self, turn: Turn, appeal: Floats) -> Ints:
        actions = np.where(filtered(turn.positions), appeal, -1.0).argmax(axis=1)
        self.curiosity.visit(turn.positions.keys(), actions)
        return actions


class Roaming:
    """The first `rows` make only random moves, and hold each for a while: ε-greedy's cancel out.

    Each row has its own mean hold, since a task's time scale is not known. The other rows follow `usual`.
    """

    def __init__(self, usual: EpsilonGreedy, rows: int) -> None:
        self._usual, self._random = usual, usual.random
        self._changes = LONGEST_HOLD ** -self._random.random(rows)  # the chance at each step
        self._appeal = self._random.random((rows, usual.curiosity.visits.shape[1]))

    def __call__(self, turn: Turn) -> Ints:
        rows = turn.rows[turn.rows < len(self._changes)]
        changing = rows[self._random.random(len(rows)) < self._changes[rows]]
        self._appeal[changing] = self._random.random((len(changing), self._appeal.shape[1]))
        appeal = self._usual.appeal(turn)
        appeal[: len(rows)] = self._appeal[rows]
        return self._usual.choose(turn, appeal)


@dataclass
class Drawn:
    """Draws a safe move by its probability. Rows with equal seeds share their random numbers."""

    seeds: Ints
    smoothing: float  # added to each safe move's weight, so that a policy stuck in a loop gets out

    def __call__(self, turn: Turn) -> Ints:
        weights = (turn.probabilities + self.smoothing) * filtered(turn.positions)
        return pick(weights, uniform(self.seeds[turn.rows], CHOICE_STREAM + turn.step))


class CellCounter:
    """Plays the bare policy, and counts the cells that each row visits."""

    def __init__(self, rows: int) -> None:
        self._visited: list[set[int]] = [set() for _ in range(rows)]

    def __call__(self, turn: Turn) -> Ints:
        for row, key in zip(turn.rows.tolist(), turn.positions.keys().tolist(), strict=True):
            self._visited[row].add(key)
        return bare(turn)

    def counts(self) -> Floats:
        return np.array([len(cells) for cells in self._visited], float)


class Tally:
    """What each segment has gathered so far. Rows are the figures, columns the segments."""

    STEPS, QUALITY, MEASURES, HEADWAY, NOVELTY, RETURN, SUCCEEDED, UNSAFE = range(8)

    @classmethod
    def add(cls, sums: Floats, step: Step, novelty: Floats) -> None:
        sums[cls.STEPS] += 1
        sums[cls.QUALITY] += np.fmax(step.quality, 0.0)
        sums[cls.MEASURES] += step.quality >= 0
        sums[cls.HEADWAY] += step.headway
        sums[cls.NOVELTY] += novelty
        sums[cls.RETURN] += step.reward
        sums[cls.SUCCEEDED], sums[cls.UNSAFE] = step.succeeded, step.unsafe


@dataclass(frozen=True)
class Results:
    """How each segment of play ended. Its reward has five parts, each from 0 to 1 before its weight."""

    steps: Floats
    succeeded: Flags
    parts: Floats  # (segments, 5), in the order of PARTS
    attainment: Floats
    returns: Floats  # the sum of the environment's own rewards
    unsafe: Flags

    @classmethod
    def of(cls, environment: Environment, sums: Floats) -> "Results":
        steps, succeeded, measures = sums[Tally.STEPS], sums[Tally.SUCCEEDED] > 0, sums[Tally.MEASURES]
        quality = sums[Tally.QUALITY] / np.maximum(measures, 1)
        efficiency = environment.efficiency(steps, sums[Tally.HEADWAY], succeeded)
        parts = [succeeded, quality, efficiency, sums[Tally.UNSAFE], sums[Tally.NOVELTY] / steps]
        attainment, unsafe = environment.attainment(efficiency, measures), sums[Tally.UNSAFE] > 0
        return cls(steps, succeeded, np.stack(parts, axis=1), attainment, sums[Tally.RETURN], unsafe)

    def weighted(self, weights: Weights) -> Floats:
        return self.parts * astuple(weights)

    def rewards(self, weights: Weights) -> Floats:
        return self.weighted(weights).sum(axis=1)


class Notes(NamedTuple):
    """What is noted of each move."""

    actions: Ints
    had_choice: Flags  # another action was safe
    deviated: Flags  # it was not the policy's own move
    doubt: Floats  # the probability of the policy's other moves, plus the novelty of this one
    cells: Ints  # the key of the position that it was made in

    @classmethod
    def of(cls, positions: Positions, probabilities: Floats, actions: Ints, novelty: ArrayLike) -> "Notes":
        others = positions.allowed()
        others[np.arange(len(actions)), actions] = False
        doubt = 1.0 - probabilities.max(axis=1) + novelty
        deviated = actions != probabilities.argmax(axis=1)
        return cls(actions, others.sum(axis=1) > 0, deviated, doubt, positions.keys())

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


@dataclass
class Runner:
    """An environment with a player in it."""

    environment: Environment
    player: Player
    curiosity: Curiosity
    monitor: Monitor = field(default_factory=Unwatched)

    def play(
        self,
        live: Positions,
        select: Selector = bare,
        limit: float | None = None,
        noted: list[tuple[Ints, Notes]] | None = None,
    ) -> Results:
        """Play `live` itself, with overtime from the `limit`-th step. Raises `Stopped` on a stop."""
        limit = self.environment.time_limit if limit is None else limit
        rows, step = np.arange(len(live)), 0
        sums, final = np.zeros((2, Tally.UNSAFE + 1, len(live)))
        while len(rows):
            if self.monitor.stop_requested():
                raise Stopped
            probabilities = self.player(live)
            actions = select(Turn(live, probabilities, rows, step))
            novelty = self.curiosity.novelty_of(live.keys(), actions)
            if noted is not None:
                noted.append((rows, Notes.of(live, probabilities, actions, novelty)))
            step += 1
            outcome = live.step(actions, overtime=step >= limit)
            Tally.add(sums, outcome, novelty)
            if outcome.ended.any():
                final[:, rows[outcome.ended]] = sums[:, outcome.ended]
                going = np.flatnonzero(~outcome.ended)
                live, rows, sums = live.keep(going), rows[going], sums.take(going, axis=1)
        return Results.of(self.environment, final)

    def record(self, starts: Positions, select: Selector, ids: list[str]) -> tuple[Results, list[Trajectory]]:
        noted: list[tuple[Ints, Notes]] = []
        results = self.play(starts.copies(np.arange(len(starts))), select, noted=noted)
        rows, notes = np.concatenate([rows for rows, _ in noted]), Notes.joined([notes for _, notes in noted])
        order, cuts = np.argsort(rows, kind="stable"), np.bincount(rows).cumsum()[:-1]
        by_row = zip(*(np.split(column[order], cuts) for column in notes), strict=True)
        return results, [
            Trajectory(ids[row], starts.keep(np.array([row])), Notes(*own), bool(results.succeeded[row]))
            for row, own in enumerate(by_row)
        ]
