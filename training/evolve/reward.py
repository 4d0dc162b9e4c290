"""The reward of a stretch of play: five parts, each from 0 to 1 before its weight."""

from dataclasses import astuple, dataclass, fields

import numpy as np

from training.evolve.settings import Weights
from training.evolve.worlds.base import Flags, Floats, Step, World

PARTS = tuple(field.name for field in fields(Weights))


class Tally:
    """What each stretch has gathered so far. Rows are the figures, columns the stretches."""

    STEPS, QUALITY, MEASURES, HEADWAY, NOVELTY, SUCCEEDED, UNSAFE = range(7)

    @classmethod
    def blank(cls, count: int) -> Floats:
        return np.zeros((cls.UNSAFE + 1, count))

    @classmethod
    def add(cls, sums: Floats, step: Step, novelty: Floats) -> None:
        sums[cls.STEPS] += 1
        sums[cls.QUALITY] += np.fmax(step.quality, 0.0)
        sums[cls.MEASURES] += step.quality >= 0
        sums[cls.HEADWAY] += step.headway
        sums[cls.NOVELTY] += novelty
        sums[cls.SUCCEEDED], sums[cls.UNSAFE] = step.succeeded, step.unsafe


@dataclass(frozen=True)
class Results:
    """How each stretch ended."""

    steps: Floats
    succeeded: Flags
    parts: Floats  # (stretches, 5), in the order of PARTS
    attainment: Floats

    @classmethod
    def of(cls, world: World, sums: Floats) -> "Results":
        steps, succeeded, measures = sums[Tally.STEPS], sums[Tally.SUCCEEDED] > 0, sums[Tally.MEASURES]
        quality = sums[Tally.QUALITY] / np.maximum(measures, 1)
        efficiency = world.efficiency(steps, sums[Tally.HEADWAY], succeeded)
        parts = [succeeded, quality, efficiency, sums[Tally.UNSAFE], sums[Tally.NOVELTY] / steps]
        return cls(steps, succeeded, np.stack(parts, axis=1), world.attainment(efficiency, measures))

    def weighted(self, weights: Weights) -> Floats:
        return self.parts * astuple(weights)

    def rewards(self, weights: Weights) -> Floats:
        return self.weighted(weights).sum(axis=1)
