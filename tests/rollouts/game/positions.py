from rollouts.game.positions import boards_from_states
from rollouts.game.terms import Rules

FACING = {(0, -1): "U", (1, 0): "R", (0, 1): "D", (-1, 0): "L"}


def state_of(snake, food, size=6, **more):
    facing = FACING[snake[0][0] - snake[1][0], snake[0][1] - snake[1][1]]
    return {"size": size, "snake": snake, "food": food, "dir": facing, "t": 0, "steps_since_food": 0} | more


def position(snake, food, rules=None, **more):
    rules = rules or Rules(6, 1000)
    return boards_from_states(rules, [state_of(snake, food, rules.size, **more)])
