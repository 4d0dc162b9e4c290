"""The order of phases over several boards, and what each starts with, for `train` and for trials alike."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stages.terms import PhaseName
from training.runs.phase.planning import StartOptions


class Step(NamedTuple):
    size: int
    phase: PhaseName
    options: StartOptions
    follows_a_board: bool  # it is the first on any board but the first


def sequence(
    sizes: Iterable[int],
    phases: tuple[PhaseName, ...],
    options: StartOptions,
    first: StartOptions | None = None,
) -> Iterator[Step]:
    """`first` has the first board's options, where they differ."""
    for number, size in enumerate(sizes):
        own = options.for_later_stages() if number else first or options
        for phase in phases:
            yield Step(size, phase, own, number > 0 and phase == phases[0])
