"""What a perceptron's second choice would have cost, found by playing both moves on to the food.

The two routes share the position and the food, so no luck lies between them. The perceptron plays among
the tree teacher's safe moves.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.compiled import compiled
from rollouts.game.engine import step_game
from rollouts.game.perceptron import Floats, Layer, Workspace, compute_logits, workspace_for
from rollouts.game.state import Cells, Game, Games, draw_below
from rollouts.game.teachers.base import Mask
from rollouts.game.teachers.streets import Streets, lay_streets, mark_safe
from rollouts.game.teachers.tree import Search, mean_route, search_space
from rollouts.game.terms import ACTIONS, PLAYING, Rules
from rollouts.game.views.ahead import encode_game

NO_MOVE = -1
LONGEST_ROUTE_LAPS = 2  # times the board's cells. A route that takes longer is circling
# A choice is tried with this chance, plus e^−(the first move's lead in logits): mostly where it is in doubt.
LEAST_CHANCE = 0.05
DRAWS = 2**20


class Findings(NamedTuple):
    """Each has a row for every game."""

    observations: Floats  # (games, samples, features)
    moves: NDArray[np.int64]  # (games, samples, 2): the first choice and the second
    extra_costs: Floats  # (games, samples): the second's less the first's; 0 for a place left empty
    # Of all the positions on a game's own way, the one where an unsafe move came nearest to being chosen:
    closest: Floats  # (games, features)
    closest_safe: Mask  # (games, 3)
    closest_margin: Floats  # (games,)


class Player(NamedTuple):
    """The rules and the weights, with working space for one game at a time."""

    rules: Rules
    streets: Streets
    outlook_weight: float
    space: Workspace
    search: Search
    safe: Mask
    spare: Games  # (1,): the copy that plays the second choice
    spare_cells: Cells


@compiled
def best_two(logits: Floats, safe: Mask) -> tuple[int, int]:
    first = second = NO_MOVE
    for action in range(3):
        if safe[action] and (first == NO_MOVE or logits[action] > logits[first]):
            first, second = action, first
        elif safe[action] and (second == NO_MOVE or logits[action] > logits[second]):
            second = action
    return first, second


@compiled
def is_on_its_way(game: Game, length: int, deadline: int) -> bool:
    return game.ending == PLAYING and game.length == length and game.steps < deadline


@compiled
def cost_of_route(game: Game, entered_at: Cells, length: int, deadline: int, player: Player) -> float:
    """The steps so far, and the outlook for the next food: a hole or a long way round costs there."""
    if game.length == length:
        return deadline + len(entered_at)
    return game.steps + player.outlook_weight * mean_route(game, entered_at, player.streets, player.search)


@compiled
def try_move(
    game: Game, entered_at: Cells, action: int, deadline: int, layers: tuple[Layer, ...], player: Player
) -> float:
    player.spare[0] = game
    copy: Game = player.spare[0]
    cells, safe, size = player.spare_cells, player.safe, player.rules.size
    for cell in range(len(cells)):
        cells[cell] = entered_at[cell]
    step_game(copy, cells, action, player.rules)
    while is_on_its_way(copy, game.length, deadline):
        mark_safe(copy, cells, size, player.streets, safe)
        if safe[0] + safe[1] + safe[2] > 1:
            compute_logits(copy, cells, size, layers, player.space)
        step_game(copy, cells, best_two(player.space.signal, safe)[0], player.rules)
    return cost_of_route(copy, cells, game.length, deadline, player)


@compiled
def keep_if_closest(
    game: Game, entered_at: Cells, chosen: int, player: Player, found: Findings, row: int
) -> None:
    logits = player.space.signal
    for action in range(3):
        if not player.safe[action] and logits[chosen] - logits[action] < found.closest_margin[row]:
            found.closest_margin[row] = logits[chosen] - logits[action]
            encode_game(game, entered_at, player.rules.size, found.closest.shape[1], found.closest[row])
            for move in range(3):
                found.closest_safe[row, move] = player.safe[move]


@compiled
def play_to_the_food(
    game: Game,
    cells: Cells,
    layers: tuple[Layer, ...],
    player: Player,
    found: Findings,
    row: int,
    filled: int,
) -> int:
    """Takes and returns the number of samples in the game's row."""
    length, deadline, before = game.length, game.steps + LONGEST_ROUTE_LAPS * len(cells), filled
    size, logits, costs = player.rules.size, player.space.signal, found.extra_costs[row]
    while is_on_its_way(game, length, deadline):
        mark_safe(game, cells, size, player.streets, player.safe)
        compute_logits(game, cells, size, layers, player.space)
        first, second = best_two(logits, player.safe)
        keep_if_closest(game, cells, first, player, found, row)
        if second != NO_MOVE and filled < len(costs):
            chance = LEAST_CHANCE + math.exp(logits[second] - logits[first])
            if draw_below(game, DRAWS) < chance * DRAWS:
                encode_game(game, cells, size, found.closest.shape[1], found.observations[row, filled])
                found.moves[row, filled, 0], found.moves[row, filled, 1] = first, second
                costs[filled] = try_move(game, cells, second, deadline, layers, player)
                filled += 1
        step_game(game, cells, first, player.rules)
    own_cost = cost_of_route(game, cells, length, deadline, player) if filled > before else 0.0
    for sample in range(before, filled):
        costs[sample] -= own_cost
    return filled


@compiled
def look_ahead_in_all(
    games: Games, entered_at: Cells, layers: tuple[Layer, ...], player: Player, found: Findings
) -> None:
    for row in range(len(games)):
        game: Game = games[row]
        filled = 0
        while game.ending == PLAYING and filled < found.extra_costs.shape[1]:
            filled = play_to_the_food(game, entered_at[row], layers, player, found, row, filled)


def look_ahead(layers: tuple[Layer, ...], samples: int, outlook_weight: float, boards: Boards) -> Findings:
    """Play each game on, a food at a time, until it has given `samples` or has ended."""
    games, features = len(boards), len(layers[0].weights)
    found = Findings(
        np.zeros((games, samples, features), np.float32),
        np.zeros((games, samples, 2), np.int64),
        np.zeros((games, samples), np.float32),
        np.zeros((games, features), np.float32),
        np.ones((games, len(ACTIONS)), np.bool_),
        np.full(games, np.inf, np.float32),
    )
    spare, size = Boards.blank(boards.rules, 1), boards.size
    spaces = workspace_for(layers), search_space(size), np.zeros(len(ACTIONS), np.bool_)
    player = Player(
        boards.rules, lay_streets(size), float(outlook_weight), *spaces, spare.games, spare.entered_at[0]
    )
    look_ahead_in_all(boards.games, boards.entered_at, layers, player, found)
    return found
