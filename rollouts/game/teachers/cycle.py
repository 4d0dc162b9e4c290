"""The cycle teacher: follow a fixed Hamiltonian cycle, and cut ahead where that passes neither tail nor food.

The body always lies in the cycle's order, so the next cell on the cycle is always free or the tail.
"""

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.compiled import compiled
from rollouts.game.state import Cells, Game, Games, can_enter, target_of
from rollouts.game.teachers.base import Mask, Teacher, fall_back_to_survival

# A shortcut leaves a gap in the body. Once the snake is long, food in such gaps costs more than it saved.
SHORTCUT_COVERAGE = 0.5


def cycle_places(size: int) -> Cells:
    """Each cell's place on the cycle.

    An odd board has no Hamiltonian cycle. Its cycle omits the bottom right corner, which shares the place
    of its diagonal neighbour: the snake passes through either one on a lap, and so reaches every food.
    """
    paired_rows = size if size % 2 == 0 else size - 3
    path = [(x, y) for y in range(paired_rows) for x in range(1, size)[:: -1 if y % 2 else 1]]
    if size % 2:
        path += _last_three_rows(size)
    path += [(0, y) for y in reversed(range(size))]
    places = np.zeros((size, size), np.int32)
    for place, (x, y) in enumerate(path):
        places[y, x] = place
    if size % 2:
        places[-1, -1] = places[-2, -2]
    return places.ravel()


def _last_three_rows(size: int) -> list[tuple[int, int]]:
    """Rightwards along the first, then back through the other two a column at a time."""
    upper, lower = size - 2, size - 1
    outwards = [(x, size - 3) for x in range(1, size)] + [(size - 1, upper)]
    columns = reversed(range(1, size - 1))
    return outwards + [(x, y) for x in columns for y in ((upper, lower) if x % 2 else (lower, upper))]


@compiled
def ahead(places: Cells, start: int, cell: int) -> int:
    """How far along the cycle `cell` lies from `start`; a whole lap if they share a place."""
    lap = len(places) - len(places) % 2
    return (places[cell] - places[start] - 1) % lap + 1


@compiled
def mark_safe(game: Game, entered_at: Cells, size: int, places: Cells, safe: Mask) -> None:
    room = ahead(places, game.head, game.tail)
    for action in range(3):
        target = target_of(game, action, size)
        wins = target == game.food and game.length + 1 == len(places)
        safe[action] = can_enter(game, entered_at, target) and (
            ahead(places, game.head, target) < room or target == game.tail or wins
        )
    fall_back_to_survival(game, entered_at, size, safe)


@compiled
def appeal(game: Game, places: Cells, target: int) -> int:
    """Highest for the longest jump that is allowed; among jumps that are not, for the shortest."""
    jump = ahead(places, game.head, target)
    to_food = ahead(places, game.head, game.food)
    if game.length == 2 and target == game.food and jump > ahead(places, game.head, game.tail):
        # A snake that starts against the cycle must turn round first, or it grows out of order.
        return -len(places)
    # On an odd board, shortcuts can keep the tail in the food's place for ever. A plain lap ends that.
    may_cut = game.length < SHORTCUT_COVERAGE * len(places) and game.hunger < len(places)
    if jump > (to_food if may_cut else 1):
        return -jump
    # On an odd board, two cells share the food's place.
    return 0 if jump == to_food and target != game.food else jump


@compiled
def mark_all_safe(games: Games, entered_at: Cells, size: int, places: Cells, safe: Mask) -> None:
    for index in range(len(games)):
        mark_safe(games[index], entered_at[index], size, places, safe[index])


@compiled
def choose_all(games: Games, size: int, places: Cells, safe: Mask, actions: NDArray[np.int64]) -> None:
    for index in range(len(games)):
        highest = -2 * len(places)
        for action in range(3):
            if safe[index, action]:
                score = appeal(games[index], places, target_of(games[index], action, size))
                if score > highest:
                    highest, actions[index] = score, action


class CycleTeacher(Teacher):
    def __init__(self, size: int) -> None:
        self._places = cycle_places(size)

    def safe_moves(self, boards: Boards) -> Mask:
        safe = np.empty((len(boards), 3), np.bool_)
        mark_all_safe(boards.games, boards.entered_at, boards.size, self._places, safe)
        return safe

    def best_moves(self, boards: Boards) -> NDArray[np.int64]:
        actions = np.empty(len(boards), np.int64)
        choose_all(boards.games, boards.size, self._places, self.safe_moves(boards), actions)
        return actions

    def usual_steps(self, size: int) -> int:
        return round(0.13 * size**4)

    def distances(self, boards: Boards) -> Cells:
        """Along the cycle: shortcuts are not counted on."""
        lap = int(self._places.max()) + 1
        return (self._places - self._places[boards.games["head"], None] - 1) % lap + 1
