"""The positions that the answers have singled out: where episodes start, and what is verified later."""

from collections import deque
from typing import Any, NamedTuple

import numpy as np

from rollouts.game.seeds import draw_seeds
from training.evolve.worlds.base import Positions, World, joined

CAPACITY = 256
PRACTICE_SHARE = 0.5  # of the episodes; the others start anew, so that new weaknesses come to light


class Hard(NamedTuple):
    position: Positions  # a batch of one
    origin: str  # the trajectory and step where it was met


class HardPositions:
    def __init__(self, world: World) -> None:
        self._world = world
        self.to_practise: deque[Hard] = deque(maxlen=CAPACITY)
        self.to_verify: deque[Hard] = deque(maxlen=CAPACITY)

    def starts(self, count: int, random: np.random.Generator) -> tuple[Positions, list[str | None]]:
        """Where the next episodes start, and the origin of each start that is not a new game."""
        wanted = min(int(random.binomial(count, PRACTICE_SHARE)), len(self.to_practise))
        practised = [self.to_practise.pop() for _ in range(wanted)]
        self.to_verify.extend(practised)
        copies = [hard.position.one(0) for hard in practised]
        for copy in copies:
            copy.reseed(draw_seeds(random, 1))
        fresh = self._world.start(draw_seeds(random, count - wanted))
        return joined([*copies, fresh]), [*(hard.origin for hard in practised), *[None] * len(fresh)]

    def due(self, count: int) -> list[Hard]:
        """Those that were practised longest ago."""
        return [self.to_verify.popleft() for _ in range(min(count, len(self.to_verify)))]

    def snapshot(self) -> list[Any]:
        queues = (self.to_practise, self.to_verify)
        return [[(hard.position.pack(0), hard.origin) for hard in queue] for queue in queues]

    def restore(self, state: list[Any]) -> None:
        for queue, stored in zip((self.to_practise, self.to_verify), state, strict=True):
            queue.extend(Hard(self._world.unpack(packed), origin) for packed, origin in stored)
