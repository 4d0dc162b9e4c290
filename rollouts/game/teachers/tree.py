"""The tree teacher: the shortest way to the food along the one-way streets, leaving no holes behind."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.compiled import compiled
from rollouts.game.state import NOWHERE, Cells, Game, Games, moves_until_free, target_of
from rollouts.game.teachers.base import Mask, Teacher
from rollouts.game.teachers.streets import Streets, lay_streets, mark_safe, may_leave, may_stay

# After this many times the board's cells without food, the teacher stops minding holes.
PATIENCE_LAPS = 2
UNREACHED = -1


class Search(NamedTuple):
    """Working space for one game at a time. Each array has one entry a cell."""

    moves: Cells  # the fewest moves from the head, or UNREACHED
    previous: Cells  # the cell before on that route
    order: Cells  # the cells reached, nearest first
    cut_off: Cells  # 1 for a cell that will be free but out of reach once the food is eaten
    pending: Cells  # the flood's stack


@compiled
def reach(search: Search, cell: int, origin: int, move: int, count: int) -> int:
    search.moves[cell] = move
    search.previous[cell] = origin
    search.order[np.uint32(count)] = cell
    return count + 1


@compiled
def begin_search(game: Game, search: Search) -> None:
    for cell in range(len(search.moves)):
        search.moves[cell] = UNREACHED
    search.moves[game.head] = 0
    search.order[0] = game.head


@compiled
def search_on(
    game: Game, entered_at: Cells, streets: Streets, search: Search, visited: int, count: int, goal: int
) -> tuple[int, int]:
    """Search breadth first until `goal` is reached, a body cell being free once the tail has left it.

    Takes and returns how many cells of `search.order` have been searched from, and how many it holds.
    """
    while visited < count and (goal == NOWHERE or search.moves[goal] == UNREACHED):
        cell: Any = np.uint32(search.order[np.uint32(visited)])  # unsigned, like the streets
        visited += 1
        move, stay, leave = search.moves[cell] + 1, streets.stay[cell], streets.leave[cell]
        if search.moves[stay] == UNREACHED and may_stay(game, entered_at, streets, cell, move):
            count = reach(search, stay, cell, move, count)
        if search.moves[leave] == UNREACHED and may_leave(game, entered_at, streets, cell, move):
            count = reach(search, leave, cell, move, count)
    return visited, count


@compiled
def mark_free_after_eating(game: Game, entered_at: Cells, search: Search) -> None:
    tail_moves = search.moves[game.food] - 1
    for cell in range(len(entered_at)):
        search.cut_off[cell] = moves_until_free(game, entered_at, cell) <= tail_moves
    cell = game.food
    for _ in range(min(search.moves[game.food], game.length) + 1):
        search.cut_off[cell] = 0
        cell = search.previous[cell]


@compiled
def clear_reachable(start: int, streets: Streets, search: Search) -> None:
    search.pending[0] = start
    count = 1
    while count:
        count -= 1
        origin = search.pending[count]
        for cell in (streets.stay[origin], streets.leave[origin]):
            if search.cut_off[cell]:
                search.cut_off[cell] = 0
                search.pending[count] = cell
                count += 1


@compiled
def choose_goal(game: Game, entered_at: Cells, streets: Streets, search: Search) -> int:
    """The food, unless the way there would cut off free cells: then the nearest of those."""
    begin_search(game, search)
    visited, count = search_on(game, entered_at, streets, search, 0, 1, game.food)
    if game.food == NOWHERE or search.moves[game.food] == UNREACHED:
        return NOWHERE
    if game.hunger >= PATIENCE_LAPS * len(entered_at):
        return game.food
    mark_free_after_eating(game, entered_at, search)
    clear_reachable(game.food, streets, search)
    corner = len(entered_at) - 1
    if streets.twin[corner] != corner:  # one of the twins is always left out, and is no hole
        search.cut_off[corner] = search.cut_off[streets.twin[corner]] = 0
    if search.cut_off.sum():
        visited, count = search_on(game, entered_at, streets, search, visited, count, NOWHERE)
        for cell in search.order[1:count]:
            if search.cut_off[cell]:
                return cell
    return game.food


@compiled
def next_cell(game: Game, entered_at: Cells, streets: Streets, search: Search) -> int:
    cell = choose_goal(game, entered_at, streets, search)
    if cell == NOWHERE:
        # The tail may be in the food's twin at every lap. A longer lap ends that.
        in_a_twin = game.food != NOWHERE and streets.twin[game.food] != game.food
        return streets.leave[game.head] if in_a_twin else streets.stay[game.head]
    while search.previous[cell] != game.head:
        cell = search.previous[cell]
    return cell


@compiled
def choose(game: Game, entered_at: Cells, size: int, streets: Streets, search: Search, safe: Mask) -> int:
    has_choice = safe[0] + safe[1] + safe[2] > 1
    wanted = next_cell(game, entered_at, streets, search) if has_choice else NOWHERE
    chosen = -1
    for action in range(3):
        if safe[action] and (chosen < 0 or target_of(game, action, size) == wanted):
            chosen = action
    return chosen


@compiled
def mark_all_safe(games: Games, entered_at: Cells, size: int, streets: Streets, safe: Mask) -> None:
    for index in range(len(games)):
        mark_safe(games[index], entered_at[index], size, streets, safe[index])


@compiled
def choose_all(
    games: Games,
    entered_at: Cells,
    size: int,
    streets: Streets,
    search: Search,
    safe: Mask,
    actions: NDArray[np.int64],
) -> None:
    for index in range(len(games)):
        actions[index] = choose(games[index], entered_at[index], size, streets, search, safe[index])


@compiled
def measure(game: Game, entered_at: Cells, streets: Streets, search: Search, distances: Cells) -> None:
    length = game.length
    begin_search(game, search)
    search_on(game, entered_at, streets, search, 0, 1, NOWHERE)
    for cell in range(len(search.moves)):
        moves = search.moves[cell]
        # A cell with no route now has one by the time the whole body has moved on.
        distances[cell] = length if moves == UNREACHED else moves


@compiled
def measure_all(games: Games, entered_at: Cells, streets: Streets, search: Search, distances: Cells) -> None:
    for index in range(len(games)):
        measure(games[index], entered_at[index], streets, search, distances[index])


def search_space(size: int) -> Search:
    return Search(*np.zeros((len(Search._fields), size**2), np.int32))


class TreeTeacher(Teacher):
    def __init__(self, size: int) -> None:
        self.streets = lay_streets(size)

    def safe_moves(self, boards: Boards) -> Mask:
        safe = np.empty((len(boards), 3), np.bool_)
        mark_all_safe(boards.games, boards.entered_at, boards.size, self.streets, safe)
        return safe

    def best_moves(self, boards: Boards) -> NDArray[np.int64]:
        actions = np.empty(len(boards), np.int64)
        search, safe = search_space(boards.size), self.safe_moves(boards)
        choose_all(boards.games, boards.entered_at, boards.size, self.streets, search, safe, actions)
        return actions

    def usual_steps(self, size: int) -> int:
        return round(0.315 * size**3.5)

    def distances(self, boards: Boards) -> Cells:
        distances = np.empty_like(boards.entered_at)
        measure_all(boards.games, boards.entered_at, self.streets, search_space(boards.size), distances)
        return distances
