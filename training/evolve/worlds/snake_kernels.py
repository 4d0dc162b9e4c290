"""The compiled questions that the loop asks of a Snake board."""

import numpy as np
from numpy.typing import NDArray

from rollouts.game.compiled import compiled
from rollouts.game.engine import step_game
from rollouts.game.state import NOWHERE, Cells, Game, Games, can_enter, distance, neighbour, target_of
from rollouts.game.terms import PLAYING, WIN, Rules


@compiled
def reachable_share(game: Game, entered_at: Cells, size: int, scratch: Cells) -> float:
    """The share of the free cells that the head can get to while the body stays where it is."""
    queue, seen = scratch[0], scratch[1]
    seen[:] = 0
    queue[0], queued, visited, free_reached = game.head, 1, 0, 0
    while visited < queued:
        for direction in range(4):
            cell = neighbour(queue[visited], direction, size)
            if cell != NOWHERE and not seen[cell] and can_enter(game, entered_at, cell):
                seen[cell], queue[queued] = 1, cell
                queued += 1
                free_reached += cell != game.tail
        visited += 1
    free = size * size - game.length
    return free_reached / free if free else 1.0


@compiled
def mark_survivable(games: Games, entered_at: Cells, size: int, allowed: NDArray[np.bool_]) -> None:
    for index in range(len(games)):
        for action in range(3):
            target = target_of(games[index], action, size)
            allowed[index, action] = can_enter(games[index], entered_at[index], target)


@compiled
def step_and_measure(
    games: Games,
    entered_at: Cells,
    actions: NDArray[np.int64],
    rules: Rules,
    scratch: Cells,
    measures: NDArray[np.float64],
) -> None:
    """Fill `measures` with the quality, which is taken at each food and at the end, and the headway."""
    for index in range(len(games)):
        game: Game = games[index]
        food, before = game.food, distance(game.head, game.food, rules.size)
        step_game(game, entered_at[index], actions[index], rules)
        measures[1, index] = before - distance(game.head, food, rules.size)
        if game.ending != PLAYING and game.ending != WIN:
            measures[0, index] = 0.0
        elif game.hunger == 0:
            measures[0, index] = reachable_share(game, entered_at[index], rules.size, scratch)
        else:
            measures[0, index] = np.nan


@compiled
def mark_distinct(games: Games, entered_at: Cells, distinct: NDArray[np.bool_]) -> None:
    """Whether each board differs from the one before it, in anything but the foods to come."""
    for index in range(len(games)):
        game: Game = games[index]
        before: Game = games[index - 1]
        alike = index > 0 and game.food == before.food and game.head == before.head
        alike = alike and game.length == before.length and game.hunger == before.hunger
        alike = alike and game.steps == before.steps
        cell = 0
        while alike and cell < entered_at.shape[1]:
            alike = entered_at[index, cell] == entered_at[index - 1, cell]
            cell += 1
        distinct[index] = not alike
