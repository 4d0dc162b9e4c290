"""Any Gymnasium environment: each position is a deep copy of it, and a test says how an episode ended."""

import copy
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import gymnasium
import numpy as np
from gymnasium.envs.classic_control import CartPoleEnv
from gymnasium.envs.toy_text import CliffWalkingEnv
from gymnasium.spaces import Discrete, flatdim, flatten
from gymnasium.wrappers import TimeLimit
from numpy.typing import NDArray

from stages.errors import BadParameter
from training.algorithms.rl_loop.envs.base import KEYS, Environment, Flags, Floats, Ints, Positions, Step
from training.settings.rl_loop import Effort

Env = gymnasium.Env[Any, Any]
KEY_BITS = KEYS.bit_length() - 1
# Where the aim is to last, a new policy never lasts to the time limit, and no action would look better.
SURVIVAL_HORIZON = 30
# What describes an environment and is no part of its state. Copying Taxi's table would take 20 ms.
DESCRIPTIONS = ("spec", "_cached_spec", "metadata", "observation_space", "action_space")


class Ending(NamedTuple):
    """An episode's last step."""

    observation: Any
    reward: float
    terminated: bool
    truncated: bool
    info: dict[str, Any]


SuccessTest = Callable[[Ending], bool]

TESTS: dict[str, SuccessTest] = {
    "positive_reward": lambda ending: ending.terminated and ending.reward > 0,
    "terminated": lambda ending: ending.terminated,
    "survived": lambda ending: not ending.terminated,
}


def success_test(name: str, environment: gymnasium.Env[Any, Any]) -> SuccessTest:
    inner = environment.unwrapped
    if isinstance(inner, CliffWalkingEnv) and name in ("auto", "cliff_goal"):
        goal = int(inner.nS) - 1  # the step onto it costs 1 like any other
        return lambda ending: ending.terminated and ending.observation == goal
    if name == "cliff_goal":
        raise BadParameter("bad_setting", "environment.success: cliff_goal is for CliffWalking only.")
    # CartPole pays for every step, the one on which it falls too.
    usual = "survived" if isinstance(inner, CartPoleEnv) else "positive_reward"
    return TESTS[usual if name == "auto" else name]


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
    def __init__(self, name: str, env: Env, time_limit: int, test: SuccessTest, permitted: Flags) -> None:
        assert isinstance(env.action_space, Discrete)
        self.name, self.env, self.time_limit, self.test = name, env, time_limit, test
        self.permitted, self.use_mask = permitted, True
        self.first_action = int(env.action_space.start)
        self.action_names = [f"action {self.first_action + index}" for index in range(len(permitted))]
        space = env.observation_space
        self.states = int(space.n) if isinstance(space, Discrete) else None
        self.width = 1 if self.states else flatdim(space)
        self._planes = np.random.default_rng(0).normal(size=(self.width + 1, KEY_BITS))
        self._shared = {id(part): part for part in _descriptions(env)}
        horizon = min(time_limit, SURVIVAL_HORIZON) if test is TESTS["survived"] else time_limit
        self.effort = Effort(0.5, 0.1, 0.04, 4.0, horizon, 100.0, 0.003, 32, 50, 200, 0.99)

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
        return Ending(observation, float(reward), bool(terminated), bool(truncated), info)

    def let_through(self, masks: list[Any]) -> Flags:
        """Where a mask leaves only forbidden actions, the mask gives way."""
        rows = [mask if self.use_mask and mask is not None else self.permitted for mask in masks]
        allowed = np.array(rows, bool) & self.permitted
        return np.where(allowed.any(axis=1, keepdims=True), allowed, self.permitted)

    def encode(self, observations: list[Any]) -> NDArray[Any]:
        space = self.env.observation_space
        if isinstance(space, Discrete):
            return np.array(observations, np.int64) - space.start
        if isinstance(space, gymnasium.spaces.Box):
            return np.array(observations, np.float32).reshape(len(observations), self.width)
        return np.array([flatten(space, observation) for observation in observations], np.float32)

    def keys_of(self, encoded: NDArray[Any]) -> Ints:
        """Flat observations are alike if they lie on the same side of each of some random planes."""
        if self.states:
            return encoded % KEYS
        return (np.tanh(encoded) @ self._planes[1:] > 0.3 * self._planes[0]) @ (1 << np.arange(KEY_BITS))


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
        return self.environment.encode([one.observation for one in self.members])

    def allowed(self) -> Flags:
        return self.environment.let_through([one.mask for one in self.members])

    def keys(self) -> Ints:
        return self.environment.keys_of(self.observe())

    def step(self, actions: Ints, overtime: bool) -> Step:
        endings = list(map(self.environment.advance, self.members, actions.tolist()))
        terminated = np.array([ending.terminated for ending in endings])
        ended = terminated | np.array([ending.truncated for ending in endings]) | overtime
        succeeded = np.zeros(len(self), bool)
        for index in np.flatnonzero(ended):
            ending = endings[index]
            succeeded[index] = self.environment.test(ending._replace(truncated=not ending.terminated))
        quality = reward_quality(np.array([ending.reward for ending in endings]))
        return Step(ended, succeeded, terminated & ~succeeded, quality, np.zeros(len(self)))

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
