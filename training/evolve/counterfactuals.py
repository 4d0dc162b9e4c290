"""Restores a position, tries each action, and compares the continuations."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from rollouts.game.seeds import draw_seeds
from training.evolve.playing import Arena
from training.evolve.selectors import Drawn, Selector, Turn, bare, filtered
from training.evolve.settings import LoopSettings
from training.evolve.worlds.base import Floats, Ints, Positions, joined

CONTINUATIONS_AT_ONCE = 8192
SMOOTHING = 0.02
NOISE = 1e-9


@dataclass(frozen=True)
class Trial:
    """Every action tried in one position. Column k of each action met the same chance."""

    position: Positions  # a batch of one
    probabilities: Floats  # (actions,): the policy's, here
    seeds: Ints  # (samples,)
    returns: Floats  # (actions, samples)
    successes: Floats  # (actions, samples)
    # (actions,): the success of one more continuation, on the chance that the game itself had to come.
    # It is kept out of the returns: games are looked into because they were lost, so it is no fair sample.
    actual: Floats
    least_total: float

    @property
    def values(self) -> Floats:
        return self.returns.mean(axis=1)

    @property
    def chances(self) -> Floats:
        return self.successes.mean(axis=1)

    @property
    def own_move(self) -> int:
        return int(self.probabilities.argmax())

    def drop(self, action: int) -> float:
        """How far `action` lowers the chance of success that the policy had here, over every continuation."""
        chances = np.column_stack([self.successes, self.actual]).mean(axis=1)
        return float(chances[self.own_move] - chances[action])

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
        seeds = draw_seeds(self.random, len(positions) * self.settings.attribution.sample_size)
        seeds = seeds.reshape(len(positions), -1)
        columns = (self.arena.player(positions), seeds, *self._continue(positions, seeds))
        return [
            Trial(positions.keep(np.array([index])), *rows, least_total=self.settings.weights.least_total)
            for index, rows in enumerate(zip(*columns, strict=True))
        ]

    def _continue(self, positions: Positions, seeds: Ints) -> tuple[Floats, Floats, Floats]:
        """Each position's returns, successes and actual outcomes, as a `Trial` has them."""
        safe, samples, weights = filtered(positions), seeds.shape[1], self.settings.weights
        which, actions = np.nonzero(safe)
        reseeded = positions.copies(which.repeat(samples))
        reseeded.reseed(seeds[which].ravel())
        select = self._opening_with(
            np.append(actions.repeat(samples), actions), np.append(seeds[which], seeds[which, 0])
        )
        results = self.arena.play(joined([reseeded, positions.copies(which)]), select, self.horizon)
        discounts = self.settings.learning.discount_factor ** (
            results.steps / self.arena.world.steps_per_discount
        )
        # An action that the filter rules out is not played even in a copy: it counts as an unsafe ending.
        returns = np.full((*safe.shape, samples), float(weights.safety))
        successes, actual, sampled = np.zeros_like(returns), np.zeros(safe.shape), len(which) * samples
        returns[safe] = (discounts * results.rewards(weights))[:sampled].reshape(-1, samples)
        successes[safe] = results.succeeded[:sampled].reshape(-1, samples)
        actual[safe] = results.succeeded[sampled:]
        return returns, successes, actual

    def _opening_with(self, first: Ints, seeds: Ints) -> Selector:
        afterwards = Drawn(seeds, SMOOTHING) if self.arena.world.starts_untrained else bare

        def select(turn: Turn) -> Ints:
            return first if turn.step == 0 else afterwards(turn)

        return select
