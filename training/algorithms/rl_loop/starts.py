"""Rarely seen positions as starts, as in Go-Explore: return to the edge of the known, and explore from it."""

from typing import Any

import numpy as np

from training.algorithms.rl_loop.envs.base import Environment
from training.algorithms.rl_loop.playing import Curiosity, Trajectory
from training.algorithms.rl_loop.questions import Hard

CAPACITY = 256
DEPTH = 10  # in time limits: a position is stored as all the moves that led to it


class RarePositions:
    """One position for each of the least visited cells."""

    def __init__(self, environment: Environment, curiosity: Curiosity) -> None:
        self._environment, self._curiosity = environment, curiosity
        self._by_cell: dict[int, Hard] = {}

    def add(self, games: list[Trajectory]) -> None:
        """Keep the rarest cells of these games, as many as there are games."""
        met: dict[int, tuple[Trajectory, int]] = {}
        for game in games:
            room = int(DEPTH * self._environment.time_limit) - len(game.start.pack(0))
            for step, cell in enumerate(game.notes.cells[: max(room, 0)].tolist()):
                if cell not in self._by_cell:
                    met.setdefault(cell, (game, step))
        for cell in self._rarest(list(met), len(games)):
            game, step = met[cell]
            self._by_cell[cell] = Hard(game.at([step]), f"{game.id}:{step}")
        self._by_cell = {cell: self._by_cell[cell] for cell in self._rarest(list(self._by_cell), CAPACITY)}

    def draw(self, count: int, random: np.random.Generator) -> list[Hard]:
        """In inverse proportion to their cells' visits."""
        if not (count and (cells := list(self._by_cell))):
            return []
        weights = 1.0 / (1.0 + self._visits(cells))
        return [self._by_cell[cell] for cell in random.choice(cells, count, p=weights / weights.sum())]

    def _visits(self, cells: list[int]) -> np.ndarray:
        return self._curiosity.visits[cells].sum(axis=1)

    def _rarest(self, cells: list[int], count: int) -> list[int]:
        return [cells[index] for index in self._visits(cells).argsort(kind="stable")[:count]]

    def snapshot(self) -> list[Any]:
        return [(cell, rare.position.pack(0), rare.origin) for cell, rare in self._by_cell.items()]

    def restore(self, state: list[Any]) -> None:
        self._by_cell = {
            cell: Hard(self._environment.unpack(packed), origin) for cell, packed, origin in state
        }
