"""Expands a trace into steps. Plain Python, so that the web process can do it."""

import base64
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

from rollouts.game.terms import (
    BODY,
    DIRECTIONS,
    END_REASONS,
    FORFEITS,
    PLAYED_MOVES,
    PLAYING,
    STEP_X,
    STEP_Y,
    STRAIGHT,
    WALL,
    Rewards,
    Rules,
    step_reward,
)
from rollouts.schema import Cell, Rollout, RolloutMeta, Step

TURNS: dict[str, int] = {letter: action - STRAIGHT for action, letter in enumerate(PLAYED_MOVES)}
ENDINGS = {reason: ending for ending, reason in END_REASONS.items()}


@dataclass
class Position:
    body: deque[Cell]  # the head first
    direction: int
    eaten: int = 0
    hunger: int = 0

    @property
    def snake(self) -> list[Cell]:
        return list(self.body)

    @property
    def length(self) -> int:
        return len(self.body)


class Replay:
    """Walks through the game in a rollout document, from its first step."""

    def __init__(self, document: Rollout) -> None:
        meta, trace = document["meta"], document["trace"]
        self.actions: str = trace["actions"]
        self.foods: list[Cell] = trace["foods"]
        self.probabilities = base64.b64decode(trace.get("probabilities", ""))
        self.ending = ENDINGS[document["summary"]["end_reason"]]
        self.rules = _rules(meta) if "rewards" in meta else None
        self.size: int = meta["size"]
        self.position = Position(deque(trace["start"]["snake"]), DIRECTIONS.index(trace["start"]["dir"]))
        self.t = 0

    @property
    def food(self) -> Cell | None:
        """A full board has none."""
        return self.foods[self.position.eaten] if self.position.eaten < len(self.foods) else None

    def skip_to(self, t: int) -> None:
        while self.t < min(t, len(self.actions)):
            self._move()

    def take(self, count: int) -> list[Step]:
        snake, steps = self.position.snake, []
        for _ in range(min(count, len(self.actions) - self.t)):
            steps.append(self._step(snake))
            snake = steps[-1]["snake_next"]
        return steps

    def _move(self) -> int:
        """Play one action, and return how it left the game."""
        position, ending = self.position, self.ending if self.t == len(self.actions) - 1 else PLAYING
        position.direction = (position.direction + TURNS[self.actions[self.t]]) % len(DIRECTIONS)
        position.hunger += 1
        self.t += 1
        if ending not in (WALL, BODY, *FORFEITS):
            if self.actions[self.t - 1] == "B":
                raise ValueError("The snake goes on through its neck.")
            x, y = position.body[0]
            x, y = x + STEP_X[position.direction], y + STEP_Y[position.direction]
            if not (0 <= x < self.size and 0 <= y < self.size):
                raise ValueError("The snake leaves the board.")
            position.body.appendleft([x, y])
            if position.body[0] == self.foods[position.eaten]:
                position.eaten, position.hunger = position.eaten + 1, 0
            else:
                position.body.pop()
        return ending

    def _step(self, snake: list[Cell]) -> Step:
        position, t, food = self.position, self.t, self.foods[self.position.eaten]
        step: dict[str, object] = {
            "t": t,
            "snake": snake,
            "food": food,
            "dir": DIRECTIONS[position.direction],
        }
        ending = self._move()
        ate = position.length > len(snake)
        step |= {"action": self.actions[t], "done": ending != PLAYING, "info": _info(ate, ending)}
        step |= {"snake_next": position.snake, "dir_next": DIRECTIONS[position.direction]}
        if self.food is not None:
            step["food_next"] = self.food
        if self.rules:
            closer = _distance(snake[0], food) - _distance(position.body[0], food)
            step["reward"] = step_reward(self.rules, ending, ate, closer, position.hunger, position.length)
        if self.probabilities:
            step["probabilities"] = [round(share / 255, 3) for share in self.probabilities[3 * t : 3 * t + 3]]
        return cast(Step, step)


def contradiction(rollout: Rollout, steps: Sequence[object]) -> str | None:
    """Where `steps` first state something else than the rollout's trace gives, if they do."""
    replay = Replay(rollout)
    for step in steps:
        if replay.t == len(replay.actions):
            return f"step {replay.t}: the `trace` has ended, but `steps` go on"
        traced: dict[str, object] = {"snake": replay.position.snake, "food": replay.food}
        traced |= {"dir": DIRECTIONS[replay.position.direction], "action": replay.actions[replay.t]}
        for name, value in traced.items():
            if isinstance(step, dict) and step.get(name, value) != value:
                return f"step {replay.t}: `{name}` is {step[name]!s:.60}, but the `trace` gives {value!s:.60}"
        replay.skip_to(replay.t + 1)
    return None


def _rules(meta: RolloutMeta) -> Rules:
    """Each amount is tried now, since a check of the file's last step may not come to use it."""
    rewards = Rewards(**meta["rewards"])
    if not all(map(math.isfinite, (*rewards, 1 / meta["max_steps"]))):
        raise ValueError("A reward is not a number.")
    return Rules(meta["size"], meta["max_steps"], meta.get("starving", True), rewards)


def _info(ate: bool, ending: int) -> dict[str, Any]:
    return {"ate": ate, "collision": END_REASONS[ending]} if ending in (WALL, BODY) else {"ate": ate}


def _distance(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])
