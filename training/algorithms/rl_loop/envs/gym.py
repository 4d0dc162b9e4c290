"""Any Gymnasium environment: each position is a deep copy of it, and a test says how an episode ended."""

import copy
import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete, flatdim, flatten
from gymnasium.wrappers import TimeLimit
from numpy.typing import NDArray

from stages.errors import BadParameter
from training.algorithms.rl_loop.envs.base import KEYS, Environment, Flags, Floats, Ints, Positions, Step
from training.algorithms.rl_loop.envs.cells import Grid, Scale
from training.algorithms.rl_loop.envs.success import Ending, Success
from training.settings.rl_loop import Effort

Env = gymnasium.Env[Any, Any]
# Where the aim is to last, a new policy never lasts to the time limit, and no action would look better.
SURVIVAL_HORIZON = 30
SCALE_EPISODES, SCALE_STEPS = 16, 200  # the random play whose observations set the scale
# What describes an environment and is no part of its state. Copying Taxi's table would take 20 ms.
DESCRIPTIONS = ("spec", "_cached_spec", "metadata", "observation_space", "action_space")


def reward_quality(rewards: Floats) -> Floats:
    """An environment's own rewards, squeezed into 0 to 1."""
    return 0.5 + 0.5 * rewards / (1.0 + np.abs(rewards))


def time_limits_in(env: Env) -> Iterator[TimeLimit[Any, Any]]:
    while isinstance(env, gymnasium.Wrapper):
        if isinstance(env, TimeLimit):
            yield env
        env = env.env


class Uncopyable(TypeError):
    """Tells a failure to copy an environment from a failure of its own."""


@dataclass
class Copy:
    env: Env
    observation: Any
    mask: Any
    # The seed of the reset, then each action, or -1 - seed for a reseeding: all it takes to get here again.
    history: list[int]


class GymEnvironment(Environment):
    success: Success
    scale: Scale  # of flat observations

    def __init__(self, name: str, env: Env, time_limit: int, success: Success, permitted: Flags) -> None:
        assert isinstance(env.action_space, Discrete)
        self.name, self.env, self.time_limit, self.success = name, env, time_limit, success
        self.permitted, self.use_mask = permitted, True
        self.first_action = int(env.action_space.start)
        self.action_names = [f"action {self.first_action + index}" for index in range(len(permitted))]
        space = env.observation_space
        self.states = int(space.n) if isinstance(space, Discrete) else None
        self.width = 1 if self.states else flatdim(space)
        self._shared = {id(part): part for part in _descriptions(env)}
        self.effort = Effort(0.5, 0.1, 0.04, 4.0, time_limit, 100.0, 0.003, 32, 50, 200, 0.99)
        self.horizon_grows = success.name == "survived"
        if self.horizon_grows:  # its continuations are short, and a rare position is only about to fail
            horizon = min(time_limit, SURVIVAL_HORIZON)
            self.effort = self.effort._replace(explorations=2.0, updates=2.0, horizon=horizon)
        else:
            self.effort = self.effort._replace(rare_starts=0.5, curriculum=0.9)

    def measure_scale(self) -> None:
        """A space's bounds are often infinite or far too wide, so the scale comes from random play."""
        random, seen = np.random.default_rng(0), []
        for one in self.start(np.arange(SCALE_EPISODES)).members:
            seen.append(self.observe([one]))
            for _ in range(min(SCALE_STEPS, int(self.time_limit))):
                ending = self.advance(one, int(random.choice(np.flatnonzero(self.let_through([one.mask])))))
                seen.append(self.observe([one]))
                if ending.terminated or ending.truncated:
                    break
        self.scale = Scale.of(np.concatenate(seen))
        self.cells = Grid(self.scale)

    def start(self, seeds: Ints) -> "Copies":
        return Copies(self, [self._reset(int(seed)) for seed in seeds])

    def _copy(self, state: Any) -> Any:
        try:
            return copy.deepcopy(state, dict(self._shared))
        except TypeError as error:
            raise Uncopyable(error) from error

    def _reset(self, seed: int) -> Copy:
        env = self._copy(self.env)
        for clock in time_limits_in(env):  # those beneath another wrapper, which cannot be taken off
            clock._max_episode_steps = sys.maxsize
        observation, info = env.reset(seed=seed)
        return Copy(env, observation, info.get("action_mask"), [seed])

    def unpack(self, packed: Sequence[int]) -> "Copies":
        one = self._reset(packed[0])
        for event in packed[1:]:
            if event < 0:
                self.reseed(one, -1 - event)
            else:
                self.advance(one, event)
        return Copies(self, [one])

    def duplicate(self, one: Copy) -> Copy:
        env, observation, mask = self._copy((one.env, one.observation, one.mask))
        return Copy(env, observation, mask, one.history.copy())

    def reseed(self, one: Copy, seed: int) -> None:
        # In place, since the environment may hold its generator under another name too.
        bits = one.env.unwrapped.np_random.bit_generator
        bits.state = type(bits)(seed).state
        one.history.append(-1 - seed)

    def advance(self, one: Copy, action: int) -> Ending:
        observation, reward, terminated, truncated, info = one.env.step(self.first_action + action)
        one.observation, one.mask = observation, info.get("action_mask")
        one.history.append(action)
        if not math.isfinite(reward):
            raise self._not_finite("reward", reward, one)
        return Ending(observation, float(reward), bool(terminated), bool(truncated), info)

    def let_through(self, masks: list[Any]) -> Flags:
        """Where a mask leaves only forbidden actions, the mask gives way."""
        rows = [mask if self.use_mask and mask is not None else self.permitted for mask in masks]
        allowed = np.array(rows, bool) & self.permitted
        return np.where(allowed.any(axis=1, keepdims=True), allowed, self.permitted)

    def observe(self, copies: list[Copy]) -> NDArray[Any]:
        encoded = self.encode([one.observation for one in copies])
        if not np.isfinite(encoded).all():
            faulty = copies[np.isfinite(encoded).all(axis=1).argmin()]
            raise self._not_finite("observation", faulty.observation, faulty)
        return encoded

    def _not_finite(self, what: str, value: object, where: Copy) -> BadParameter:
        seed, *events = where.history
        when = f"after step {sum(event >= 0 for event in events)}" if events else "at the start"
        return BadParameter(
            "unsuitable_environment",
            f"The RL Loop cannot use {self.name}: its {what} is not finite {when} of the episode"
            f" that began with reset(seed={seed}): {' '.join(str(value).split()):.200}.",
        )

    def encode(self, observations: list[Any]) -> NDArray[Any]:
        space = self.env.observation_space
        if isinstance(space, Discrete):
            return np.array(observations, np.int64) - space.start
        if isinstance(space, gymnasium.spaces.Box):
            return np.array(observations, np.float32).reshape(len(observations), self.width)
        return np.array([flatten(space, observation) for observation in observations], np.float32)


def _descriptions(env: Env) -> list[Any]:
    inner = env.unwrapped
    tables = ["P"] if type(inner).__module__.startswith("gymnasium.envs.toy_text") else []
    return [
        vars(layer)[name]
        for layer in (env, inner)
        for name in (*DESCRIPTIONS, *tables)
        if name in vars(layer)
    ]


@dataclass
class Copies(Positions):
    environment: GymEnvironment
    members: list[Copy]

    def __len__(self) -> int:
        return len(self.members)

    def copies(self, which: Ints) -> Self:
        return replace(self, members=[self.environment.duplicate(self.members[index]) for index in which])

    def keep(self, which: Ints) -> Self:
        return replace(self, members=[self.members[index] for index in which])

    def joined(self, others: Sequence[Self]) -> Self:
        return replace(self, members=[one for batch in (self, *others) for one in batch.members])

    def reseed(self, seeds: Ints) -> None:
        for one, seed in zip(self.members, seeds.tolist(), strict=True):
            self.environment.reseed(one, seed)

    def observe(self) -> NDArray[Any]:
        return self.environment.observe(self.members)

    def allowed(self) -> Flags:
        return self.environment.let_through([one.mask for one in self.members])

    def keys(self) -> Ints:
        seen = self.observe()
        return seen % KEYS if self.environment.states else self.environment.cells(seen)

    def step(self, actions: Ints, overtime: bool) -> Step:
        endings = list(map(self.environment.advance, self.members, actions.tolist()))
        terminated = np.array([ending.terminated for ending in endings])
        ended = terminated | np.array([ending.truncated for ending in endings]) | overtime
        succeeded = np.zeros(len(self), bool)
        for index in np.flatnonzero(ended):
            ending = endings[index]._replace(truncated=not terminated[index])
            succeeded[index] = self.environment.success.passes(ending)
        rewards, headway = np.array([ending.reward for ending in endings]), np.zeros(len(self))
        return Step(ended, succeeded, terminated & ~succeeded, reward_quality(rewards), headway, rewards)

    def along(self, actions: Ints, stops: Ints) -> Self:
        walker, members, walked = self.environment.duplicate(self.members[0]), [], 0
        for stop in stops:
            for action in actions[walked:stop].tolist():
                self.environment.advance(walker, action)
            members.append(self.environment.duplicate(walker))
            walked = stop
        return replace(self, members=members)

    def pack(self, index: int) -> list[int]:
        return self.members[index].history.copy()
