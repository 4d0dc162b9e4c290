"""Hierarchical RL: at each step a network chooses one of three hand-written skills, which makes the move.

The skills are options (Sutton, Precup and Singh, 1999) that end after one step. `skills` and `flat` are the
same Stable-Baselines3 PPO, with and without them. Each skill can also be scored alone, as `teacher:NAME`.
"""

import numpy as np
from stable_baselines3 import PPO

from training import register_algorithm, register_teacher
from training.plug_ins import Positions

FAR = 10_000  # the length of a route that does not exist


def routes(games: Positions, goal: np.ndarray) -> np.ndarray:
    """(games, 3): the steps to `goal` through free cells, after each move. It is a breadth-first search."""
    each = np.arange(len(games))
    unseen = np.pad(games.body <= 1, ((0, 0), (1, 1), (1, 1)))  # walls all round, so a roll wraps nothing
    steps, front = np.full(unseen.shape, FAR), np.zeros_like(unseen)
    front[each, goal[:, 1] + 1, goal[:, 0] + 1] = True
    for distance in range(games.size**2):
        steps[front], unseen[front] = distance, False
        front = unseen & (
            np.roll(front, 1, 1) | np.roll(front, -1, 1) | np.roll(front, 1, 2) | np.roll(front, -1, 2)
        )
        if not front.any():
            break
    x, y = (games.next_cells + 1).T
    return steps[each, y, x].T


def cheapest(games: Positions, costs: np.ndarray) -> np.ndarray:
    """No skill collides while it has another move."""
    return np.where(games.collides, np.inf, costs).argmin(axis=1)


def to_food(games: Positions) -> np.ndarray:
    return cheapest(games, routes(games, games.food))


def follow_tail(games: Positions) -> np.ndarray:
    return cheapest(games, routes(games, games.tail))


def stall(games: Positions) -> np.ndarray:
    """The long way round to the tail, which packs the body and leaves room."""
    to_tail = routes(games, games.tail)
    return cheapest(games, np.where(to_tail < FAR, -to_tail, FAR))


SKILLS = [to_food, follow_tail, stall]
TUNED = {
    "environments": 128,
    "n_steps": 32,
    "batch_size": 512,
    "n_epochs": 4,
    "learning_rate": 1e-3,
    "ent_coef": 0.01,
}

register_algorithm("skills", PPO, skills=SKILLS, **TUNED)
register_algorithm("flat", PPO, **TUNED)
for skill in SKILLS:
    register_teacher(skill.__name__, skill)
