"""The streets teacher: the tree teacher's routes, with more safe moves, and a way back from off the streets.

A snake that lies wholly on the streets cannot be trapped on them. Each junction has two ways in and two ways
out, so the body takes at most one of the head's two. Any move along a street is then safe, even one that cuts
free cells off, since a later lap can take those in again. An odd board keeps the tree's rule: there, cells
that are cut off can bar the way to a twin for good.

A snake that another player hands over is safe once its last wrong link has passed out of its tail. So a move
is safe for it if a way along the streets leads on for that long, with room to grow. Only the first move
of that way may leave them, so some ways back go unseen.
"""

from typing import NamedTuple

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.compiled import compiled
from rollouts.game.state import Cells, Game, Games, can_enter, moves_until_free, target_of
from rollouts.game.teachers.base import Mask
from rollouts.game.teachers.streets import Streets, lay_streets, mark_safe, may_take
from rollouts.game.teachers.tree import TreeTeacher

ROOM = 3  # foods that the snake may eat on its way back
TRIES_PER_MOVE = 16  # of that way. A search that needs more gives up


class Trail(NamedTuple):
    """Working space for a depth-first search."""

    cells: Cells  # the one entered at each move
    tried: Cells  # how many of the two ways on from it
    taken: Cells  # 1 for each cell of the board that is on the trail


def trail_space(size: int) -> Trail:
    return Trail(*np.zeros((len(Trail._fields), size**2 + 1), np.int32))


@compiled
def moves_until_on_the_streets(game: Game, entered_at: Cells, streets: Streets) -> int:
    """Until the last link of the body that follows no street has gone. 0 if there is none."""
    moves = 0
    for cell in range(len(entered_at)):
        later = entered_at[cell] + 1
        follows = (entered_at[streets.stay[cell]] == later) | (entered_at[streets.leave[cell]] == later)
        moves = max(moves, moves_until_free(game, entered_at, cell) * (not follows) * (cell != game.head))
    return moves


@compiled
def longest_way(
    game: Game, entered_at: Cells, streets: Streets, trail: Trail, first: int, growth: int, goal: int
) -> int:
    """How many moves, up to `goal`, the head can make to `first` and on along the streets."""
    move = longest = 1
    trail.cells[move], trail.tried[move], trail.taken[first] = first, 0, 1
    for _ in range(TRIES_PER_MOVE * goal):
        if move == 0 or move >= goal:
            break
        cell, way = trail.cells[move], trail.tried[move]
        trail.tried[move] += 1
        onward = streets.leave[cell] if way else streets.stay[cell]
        is_new = not (trail.taken[onward] or trail.taken[streets.twin[onward]])
        if way == 2:
            trail.taken[cell], move = 0, move - 1
        elif is_new and may_take(game, entered_at, streets, onward, max(move + 1 - growth, 1)):
            move, longest = move + 1, max(longest, move + 1)
            trail.cells[move], trail.tried[move], trail.taken[onward] = onward, 0, 1
    for earlier in range(1, move + 1):
        trail.taken[trail.cells[earlier]] = 0
    return longest


@compiled
def has_way_back(
    game: Game, entered_at: Cells, streets: Streets, trail: Trail, target: int, room: int, moves: int
) -> bool:
    """Whether the snake can go by `target` until so many `moves` of its tail have passed."""
    growth = room + (target == game.food)
    goal = min(moves + growth, len(entered_at) - 1)
    return longest_way(game, entered_at, streets, trail, target, growth, goal) >= goal


@compiled
def mark_ways_back(
    game: Game, entered_at: Cells, size: int, streets: Streets, trail: Trail, room: int, safe: Mask
) -> bool:
    """Along a street if any will do, and else off them. Returns whether there is such a move."""
    for off_the_streets in (False, True):
        moves = game.length if off_the_streets else moves_until_on_the_streets(game, entered_at, streets)
        for action in range(3):
            target = target_of(game, action, size)
            is_off = target != streets.stay[game.head] and target != streets.leave[game.head]
            safe[action] = (
                is_off == off_the_streets
                and can_enter(game, entered_at, target)
                and (is_off or may_take(game, entered_at, streets, target, 1))
                and has_way_back(game, entered_at, streets, trail, target, room, moves)
            )
        if safe[0] or safe[1] or safe[2]:
            return True
    return False


@compiled
def mark_longest_ways(
    game: Game, entered_at: Cells, size: int, streets: Streets, trail: Trail, safe: Mask
) -> None:
    """With no way back in sight, time may yet open one."""
    longest = 0
    for action in range(3):
        target, moves = target_of(game, action, size), 0
        if can_enter(game, entered_at, target):
            moves = longest_way(game, entered_at, streets, trail, target, 0, game.length)
        if moves > longest:
            safe[:], longest = False, moves
        safe[action] = moves == longest


@compiled
def mark_open(game: Game, entered_at: Cells, size: int, streets: Streets, trail: Trail, safe: Mask) -> None:
    """Where no move leaves as much room as it should, those that leave the most."""
    if moves_until_on_the_streets(game, entered_at, streets) == 0:
        mark_safe(game, entered_at, size, streets, safe)
        return
    for room in range(ROOM, -1, -1):
        if mark_ways_back(game, entered_at, size, streets, trail, room, safe):
            return
    mark_longest_ways(game, entered_at, size, streets, trail, safe)


@compiled
def mark_all_open(
    games: Games, entered_at: Cells, size: int, streets: Streets, trail: Trail, safe: Mask
) -> None:
    for index in range(len(games)):
        mark_open(games[index], entered_at[index], size, streets, trail, safe[index])


@compiled
def mark_all_astray(games: Games, entered_at: Cells, streets: Streets, astray: Mask) -> None:
    for index in range(len(games)):
        astray[index] = moves_until_on_the_streets(games[index], entered_at[index], streets) > 0


class StreetsTeacher(TreeTeacher):
    def __init__(self, size: int) -> None:
        self.streets = lay_streets(size)._replace(tree_only=size % 2 == 1)

    def safe_moves(self, boards: Boards) -> Mask:
        safe = np.empty((len(boards), 3), np.bool_)
        mark_all_open(
            boards.games, boards.entered_at, boards.size, self.streets, trail_space(boards.size), safe
        )
        return safe

    def is_astray(self, boards: Boards) -> Mask:
        """(games,): whether some link of the body follows no street."""
        astray = np.empty(len(boards), np.bool_)
        mark_all_astray(boards.games, boards.entered_at, self.streets, astray)
        return astray
