from collections import deque


def step(cell, offset):
    return cell[0] + offset[0], cell[1] + offset[1]


def route_to(food, snake, size, steps):
    """The shortest way to the food, or else the first move towards the farthest cell."""
    routes, queue = {snake[0]: []}, deque([snake[0]])
    while queue and food not in routes:
        cell = queue.popleft()
        for direction, offset in steps.items():
            near = step(cell, offset)
            if near not in routes and near not in snake and all(0 <= part < size for part in near):
                routes[near] = [*routes[cell], direction]
                queue.append(near)
    return routes.get(food) or max(routes.values(), key=len)[:1]
