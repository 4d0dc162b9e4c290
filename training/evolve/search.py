"""Finds the steps that decided a lost game, without trying every step."""

from collections.abc import Callable, Generator, Iterable
from contextlib import suppress

import numpy as np

from training.evolve.counterfactuals import Simulator, Trial
from training.evolve.trajectories import Trajectory
from training.evolve.worlds.base import Flags, joined

SAVED = 0.5  # a position can be saved if some action succeeds in this share of its continuations
# The last few steps are all tried, in these goes, before the strides begin to double.
CHOICE_SCANS, DEVIATION_SCANS = (4, 8), (2,)

Trials = dict[int, Trial]  # by step
Search = Generator[list[int], None, None]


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

    def first_holding(ranks: Iterable[int]) -> int | None:
        return next((rank for rank in ranks if holds(tried[steps[rank]])), None)

    failing, holding = -1, None
    for ranks in _strides(len(steps), scans):
        yield [steps[rank] for rank in ranks]
        if (holding := first_holding(ranks)) is not None:
            failing = max([failing, *(rank for rank in ranks if rank < holding)])
            break
        failing = ranks[-1]
    while holding is not None and holding - failing > 1:
        middle = (holding + failing) // 2
        yield [steps[middle]]
        failing, holding = (middle, holding) if first_holding([middle]) is None else (failing, middle)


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
