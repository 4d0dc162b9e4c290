"""How new a move is, from how often it has been made in similar positions."""

import numpy as np

from training.evolve.worlds.base import KEYS, Floats, Ints


class Curiosity:
    def __init__(self, actions: int) -> None:
        self.visits = np.zeros((KEYS, actions), np.int32)

    def novelty(self, keys: Ints) -> Floats:
        """(positions, actions): 1 for a move never made, falling towards 0."""
        return 1.0 / np.sqrt(1.0 + self.visits.take(keys, axis=0))

    def novelty_of(self, keys: Ints, actions: Ints) -> Floats:
        return 1.0 / np.sqrt(1.0 + self.visits.reshape(-1).take(keys * self.visits.shape[1] + actions))

    def visit(self, keys: Ints, actions: Ints) -> None:
        np.add.at(self.visits, (keys, actions), 1)
