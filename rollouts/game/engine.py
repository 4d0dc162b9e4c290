"""The rules of Snake: the one implementation that teachers, training and evaluation share."""

import numpy as np
from numpy.typing import NDArray

from rollouts.game import terms
from rollouts.game.compiled import compiled
from rollouts.game.state import (
    NEVER_ENTERED,
    NOWHERE,
    Cells,
    Game,
    Games,
    can_enter,
    distance,
    draw_below,
    moves_until_free,
    neighbour,
    target_of,
    turned,
)
from rollouts.game.terms import BODY, PLAYING, STARVED, STARVING_LAPS, STEP_CAP, WAIT, WALL, WIN, Rules

step_reward = compiled(terms.step_reward)


@compiled
def place_food(game: Game, entered_at: Cells) -> None:
    game.food = NOWHERE
    free_cells = len(entered_at) - game.length
    to_skip = draw_below(game, free_cells) if free_cells else 0
    for cell in range(len(entered_at)):
        if moves_until_free(game, entered_at, cell) <= 0:
            if to_skip == 0:
                game.food = cell
                return
            to_skip -= 1


@compiled
def start_game(game: Game, entered_at: Cells, size: int, seed: int) -> None:
    """Place a snake of length 2 at random, facing a free cell."""
    game.random = seed
    game.tail = NOWHERE
    while game.tail == NOWHERE or neighbour(game.head, game.direction, size) == NOWHERE:
        game.head = draw_below(game, size * size)
        game.direction = draw_below(game, 4)
        game.tail = neighbour(game.head, (game.direction + 2) & 3, size)
    game.length = 2
    game.moves = game.steps = game.hunger = 0
    game.ending = PLAYING
    entered_at[:] = NEVER_ENTERED
    entered_at[game.head] = 0
    entered_at[game.tail] = -1
    place_food(game, entered_at)


@compiled
def next_towards_head(entered_at: Cells, cell: int, size: int) -> int:
    for direction in range(4):
        candidate = neighbour(cell, direction, size)
        if candidate != NOWHERE and entered_at[candidate] == entered_at[cell] + 1:
            return candidate
    return NOWHERE


@compiled
def move_head(game: Game, entered_at: Cells, target: int, size: int) -> None:
    eats = target == game.food
    if not eats:
        game.tail = next_towards_head(entered_at, game.tail, size)
    game.moves += 1
    game.head = target
    entered_at[target] = game.moves
    if eats:
        game.length += 1
        game.hunger = 0
        place_food(game, entered_at)


@compiled
def ending_after_move(game: Game, rules: Rules) -> int:
    cells = rules.size * rules.size
    if game.length == cells:
        return WIN
    if rules.starving and game.hunger >= STARVING_LAPS * cells:
        return STARVED
    return STEP_CAP if rules.capped and game.steps >= rules.max_steps else PLAYING


@compiled
def step_game(game: Game, entered_at: Cells, action: int, rules: Rules) -> float:
    """Play one step and return its reward. A collision leaves the snake as it was."""
    direction = turned(game.direction, action)
    target = neighbour(game.head, direction, rules.size)
    game.steps += 1
    game.hunger += 1
    if action == terms.BACK or not can_enter(game, entered_at, target):  # even if the neck is the tail
        game.ending = WALL if target == NOWHERE else BODY
        return step_reward(rules, game.ending, False, 0, game.hunger, game.length)
    ate = target == game.food
    closer = distance(game.head, game.food, rules.size) - distance(target, game.food, rules.size)
    game.direction = direction
    move_head(game, entered_at, target, rules.size)
    game.ending = ending_after_move(game, rules)
    return step_reward(rules, game.ending, ate, closer, game.hunger, game.length)


@compiled
def start_games(
    games: Games, entered_at: Cells, size: int, which: NDArray[np.int64], seeds: NDArray[np.int64]
) -> None:
    for position, index in enumerate(which):
        start_game(games[index], entered_at[index], size, seeds[position])


@compiled
def step_games(
    games: Games, entered_at: Cells, actions: NDArray[np.int64], rules: Rules, paid: NDArray[np.float64]
) -> None:
    """Step every game that is still playing; a finished one stays as it ended and is paid nothing."""
    for index in range(len(games)):
        game: Game = games[index]
        plays = game.ending == PLAYING and actions[index] != WAIT
        paid[index] = step_game(game, entered_at[index], actions[index], rules) if plays else 0.0


@compiled
def mark_survivable(games: Games, entered_at: Cells, size: int, moves: NDArray[np.bool_]) -> None:
    for index in range(len(games)):
        for action in range(3):
            game: Game = games[index]
            moves[index, action] = can_enter(game, entered_at[index], target_of(game, action, size))


@compiled
def replay_in_turn(
    games: Games,
    entered_at: Cells,
    actions: NDArray[np.uint8],
    rules: Rules,
    stops: NDArray[np.int64],
    foods: Cells | None = None,
) -> None:
    """Given a new game in slot 0, leave in each slot that game as it stands after `stops[slot]` steps.

    `foods`, from the first on, take the place of those that its generator would draw.
    """
    first_length = games[0].length
    for slot in range(len(games)):
        if slot > 0:
            games[slot] = games[slot - 1]
            for cell in range(entered_at.shape[1]):
                entered_at[slot, cell] = entered_at[slot - 1, cell]
        game: Game = games[slot]
        while game.steps < stops[slot]:
            step_game(game, entered_at[slot], actions[game.steps], rules)
            if foods is not None and game.length - first_length < len(foods):
                game.food = foods[game.length - first_length]
