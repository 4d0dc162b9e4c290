"""Two baselines for a student to beat. Each looks only at the position, so a game repeats."""

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision
from rollouts.game.terms import ACTIONS, STEP_X, STEP_Y, STRAIGHT

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def random_moves(boards: Boards) -> Decision:
    """Any of the three, by a hash of the position."""
    mixed = np.ones(len(boards), np.uint64)
    for name in ("head", "tail", "food", "steps", "length"):
        mixed = (mixed + boards.games[name].astype(np.uint64)) * MULTIPLIER
        mixed ^= mixed >> np.uint64(32)
    shares = np.full((len(boards), len(ACTIONS)), 1 / len(ACTIONS), np.float32)
    return (mixed % np.uint64(len(ACTIONS))).astype(np.int64), shares


def greedy_moves(boards: Boards) -> Decision:
    """Of the moves that do not collide, the one that ends nearest the food."""
    directions = (boards.games["direction"][:, None] + np.arange(len(ACTIONS)) - STRAIGHT) % len(STEP_X)
    to_food = boards.points(boards.games["food"]) - boards.points(boards.games["head"])
    distances = abs(to_food[:, None] - np.transpose([STEP_X, STEP_Y])[directions]).sum(axis=2)
    return np.where(boards.action_masks(), distances, np.inf).argmin(axis=1), None
