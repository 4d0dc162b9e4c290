"""Tries each action in a restored position, and searches a lost game for the steps that decided it."""

from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from rollouts.game.seeds import draw_seeds
from training.algorithms.rl_loop.envs.base import Flags, Floats, Ints, Positions, joined
from training.algorithms.rl_loop.playing import Drawn, Runner, Selector, Trajectory, Turn, bare, filtered
from training.settings.rl_loop import LoopSettings

CONTINUATIONS_AT_ONCE = 8192
SMOOTHING = 0.02
NOISE = 1e-9
SAVED = 0.5  # a position can be saved if some action succeeds in this share of its continuations
# The last few steps are all tried, in these goes, before the strides begin to double.
CHOICE_SCANS, DEVIATION_SCANS = (4, 8), (2,)
Search = Generator[list[int], None, None]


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
    runner: Runner
    settings: LoopSettings
    horizon: int
    random: np.random.Generator

    def trials(self, positions: Positions) -> list[Trial]:
        each = len(self.runner.environment.action_names) * self.settings.attribution.sample_size
        batches = -(-len(positions) * each // CONTINUATIONS_AT_ONCE)
        parts = np.array_split(np.arange(len(positions)), min(batches, len(positions)))
        return [trial for part in parts for trial in self._try(positions.keep(part))]

    def _try(self, positions: Positions) -> list[Trial]:
        seeds = draw_seeds(self.random, len(positions) * self.settings.attribution.sample_size)
        seeds = seeds.reshape(len(positions), -1)
        columns = (self.runner.player(positions), seeds, *self._continue(positions, seeds))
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
        results = self.runner.play(joined([reseeded, positions.copies(which)]), select, self.horizon)
        discounts = self.settings.learning.discount_factor ** (
            results.steps / self.runner.environment.steps_per_discount
        )
        # An action that the filter rules out is not played even in a copy: it counts as an unsafe ending.
        returns = np.full((*safe.shape, samples), float(weights.safety))
        successes, actual, sampled = np.zeros_like(returns), np.zeros(safe.shape), len(which) * samples
        returns[safe] = (discounts * results.rewards(weights))[:sampled].reshape(-1, samples)
        successes[safe] = results.succeeded[:sampled].reshape(-1, samples)
        actual[safe] = results.succeeded[sampled:]
        return returns, successes, actual

    def _opening_with(self, first: Ints, seeds: Ints) -> Selector:
        afterwards = Drawn(seeds, SMOOTHING) if self.runner.environment.starts_untrained else bare

        def select(turn: Turn) -> Ints:
            return first if turn.step == 0 else afterwards(turn)

        return select


Trials = dict[int, Trial]  # by step


def can_be_saved(trial: Trial) -> bool:
    return bool(trial.chances.max() >= SAVED)


def _was_on_course(trial: Trial) -> bool:
    """Whether the policy, taking over here, gets through on the chance that the game itself had."""
    return bool(trial.actual[trial.own_move])


def _search(game: Trajectory, tried: Trials) -> Search:
    """Yield the steps to try next. The caller puts their trials into `tried`."""
    notes = game.notes
    yield from _seek_last(can_be_saved, notes.had_choice, CHOICE_SCANS, tried)
    # The policy's own move keeps it on its course, so only another can be where the game left that.
    yield from _seek_last(_was_on_course, notes.had_choice & notes.deviated, DEVIATION_SCANS, tried)


def _seek_last(holds: Callable[[Trial], bool], among: Flags, scans: tuple[int, ...], tried: Trials) -> Search:
    """Stride back from the end to a step where it `holds`, and then bisect."""
    steps = np.flatnonzero(among)[::-1].tolist()
    failing, holding = -1, None
    for ranks in _strides(len(steps), scans):
        yield [steps[rank] for rank in ranks]
        holding = next((rank for rank in ranks if holds(tried[steps[rank]])), None)
        if holding is not None:
            failing = max([failing, *(rank for rank in ranks if rank < holding)])
            break
        failing = ranks[-1]
    while holding is not None and holding - failing > 1:
        middle = (holding + failing) // 2
        yield [steps[middle]]
        failing, holding = (failing, middle) if holds(tried[steps[middle]]) else (middle, holding)


def _strides(steps: int, scans: tuple[int, ...]) -> Iterable[list[int]]:
    """Ranks from the end: each of the first few, and then ever further apart, up to the game's first."""
    reached = 0
    for scan in scans:
        if reached < steps:
            yield list(range(reached, reached := min(scan, steps)))
    while reached < steps:
        yield [(reached := min(2 * reached, steps)) - 1]


def search_games(simulator: Simulator, games: list[Trajectory]) -> list[Trials]:
    """Search all the games side by side, so that their continuations are played in shared batches."""
    tried: list[Trials] = [{} for _ in games]
    searches = dict(enumerate(map(_search, games, tried)))
    while wanted := _next_steps(searches, tried):
        trials = iter(simulator.trials(joined([games[index].at(steps) for index, steps in wanted.items()])))
        for index, steps in wanted.items():
            tried[index].update({step: next(trials) for step in steps})
    return tried


def _next_steps(searches: dict[int, Search], tried: list[Trials]) -> dict[int, list[int]]:
    wanted = {}
    for index, search in searches.items():
        untried = (sorted(set(steps) - set(tried[index])) for steps in search)
        with suppress(StopIteration):
            wanted[index] = next(filter(None, untried))
    return wanted
