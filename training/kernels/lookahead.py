"""What a perceptron's second choice would have cost, found by playing both moves on to the food.

The two routes share the position and the food, so no luck lies between them.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.compiled import compiled
from rollouts.game.engine import step_game
from rollouts.game.state import Cells, Game, Games, draw_below
from rollouts.game.teachers.base import Mask
from rollouts.game.teachers.streets import Streets, mark_safe
from rollouts.game.terms import ACTIONS, PLAYING
from rollouts.game.views.ahead import encode_game
from training.kernels.masked import NO_MOVE, Player, best_two, go_to_the_food, is_on_its_way, player_for
from training.kernels.perceptron import Floats, Layer, compute_logits
from training.kernels.shape import SHAPE_FEATURES, describe_shape

LONGEST_ROUTE_LAPS = 2  # times the board's cells. A route that takes longer is circling
CIRCLING_COST = 2.0**30
# A choice is tried with this chance, plus e^−(the first move's lead in logits): mostly where it is in doubt.
LEAST_CHANCE = 0.05
DRAWS = 2**20


class Findings(NamedTuple):
    """Each has a row for every game."""

    observations: Floats  # (games, samples, features)
    moves: NDArray[np.int64]  # (games, samples, 2): the first choice and the second
    extra_costs: NDArray[np.float64]  # (games, samples): the second's less the first's; 0 if left empty
    # Of all the positions on a game's own way, the one where an unsafe move came nearest to being chosen:
    closest: Floats  # (games, features)
    closest_safe: Mask  # (games, 3)
    closest_margin: Floats  # (games,)
    rewards: NDArray[np.float64]  # (games,): summed over that way


class Scout(NamedTuple):
    """A player, with what it needs to try a move and to price the route."""

    player: Player
    prices: Floats  # (cells + 1, shape features): in steps, for a snake of each length
    shape: Floats
    spare: Games  # (1,): the copy that plays the second choice
    spare_cells: Cells


@compiled
def cost_of_route(game: Game, entered_at: Cells, length: int, scout: Scout) -> float:
    """The steps so far, and those that the shape it leaves will add to later foods."""
    if game.length == length:
        return CIRCLING_COST
    player, cost = scout.player, float(game.steps)
    describe_shape(game, entered_at, player.rules.size, player.streets, player.search, scout.shape)
    for feature in range(SHAPE_FEATURES):
        cost += scout.prices[game.length, feature] * scout.shape[feature]
    return cost


@compiled
def try_move(
    game: Game, entered_at: Cells, action: int, deadline: int, layers: tuple[Layer, ...], scout: Scout
) -> float:
    scout.spare[0] = game
    copy: Game = scout.spare[0]
    cells = scout.spare_cells
    for cell in range(len(cells)):
        cells[cell] = entered_at[cell]
    step_game(copy, cells, action, scout.player.rules)
    go_to_the_food(copy, cells, game.length, deadline, layers, scout.player)
    return cost_of_route(copy, cells, game.length, scout)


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
def sample_a_route(
    game: Game, cells: Cells, layers: tuple[Layer, ...], scout: Scout, found: Findings, row: int, filled: int
) -> int:
    """Play to the food. Takes and returns the number of samples in the game's row."""
    length, deadline, before = game.length, game.steps + LONGEST_ROUTE_LAPS * len(cells), filled
    player, costs = scout.player, found.extra_costs[row]
    size, logits = player.rules.size, player.space.signal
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
                costs[filled] = try_move(game, cells, second, deadline, layers, scout)
                filled += 1
        found.rewards[row] += step_game(game, cells, first, player.rules)
    own_cost = cost_of_route(game, cells, length, scout) if filled > before else 0.0
    for sample in range(before, filled):
        costs[sample] -= own_cost
    return filled


@compiled
def look_ahead_in_all(
    games: Games, entered_at: Cells, layers: tuple[Layer, ...], scout: Scout, found: Findings
) -> None:
    for row in range(len(games)):
        game: Game = games[row]
        filled = 0
        while game.ending == PLAYING and filled < found.extra_costs.shape[1]:
            filled = sample_a_route(game, entered_at[row], layers, scout, found, row, filled)


def look_ahead(
    layers: tuple[Layer, ...], streets: Streets, samples: int, prices: Floats, boards: Boards
) -> Findings:
    """Play each game on, a food at a time, until it has given `samples` or has ended."""
    games, features = len(boards), len(layers[0].weights)
    found = Findings(
        np.zeros((games, samples, features), np.float32),
        np.zeros((games, samples, 2), np.int64),
        np.zeros((games, samples)),
        np.zeros((games, features), np.float32),
        np.ones((games, len(ACTIONS)), np.bool_),
        np.full(games, np.inf, np.float32),
        np.zeros(games),
    )
    spare, shape = Boards.blank(boards.rules, 1), np.zeros(SHAPE_FEATURES, np.float32)
    scout = Scout(player_for(layers, boards.rules, streets), prices, shape, spare.games, spare.entered_at[0])
    look_ahead_in_all(boards.games, boards.entered_at, layers, scout, found)
    return found
