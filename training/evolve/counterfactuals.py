"""Restores a position, tries each action, and compares the continuations."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from rollouts.game.seeds import draw_seeds
from training.evolve.playing import Arena
from training.evolve.selectors import Drawn, Selector, Turn, bare, filtered
from training.evolve.settings import LoopSettings
from training.evolve.worlds.base import Floats, Ints, Positions

CONTINUATIONS_AT_ONCE = 8192
SMOOTHING = 0.02
NOISE = 1e-9


@dataclass(frozen=True)
class Trial:
    """Every action tried in one position. Column k of each action met the same chance."""

    position: Positions  # a batch of one
    seeds: Ints  # (samples,)
    returns: Floats  # (actions, samples)
    successes: Floats  # (actions, samples)
    least_total: float  # keeps a difference between two small returns from counting as a large one

    @property
    def values(self) -> Floats:
        return self.returns.mean(axis=1)

    @property
    def chances(self) -> Floats:
        return self.successes.mean(axis=1)

    def best_other(self, action: int) -> int:
        return int(np.where(np.arange(len(self.returns)) == action, -np.inf, self.values).argmax())

    def contributions(self, instead: int) -> Floats:
        """For each action, (its return − that of `instead`) / the total of their sizes: from −1 to 1."""
        values = self.values
        return (values - values[instead]) / np.maximum(
            np.abs(values) + abs(values[instead]), self.least_total
        )

    def confidences(self, instead: int) -> Floats:
        """For each action, 1 − the p-value of the paired t-test of its difference from `instead`."""
        gaps = self.returns - self.returns[instead]
        samples, sizes = gaps.shape[1], np.abs(gaps.mean(axis=1))
        if samples == 1:
            return 0.5 * (sizes > NOISE)
        errors = np.maximum(gaps.std(axis=1, ddof=1) / samples**0.5, NOISE**2)
        return (2.0 * stdtr(samples - 1, sizes / errors) - 1.0) * (sizes > NOISE)

    def credit(self) -> Floats:
        """What each action is learned by: its contribution against the best, as far as that is sure."""
        best = int(self.values.argmax())
        return self.contributions(best) * self.confidences(best)


@dataclass
class Simulator:
    arena: Arena
    settings: LoopSettings
    horizon: int
    random: np.random.Generator

    def trials(self, positions: Positions) -> list[Trial]:
        each = len(self.arena.world.action_names) * self.settings.attribution.sample_size
        batches = -(-len(positions) * each // CONTINUATIONS_AT_ONCE)
        parts = np.array_split(np.arange(len(positions)), min(batches, len(positions)))
        return [trial for part in parts for trial in self._try(positions.keep(part))]

    def _try(self, positions: Positions) -> list[Trial]:
        samples, weights = self.settings.attribution.sample_size, self.settings.weights
        seeds = draw_seeds(self.random, len(positions) * samples).reshape(-1, samples)
        safe = filtered(positions)
        which, actions = np.nonzero(safe)
        copies = positions.copies(which.repeat(samples))
        copies.reseed(seeds[which].ravel())
        select = self._opening_with(actions.repeat(samples), seeds[which].ravel())
        results = self.arena.play(copies, select, self.horizon)
        discounts = self.settings.learning.discount_factor ** (
            results.steps / self.arena.world.steps_per_discount
        )
        # An action that the filter rules out is not played even in a copy: it counts as an unsafe ending.
        returns, successes = np.full((*safe.shape, samples), weights.safety), np.zeros((*safe.shape, samples))
        returns[safe] = (discounts * results.rewards(weights)).reshape(-1, samples)
        successes[safe] = results.succeeded.reshape(-1, samples)
        least_total = max(abs(weights.task_success), 1.0)
        return [
            Trial(
                positions.keep(np.array([index])), seeds[index], returns[index], successes[index], least_total
            )
            for index in range(len(positions))
        ]

    def _opening_with(self, first: Ints, seeds: Ints) -> Selector:
        afterwards = Drawn(seeds, SMOOTHING) if self.arena.world.starts_untrained else bare

        def select(turn: Turn) -> Ints:
            return first if turn.step == 0 else afterwards(turn)

        return select
