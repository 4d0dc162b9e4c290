"""Tests of whether a Gymnasium episode ended well."""

from collections.abc import Callable
from typing import Any, NamedTuple

import gymnasium
from gymnasium.envs.classic_control import CartPoleEnv
from gymnasium.envs.toy_text import CliffWalkingEnv

from stages.errors import BadParameter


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
