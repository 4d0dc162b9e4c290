"""Gymnasium's grid worlds publish their transitions as a table, on which a whole batch steps at once.

It is the same environment, only faster to copy and to play. The reported scores are played in the real one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv, TaxiEnv

from training.algorithms.rl_loop.envs.base import KEYS, Environment, Flags, Ints, Positions, Step, uniform
from training.algorithms.rl_loop.envs.gym import Env, GymEnvironment, reward_quality
from training.algorithms.rl_loop.envs.success import Ending
from training.settings.rl_loop import Effort

ENTRY = np.dtype(
    [
        ("bound", "f8"),
        ("state", "i8"),
        ("reward", "f8"),
        ("quality", "f8"),
        ("terminated", "?"),
        ("success_if_last", "?"),
    ]
)


def has_table(env: Env) -> bool:
    """A wrapper, a subclass or Taxi's fickle passenger may do what the table does not say."""
    return type(env) in (CliffWalkingEnv, FrozenLakeEnv, TaxiEnv) and not vars(env).get("fickle_passenger")


class TabularEnvironment(Environment):
    def __init__(self, real: GymEnvironment) -> None:
        self._real = real
        self.name, self.action_names, self.time_limit = real.name, real.action_names, real.time_limit
        self.effort = Effort(3.0, 0.5, 0.2, 6.0, int(real.time_limit), 100.0, 0.003, 32, 100, 500, 0.99)
        self.success = real.success
        env: Any = real.env
        branches = max(len(outcomes) for row in env.P.values() for outcomes in row.values())
        self.entries = np.zeros((len(env.P), len(real.permitted), branches), ENTRY)
        self.entries["bound"] = np.inf
        for state, action in np.ndindex(self.entries.shape[:2]):
            self._enter(self.entries[state, action], env.P[state][action])
        masks = [env.action_mask(state) if isinstance(env, TaxiEnv) else None for state in range(len(env.P))]
        self.allowed = real.let_through(masks)

    def _enter(self, entries: np.ndarray, outcomes: list[tuple[float, int, float, bool]]) -> None:
        bounds = [*np.cumsum([outcome[0] for outcome in outcomes])[:-1], np.inf]
        for branch, (share, state, reward, terminated) in enumerate(outcomes):
            ending = Ending(state, reward, terminated, not terminated, {"prob": share})
            quality, success = reward_quality(np.array(reward)), self._real.success.passes(ending)
            entries[branch] = (bounds[branch], state, reward, quality, terminated, success)

    @property
    def referee(self) -> Environment:
        return self._real

    def start(self, seeds: Ints) -> "TablePositions":
        states = [self._real.env.reset(seed=seed)[0] for seed in seeds.tolist()]
        return TablePositions(self, np.array([states, seeds, np.zeros_like(seeds)], np.int64))

    def unpack(self, packed: Sequence[int]) -> "TablePositions":
        return TablePositions(self, np.array(packed, np.int64)[:, None])


@dataclass
class TablePositions(Positions):
    environment: TabularEnvironment
    rows: Ints  # (3, positions): the state, the seed of its chance, and the numbers drawn from that

    def __len__(self) -> int:
        return self.rows.shape[1]

    def copies(self, which: Ints) -> Self:
        return replace(self, rows=self.rows.take(which, axis=1))

    def joined(self, others: Sequence[Self]) -> Self:
        return replace(self, rows=np.hstack([self.rows, *(other.rows for other in others)]))

    def reseed(self, seeds: Ints) -> None:
        self.rows[1], self.rows[2] = seeds, 0

    def observe(self) -> Ints:
        return self.rows[0].copy()

    def allowed(self) -> Flags:
        return self.environment.allowed.take(self.rows[0], axis=0)

    def keys(self) -> Ints:
        return self.rows[0] % KEYS

    def step(self, actions: Ints, overtime: bool) -> Step:
        table = self.environment.entries
        cells = self.rows[0] * table.shape[1] + actions
        places = cells * table.shape[2]
        if table.shape[2] > 1:
            bounds = table["bound"][self.rows[0], actions]
            places += (bounds <= uniform(self.rows[1], self.rows[2])[:, None]).sum(axis=1)
        entries = table.reshape(-1).take(places)
        self.rows[0] = entries["state"]
        self.rows[2] += 1
        ended = entries["terminated"] | overtime
        succeeded = ended & entries["success_if_last"]
        unsafe = entries["terminated"] & ~succeeded
        return Step(ended, succeeded, unsafe, entries["quality"], np.zeros(len(self)), entries["reward"])

    def along(self, actions: Ints, stops: Ints) -> Self:
        state, seed, drawn = self.rows[:, 0]
        bounds, targets = self.environment.entries["bound"], self.environment.entries["state"]
        states = [state]
        numbers = uniform(seed, drawn + np.arange(stops[-1]))
        for action, number in zip(actions.tolist(), numbers.tolist(), strict=False):
            state = targets[state, action, bounds[state, action].searchsorted(number, "right")]
            states.append(state)
        return replace(
            self, rows=np.array([np.take(states, stops), np.full_like(stops, seed), drawn + stops])
        )

    def pack(self, index: int) -> list[int]:
        return self.rows[:, index].tolist()
