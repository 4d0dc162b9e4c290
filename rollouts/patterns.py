"""Where a policy's games end, and what each food costs it."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from pydantic import Field

from rollouts.game.terms import DEATHS, STEP_X, STEP_Y, STRAIGHT, PlayedGame
from rollouts.recording import CUT_SHORT
from rollouts.schema import Cell
from stages.storage.records import Fields


class DeathPlace(Fields):
    cell: Cell = Field(description="Where the head was.")
    games: list[int]


class FoodCost(Fields):
    length: int = Field(description="The snake's, before it ate.")
    games: int
    mean_steps: float


class Patterns(Fields):
    deaths: list[DeathPlace]
    foods: list[FoodCost]


def head_path(game: PlayedGame) -> list[Cell]:
    """From the start on. A last step that does not move the snake is left out."""
    moves = game.actions[: None if game.end_reason in ("win", "starved", *CUT_SHORT) else -1]
    directions = (game.start_direction + (moves.astype(np.int64) - STRAIGHT).cumsum()) % len(STEP_X)
    return np.vstack([game.start[0], np.transpose([STEP_X, STEP_Y])[directions]]).cumsum(axis=0).tolist()


def meal_times(game: PlayedGame) -> list[int]:
    """The steps that had been played when each food was eaten."""
    path, times = head_path(game), [0]
    for food in game.foods[: game.length - len(game.start)].tolist():
        times.append(path.index(food, times[-1] + 1))
    return times[1:]


def patterns_of(games: Iterable[PlayedGame]) -> Patterns:
    deaths: dict[tuple[int, ...], list[int]] = {}
    eaten, spent = Counter[int](), Counter[int]()
    for number, game in enumerate(games):
        if game.end_reason in DEATHS:
            deaths.setdefault(tuple(head_path(game)[-1]), []).append(number)
        for length, steps in enumerate(np.diff([0, *meal_times(game)]).tolist(), len(game.start)):
            eaten[length] += 1
            spent[length] += steps
    return Patterns(
        deaths=[DeathPlace(cell=list(cell), games=numbers) for cell, numbers in deaths.items()],
        foods=[
            FoodCost(length=it, games=eaten[it], mean_steps=spent[it] / eaten[it]) for it in sorted(eaten)
        ],
    )
