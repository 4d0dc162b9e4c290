"""The rules and the two views in plain Python, written apart from the engine so as to check it."""

from collections import deque
from itertools import count

STEPS = {"U": (0, -1), "R": (1, 0), "D": (0, 1), "L": (-1, 0)}
TURN_RIGHT = {"U": "R", "R": "D", "D": "L", "L": "U"}
TURN_LEFT = {after: before for before, after in TURN_RIGHT.items()}


class PlainSnake:
    """Chance is left to the caller: it gives the start, and `next_food(free_cells)` picks each food."""

    def __init__(self, rules, state, next_food):
        self.rules, self.size, self.next_food = rules, rules.size, next_food
        self.body = deque(tuple(cell) for cell in state["snake"])
        self.food, self.facing = tuple(state["food"]) if "food" in state else None, state["dir"]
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


class Facing:
    """The board from the snake's point of view."""

    def __init__(self, game):
        self.game, self.order = game, game.body_order()
        self.ahead, self.right = STEPS[game.facing], STEPS[TURN_RIGHT[game.facing]]

    def at(self, origin, right, down):
        return tuple(origin[axis] + right * self.right[axis] - down * self.ahead[axis] for axis in (0, 1))

    def offset(self, origin, point):
        x, y = point[0] - origin[0], point[1] - origin[1]
        return [x * self.right[0] + y * self.right[1], -x * self.ahead[0] - y * self.ahead[1]]

    def cell(self, cell):
        kills = not self.game.inside(*cell) or (cell in self.order and cell != self.game.body[-1])
        return [kills, self.order.get(cell, 0)]

    def block(self, block):
        cells = [(2 * block[0] + x, 2 * block[1] + y) for x in (0, 1) for y in (0, 1)]
        tail = self.order[self.game.body[-1]]
        places = [self.order.get(cell, tail) - tail for cell in cells if self.game.inside(*cell)]
        return [any(places), any(places) and not all(places), max(places)] if places else [1, 0, 0]

    def window(self, look, origin, reach):
        span = range(-reach, reach + 1)
        return [value for down in span for right in span for value in look(self.at(origin, right, down))]

    def ray(self, origin, right, down):
        for blocks in count(1):
            taken, has_room, newness = self.block(self.at(origin, blocks * right, blocks * down))
            if taken:
                return [min(blocks / 8, 2), (1 + newness) / 2 if newness else -1, has_room]
        return None

    def round_about(self, cell, reach):
        block = (cell[0] // 2, cell[1] // 2)
        ways = [(right, down) for down in (-1, 0, 1) for right in (-1, 0, 1) if right or down]
        rays = [value for way in ways for value in self.ray(block, *way)]
        corner = self.offset((2 * block[0] + 0.5, 2 * block[1] + 0.5), cell)
        corners = [corner == each for each in ([-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5])]
        return self.window(self.block, block, reach) + rays + corners


def clip(value, limit):
    return max(-limit, min(value, limit))


def ahead_view(game):
    view, size, head, tail, food = Facing(game), game.size, game.body[0], game.body[-1], game.food
    features = view.window(view.cell, head, 2) + view.round_about(head, 3)
    features += [2 * part / size for part in view.offset(head, ((size - 1) / 2,) * 2)]
    features += [part / size for part in view.offset(head, tail)]
    features += [clip(part / 6, 1) for part in view.offset(head, tail)]
    features += [len(game.body) / size**2, min(game.hunger / (2 * size**2), 2)]
    features += [size % 2 * (game.facing == name) for name in "URDL"]
    if food is None:
        return features + [0] * (374 - len(features))
    features += view.round_about(food, 2)
    in_blocks = view.offset((head[0] // 2, head[1] // 2), (food[0] // 2, food[1] // 2))
    for cells, blocks, to_tail in zip(
        view.offset(head, food), in_blocks, view.offset(food, tail), strict=True
    ):
        features += [
            clip(cells, 1),
            cells / size,
            clip(cells / 4, 1),
            clip(blocks / 2, 1),
            clip(blocks / 8, 2),
        ]
        features += [to_tail / size] + [clip(blocks, 5) == each for each in range(-5, 6)]
    return features
