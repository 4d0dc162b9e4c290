"""A perceptron that plays among the safe moves of some streets, a food at a time, and a log of its meals."""

from typing import NamedTuple

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.compiled import compiled
from rollouts.game.engine import step_game
from rollouts.game.state import Cells, Game, Games
from rollouts.game.teachers.base import Mask
from rollouts.game.teachers.streets import Streets, mark_safe
from rollouts.game.teachers.tree import Search, search_space
from rollouts.game.terms import ACTIONS, PLAYING, Rules
from training.kernels.perceptron import Floats, Layer, Workspace, compute_logits, workspace_for
from training.kernels.shape import MEAN_ROUTE, SHAPE_FEATURES, describe_shape

NO_MOVE = -1
LUCK_SHARE = 0.6  # of the steps by which a food is further than usual. Later foods win the rest back


class Player(NamedTuple):
    """The rules, with working space for one game at a time."""

    rules: Rules
    streets: Streets
    space: Workspace
    search: Search
    safe: Mask


class Meals(NamedTuple):
    """What lies beyond a game's end is 0."""

    shapes: Floats  # (games, meals, features): the snake's, as it sets out for the food
    steps: Floats  # (games, meals): to the food, less the luck of where it fell


def player_for(layers: tuple[Layer, ...], rules: Rules, streets: Streets) -> Player:
    safe = np.zeros(len(ACTIONS), np.bool_)
    return Player(rules, streets, workspace_for(layers), search_space(rules.size), safe)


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
def go_to_the_food(
    game: Game, cells: Cells, length: int, deadline: int, layers: tuple[Layer, ...], player: Player
) -> None:
    """Play until the snake is longer than `length`. A forced move needs no pass of the network."""
    safe, size = player.safe, player.rules.size
    while is_on_its_way(game, length, deadline):
        mark_safe(game, cells, size, player.streets, safe)
        if safe[0] + safe[1] + safe[2] > 1:
            compute_logits(game, cells, size, layers, player.space)
        step_game(game, cells, best_two(player.space.signal, safe)[0], player.rules)


@compiled
def log_meals_of_all(
    games: Games, entered_at: Cells, layers: tuple[Layer, ...], player: Player, log: Meals
) -> None:
    for row in range(len(games)):
        game: Game = games[row]
        for meal in range(log.steps.shape[1]):
            if game.ending != PLAYING:
                break
            shape, began = log.shapes[row, meal], game.steps
            describe_shape(game, entered_at[row], player.rules.size, player.streets, player.search, shape)
            luck = LUCK_SHARE * (player.search.moves[game.food] - shape[MEAN_ROUTE])
            go_to_the_food(game, entered_at[row], game.length, player.rules.max_steps, layers, player)
            log.steps[row, meal] = game.steps - began - luck


def play_meals(layers: tuple[Layer, ...], streets: Streets, meals: int, boards: Boards) -> Meals:
    """Take each game so many foods further, or to its end."""
    rows = (len(boards), meals)
    log = Meals(np.zeros((*rows, SHAPE_FEATURES), np.float32), np.zeros(rows, np.float32))
    log_meals_of_all(boards.games, boards.entered_at, layers, player_for(layers, boards.rules, streets), log)
    return log
