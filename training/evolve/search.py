"""Finds the last step from which a lost game could be saved, without trying every step."""

from collections.abc import Generator, Iterable
from contextlib import suppress

import numpy as np

from training.evolve.counterfactuals import Simulator, Trial
from training.evolve.trajectories import Trajectory
from training.evolve.worlds.base import joined

SAVED = 0.5  # a position can be saved if some action succeeds in this share of its continuations
SCANS = (4, 8)  # the last choices are all tried, in these two goes: a doomed continuation is soon over
DEVIATIONS = 2  # and so are this many of the last moves that were not the policy's own

Trials = dict[int, Trial]  # by step
Search = Generator[list[int], None, None]


def can_be_saved(trial: Trial) -> bool:
    return bool(trial.chances.max() >= SAVED)


def _search(game: Trajectory, tried: Trials) -> Search:
    """Yield the steps to try next. The caller puts their trials into `tried`."""
    choices = np.flatnonzero(game.notes.had_choice)[::-1].tolist()  # the last one first

    def first_saved(ranks: Iterable[int]) -> int | None:
        return next((rank for rank in ranks if can_be_saved(tried[choices[rank]])), None)

    deviations = np.flatnonzero(game.notes.deviated & game.notes.had_choice)[-DEVIATIONS:].tolist()
    doomed, saved = -1, None
    for ranks in _strides(len(choices)):
        yield [choices[rank] for rank in ranks] + deviations
        if (saved := first_saved(ranks)) is not None:
            doomed = max([doomed, *(rank for rank in ranks if rank < saved)])
            break
        doomed = ranks[-1]
    while saved is not None and saved - doomed > 1:
        middle = (saved + doomed) // 2
        yield [choices[middle]]
        doomed, saved = (middle, saved) if first_saved([middle]) is None else (doomed, middle)


def _strides(choices: int) -> Iterable[list[int]]:
    """Ranks from the end: each of the first few, and then ever further apart, up to the game's first."""
    reached = 0
    for scan in SCANS:
        if reached < choices:
            yield list(range(reached, reached := min(scan, choices)))
    while reached < choices:
        yield [(reached := min(2 * reached, choices)) - 1]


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
