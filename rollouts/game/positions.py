"""Boards from the plain states that a user writes."""

from collections.abc import Sequence

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.terms import Rules
from rollouts.states import State, bad_state, read_state


def boards_from_states(rules: Rules, states: Sequence[State]) -> Boards:
    boards = Boards.blank(rules, len(states))
    for index, state in enumerate(states):
        found = read_state(state)
        if found.size != rules.size:
            raise bad_state(f"its size is {found.size}, not {rules.size}")
        *body, food = (y * rules.size + x for x, y in (*found.snake, found.food))
        boards.place(index, np.array(body), food, found.direction)
        boards.games["steps"][index], boards.games["hunger"][index] = found.steps, found.hunger
    return boards


def restart_at(boards: Boards, index: int, state: State) -> None:
    """The game keeps its generator, so its seed still decides the foods to come."""
    placed, random = boards_from_states(boards.rules, [state]), boards.games["random"][index]
    if placed.games["steps"][0] >= boards.rules.max_steps:
        raise bad_state(f"'t' has reached the step cap of {boards.rules.max_steps}")
    boards.games[index], boards.entered_at[index] = placed.games[0], placed.entered_at[0]
    boards.games["random"][index] = random
