"""What the loop needs of an environment: positions that can be copied, and played on in batches."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from training.algorithms.rl_loop.envs.success import Success
from training.settings.rl_loop import Effort

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]

KEYS = 1 << 16  # positions are sorted into this many kinds, to count how often each was visited


class Step(NamedTuple):
    """What one step did to each position."""

    ended: Flags
    succeeded: Flags
    unsafe: Flags  # it ended in a failure that was not a matter of time
    quality: Floats  # 0 to 1, or NaN where it is not measured at this step
    headway: Floats  # how much nearer the aim came, in steps
    reward: Floats  # the environment's own


class Positions(ABC):
    """A batch of environments, each in a state of its own."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def copies(self, which: Ints) -> Self: ...

    def keep(self, which: Ints) -> Self:
        """Like `copies`, for a caller that is done with this batch."""
        return self.copies(which)

    @abstractmethod
    def joined(self, others: Sequence[Self]) -> Self:
        """This batch followed by the others. It may share their state."""

    @abstractmethod
    def reseed(self, seeds: Ints) -> None:
        """Replace the chance to come. Equal seeds give equal chance."""

    @abstractmethod
    def observe(self) -> NDArray[Any]: ...

    @abstractmethod
    def allowed(self) -> Flags:
        """(positions, actions): what the safe-action filter lets through. It may be nothing."""

    @abstractmethod
    def keys(self) -> Ints:
        """Below KEYS, and equal for similar positions."""

    @abstractmethod
    def step(self, actions: Ints, overtime: bool) -> Step:
        """Play on. In `overtime`, end each position as soon as it can be judged."""

    @abstractmethod
    def along(self, actions: Ints, stops: Ints) -> Self:
        """Copies of the first position after each of the ascending numbers of `actions`."""

    @abstractmethod
    def pack(self, index: int) -> list[int]:
        """One position as plain numbers, from which the world's `unpack` restores it."""

    def one(self, index: int) -> Self:
        return self.copies(np.array([index]))


class Environment(ABC):
    name: str
    action_names: Sequence[str]
    effort: Effort
    time_limit: float  # of an episode
    steps_per_discount = 1
    # An untrained policy's argmax goes nowhere, so its continuations draw their moves, and it learns from
    # every position. A trained one plays them bare, and learns only where its own play could take it.
    starts_untrained = True
    ranks_progress = True  # whether the return and the cells visited break a tie between two policies
    horizon_grows = False  # with the length of the policy's games
    success: Success | None = None  # None where the rules say what a success is

    @property
    def referee(self) -> "Environment":
        """The environment in which the reported scores are played."""
        return self

    @abstractmethod
    def start(self, seeds: Ints) -> Positions: ...

    @abstractmethod
    def unpack(self, packed: Sequence[int]) -> Positions: ...

    def efficiency(self, steps: Floats, headway: Floats, succeeded: Flags) -> Floats:
        return np.where(succeeded, np.maximum(1.0 - steps / self.time_limit, 0.0), 0.0)

    def attainment(self, efficiency: Floats, measures: Floats) -> Floats:
        """From 0 to 1: what tells two games apart when both were won, or both lost."""
        return efficiency

    def steps_stalled(self, last: Positions) -> int:
        """How many of a lost game's last steps only repeated a failure that was already plain."""
        return 0

    def features(self, position: Positions, action: int) -> dict[str, float]:
        """Facts about taking `action` in a batch of one."""
        return {"is_unsafe": float(not position.allowed()[0, action])}

    def diagnose(self, taken: dict[str, float], other: dict[str, float]) -> tuple[str, str]:
        """Why a move with the features `taken` did worse than the `other`: a stable key, and a phrase."""
        return ("unsafe", "is ruled out as unsafe") if taken["is_unsafe"] else ("worse", "does worse")


def joined(batches: Sequence[Positions]) -> Positions:
    return batches[0].joined(batches[1:])


def uniform(seeds: ArrayLike, count: ArrayLike) -> Floats:
    """The `count`-th number in [0, 1) of each seed's SplitMix64 stream."""
    counts = np.atleast_1d(count).astype(np.uint64) + np.uint64(1)
    mixed = np.asarray(seeds).astype(np.uint64) + counts * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (mixed >> np.uint64(11)) / 2.0**53


def pick(weights: Floats, numbers: Floats) -> Ints:
    """A column of each row, in proportion to its weight."""
    bounds = weights.cumsum(axis=1)
    return (bounds[:, :-1] <= numbers[:, None] * bounds[:, -1:]).sum(axis=1)
