"""The game's vocabulary and rewards. It imports nothing heavy, so the web process can use it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from stages.errors import BadParameter

MIN_SIZE, MAX_SIZE = 4, 64
STARVING_LAPS = 4
MAX_STEPS = 10**9  # the engine counts steps in 32 bits

Move = Literal["L", "S", "R"]
ACTIONS: tuple[Move, ...] = ("L", "S", "R")
LEFT, STRAIGHT, RIGHT = range(3)
# A bot that names a direction can also turn back into its neck. That is a collision, so it ends the game.
BACK = 3
PlayedMove = Literal["L", "S", "R", "B"]
PLAYED_MOVES: tuple[PlayedMove, ...] = (*ACTIONS, "B")
WAIT = -1  # not a move: it leaves one game of a batch as it is while the others step

Heading = Literal["U", "R", "D", "L"]
# Clockwise, so that taking `action` changes the direction by `action - STRAIGHT`.
DIRECTIONS: tuple[Heading, ...] = ("U", "R", "D", "L")
STEP_X = (0, 1, 0, -1)
STEP_Y = (-1, 0, 1, 0)

PLAYING, WIN, WALL, BODY, STARVED, STEP_CAP, RAISED, BAD_MOVE, PRINTED, TOO_SLOW, UNFINISHED = range(11)
EndReason = Literal[
    "win", "wall", "body", "starved", "step_cap", "raised", "bad_move", "printed", "too_slow", "unfinished"
]
END_REASONS: dict[int, EndReason] = dict(enumerate(get_args(EndReason), WIN))
DEATHS = ("wall", "body", "starved")
# An outside agent that gives no move loses there. That counts as a step, in which the snake stays put.
FORFEITS = (RAISED, BAD_MOVE, PRINTED, TOO_SLOW)


class Rewards(NamedTuple):
    """The adjustable parts of the reward."""

    hunger_budget: float = 2.0
    hunger_grace_steps: int = 50
    terminal_incomplete_beta: float = 50.0
    completion_bonus: float = 50.0
    distance_shaping: float = 0.02
    food_reward: float = 1.0
    death_reward: float = -10.0


class Rules(NamedTuple):
    """Everything but the seed and the moves that decides how a game goes."""

    size: int
    max_steps: int
    starving: bool = True
    rewards: Rewards = Rewards()
    capped: bool = True  # if not, `max_steps` only sets the clock that a player sees


def auto_step_cap(size: int) -> int:
    """A cap that a safe but slow player does not reach."""
    return max(2048, size**4 // 5)


def check_size(size: object) -> int:
    """Return `size` if a board can have it."""
    if isinstance(size, bool) or not isinstance(size, int | np.integer) or not MIN_SIZE <= size <= MAX_SIZE:
        raise BadParameter(
            "bad_size", f"Board size {size!r} is not a whole number from {MIN_SIZE} to {MAX_SIZE}."
        )
    return int(size)


@dataclass(frozen=True)
class PlayedGame:
    """One finished game: enough to replay it, and how it ended."""

    rules: Rules
    seed: int
    start: NDArray[np.int32]  # (length, 2): the snake's cells, head first
    start_direction: int  # an index into DIRECTIONS
    actions: NDArray[np.uint8]  # (steps,): indices into PLAYED_MOVES
    foods: NDArray[np.int32]  # (foods, 2): the [x, y] of each food in order, from the one there at the start
    probabilities: NDArray[np.float32] | None  # (steps, 3); a teacher has none
    end_reason: EndReason
    length: int
    reward_total: float

    @property
    def steps(self) -> int:
        return len(self.actions)

    @property
    def coverage(self) -> float:
        return self.length / self.rules.size**2


def step_reward(rules: Rules, ending: int, ate: bool, closer: int, hunger: int, length: int) -> float:
    """From the facts after the step. Plain Python, so that the engine compiles what a replay calls.

    `closer` is how much nearer the head came, by Manhattan distance, to the food that was there before
    the step: 0 after a collision, which does not move the snake. `hunger` is the steps since the last food.
    """
    rewards = rules.rewards
    reward = rewards.distance_shaping * closer
    if ate:
        reward += rewards.food_reward
    if hunger > rewards.hunger_grace_steps:
        reward -= rewards.hunger_budget / rules.max_steps
    if ending not in (PLAYING, WIN, STEP_CAP, UNFINISHED):
        reward += rewards.death_reward
    if ending == WIN:
        reward += rewards.completion_bonus
    elif ending not in (PLAYING, UNFINISHED):
        reward -= rewards.terminal_incomplete_beta * (1.0 - length / rules.size**2)
    return reward
