"""The inputs, encoded in plain Python from the layouts in training/policies/export/ alone."""

import numpy as np

AHEAD = {"U": (0, -1), "R": (1, 0), "D": (0, 1), "L": (-1, 0)}


def grid(state, grace):
    size, length = state["size"], len(state["snake"])
    planes, cap = np.zeros((11, size, size)), max(2048, size**4 // 5)
    for plane, (x, y) in enumerate((state["snake"][0], state["food"])):
        planes[plane, y, x] = 1
    for index, (x, y) in enumerate(state["snake"]):
        planes[2:4, y, x] = 1, (length - index) / length
    planes[4 + "URDL".index(state["dir"])] = 1
    planes[8] = max(cap - state["t"], 0) / cap
    planes[9] = min(max(state["steps_since_food"] - grace, 0) / cap, 1)
    planes[10] = length / size**2
    return planes


def window(reach):
    return [(right, down) for down in range(-reach, reach + 1) for right in range(-reach, reach + 1)]


def one_hot(index, count):
    return [index == one for one in range(count)]


class Ahead:
    def __init__(self, state, wide=99):
        self.wide = wide
        self.state, self.size, self.length = state, state["size"], len(state["snake"])
        self.orders = {tuple(cell): self.length - index for index, cell in enumerate(state["snake"])}
        self.head, self.tail, self.food = map(
            np.array, (state["snake"][0], state["snake"][-1], state["food"])
        )
        self.heading, (ax, ay) = "URDL".index(state["dir"]), AHEAD[state["dir"]]
        self.to_board, self.to_frame = np.array([[-ay, -ax], [ax, -ay]]), np.array([[-ay, ax], [-ax, -ay]])

    def order(self, x, y):
        return self.orders.get((x, y), 0) if 0 <= x < self.size and 0 <= y < self.size else None

    def cell(self, offset):
        order = self.order(*(self.head + self.to_board @ offset))
        return (1, 0) if order is None else (order > 1, order / self.length)

    def block_of(self, cell):
        return np.minimum(cell, self.wide) // 2

    def corner(self, cell):
        (x, y), (last_x, last_y) = cell - 2 * self.block_of(cell), 1 + (cell >= self.wide)
        return [y == 0 and x != last_x, y == last_y and x != 0, x == 0, True].index(True)

    def place(self, cell):
        (a, b), wide = cell if self.state["dir"] in "UD" else cell[::-1], self.wide
        is_before_twins = cell.tolist() == [self.size - 1, self.size - 2]
        return (
            a >= wide,
            b >= wide,
            min(a, b) >= wide,
            a == wide + 1,
            b == wide + 1,
            self.is_twin(cell),
            is_before_twins,
        )

    def is_twin(self, cell):
        return cell[0] == cell[1] >= self.size - 2

    def block(self, cell, offset):
        x, y = 2 * (self.block_of(cell) + self.to_board @ offset)
        cells = np.ndindex(2 + int(x == self.wide), 2 + int(y == self.wide))
        orders = [one for dx, dy in cells if (one := self.order(x + dx, y + dy)) is not None]
        if not orders or max(x, y) > self.wide:
            return 1, 0, 0
        newest = max(max(orders) - 1, 0)
        return newest > 0, newest > 0 and min(orders) <= 1, newest / self.length

    def ray(self, cell, offset):
        away = next(k for k in range(1, 99) if self.block(cell, k * np.array(offset))[0])
        _, room, age = self.block(cell, away * np.array(offset))
        return min(away / 8, 2), 0.5 + 0.5 * age if age else -1, room

    def round_about(self, cell, reach):
        corner = (0, 2, 3, 1)[self.corner(cell)]
        yield from (self.block(cell, offset) for offset in window(reach))
        yield from (self.ray(cell, offset) for offset in window(1) if offset != (0, 0))
        yield one_hot((corner - self.heading) % 4, 4)

    def facts(self):
        size, tail = self.size, self.to_frame @ (self.tail - self.head)
        yield from (self.to_frame @ (size - 1 - 2 * self.head) / size, tail / size, np.clip(tail / 6, -1, 1))
        yield self.length / size**2, min(self.state["steps_since_food"] / (2 * size**2), 2)
        yield one_hot(self.heading if size % 2 else None, 4)

    def bearings(self):
        offsets = (
            self.food - self.head,
            self.block_of(self.food) - self.block_of(self.head),
            self.tail - self.food,
        )
        for f, b, tail in zip(*(self.to_frame @ offset for offset in offsets), strict=True):
            yield np.sign(f), f / self.size, np.clip(f / 4, -1, 1), np.clip(b / 2, -1, 1)
            yield np.clip(b / 8, -2, 2), tail / self.size, *one_hot(np.clip(b, -5, 5) + 5, 11)


def ahead(state, grace, wide=99):
    view = Ahead(state, wide)
    near_head = [*map(view.cell, window(2)), *view.round_about(view.head, 3), *view.facts()]
    return np.concatenate([*near_head, *view.round_about(view.food, 2), *view.bearings()], dtype=float)


def ahead2(state, grace):
    if state["size"] % 2 == 0:
        return np.concatenate([ahead(state, grace), np.zeros(17)])
    view = Ahead(state, state["size"] - 3)
    in_twin = view.is_twin(view.tail)
    twins = in_twin, view.length == view.size**2 - 1, in_twin and view.is_twin(view.food)
    return np.concatenate(
        [ahead(state, grace, view.wide), view.place(view.head), view.place(view.food), twins]
    )


ENCODERS = {"grid": grid, "ahead": ahead, "ahead2": ahead2}
