"""The order of phases over several boards, and what each starts with, for `train` and for trials alike."""

from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple

from stages.errors import BadParameter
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
    has_bc: Callable[[int, StartOptions], bool],
    first: StartOptions | None = None,
) -> Iterator[Step]:
    """`first` has the first board's options, where they differ."""
    for number, size in enumerate(sizes):
        own = options.for_later_stages() if number else first or options
        trained = [phase for phase in phases if phase != "bc" or has_bc(size, own)]
        if not trained:
            raise no_bc(size)
        for phase in trained:
            yield Step(size, phase, own, number > 0 and phase == trained[0])


def no_bc(size: int) -> BadParameter:
    message = f"With no teacher and no demonstrations, {size}×{size} has no BC: leave the phase out."
    return BadParameter("no_bc", message)


def idle_bc_settings(phases: Container[PhaseName], keys: Iterable[str]) -> str | None:
    """A warning, if settings of BC are given where there is none."""
    idle = sorted({key for key in keys if key.startswith("bc.")})
    return (
        f"No BC is trained, so these have no effect: {', '.join(idle)}."
        if idle and "bc" not in phases
        else None
    )
