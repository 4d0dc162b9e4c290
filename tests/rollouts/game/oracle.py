"""The rules and the two views in plain Python, written apart from the engine so as to check it."""

from collections import deque

STEPS = {"U": (0, -1), "R": (1, 0), "D": (0, 1), "L": (-1, 0)}
TURN_RIGHT = {"U": "R", "R": "D", "D": "L", "L": "U"}
TURN_LEFT = {after: before for before, after in TURN_RIGHT.items()}


class PlainSnake:
    """Chance is left to the caller: it gives the start, and `next_food(free_cells)` picks each food."""

    def __init__(self, rules, state, next_food):
        self.rules, self.size, self.next_food = rules, rules.size, next_food
        self.body = deque(tuple(cell) for cell in state["snake"])
        self.food, self.facing = tuple(state["food"]), state["dir"]
        self.steps, self.hunger, self.end_reason = state["t"], state["steps_since_food"], None

    def inside(self, x, y):
        return 0 <= x < self.size and 0 <= y < self.size

    def step(self, action):
        facing = [TURN_LEFT[self.facing], self.facing, TURN_RIGHT[self.facing]][action]
        target = (self.body[0][0] + STEPS[facing][0], self.body[0][1] + STEPS[facing][1])
        self.steps += 1
        self.hunger += 1
        reward = 0.0
        if not self.inside(*target):
            self.end_reason = "wall"
        elif target in self.body and target != self.body[-1]:
            self.end_reason = "body"
        else:
            self.facing = facing
            reward = self.move(target)
        return reward + self.penalties_and_bonus()

    def move(self, target):
        before, after = (abs(x - self.food[0]) + abs(y - self.food[1]) for x, y in (self.body[0], target))
        self.body.appendleft(target)
        if after == 0:
            self.hunger = 0
            free = {(x, y) for x in range(self.size) for y in range(self.size)} - set(self.body)
            self.food = self.next_food(free) if free else None
        else:
            self.body.pop()
        if self.food is None:
            self.end_reason = "win"
        elif self.rules.starving and self.hunger == 4 * self.size**2:
            self.end_reason = "starved"
        elif self.steps == self.rules.max_steps:
            self.end_reason = "step_cap"
        return (after == 0) + self.rules.rewards.distance_shaping * max(-2, min(2, before - after))

    def penalties_and_bonus(self):
        rewards, total = self.rules.rewards, 0.0
        if self.hunger > rewards.hunger_grace_steps:
            total -= rewards.hunger_budget / self.rules.max_steps
        if self.end_reason in ("wall", "body", "starved"):
            total -= 10
        if self.end_reason == "win":
            total += rewards.completion_bonus
        elif self.end_reason:
            total -= rewards.terminal_incomplete_beta * (1 - len(self.body) / self.size**2)
        return total

    def state(self):
        return {
            "size": self.size,
            "snake": [list(cell) for cell in self.body],
            **({"food": list(self.food)} if self.food else {}),
            "dir": self.facing,
            "t": self.steps,
            "steps_since_food": self.hunger,
        }

    def body_order(self):
        return {cell: (len(self.body) - place) / len(self.body) for place, cell in enumerate(self.body)}


def grid_view(game):
    cap, order = game.rules.max_steps, game.body_order()
    rows = [[(x, y) for x in range(game.size)] for y in range(game.size)]
    planes = [
        [[float(cell == game.body[0]) for cell in row] for row in rows],
        [[float(cell == game.food) for cell in row] for row in rows],
        [[float(cell in order) for cell in row] for row in rows],
        [[order.get(cell, 0.0) for cell in row] for row in rows],
    ]
    constants = [float(game.facing == name) for name in "URDL"] + [
        (cap - game.steps) / cap,
        min(1, max(0, game.hunger - game.rules.rewards.hunger_grace_steps) / cap),
        len(game.body) / game.size**2,
    ]
    return planes + [[[value] * game.size] * game.size for value in constants]
