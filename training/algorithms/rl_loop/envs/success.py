"""The tests of whether a Gymnasium episode ended in success, and the one that `auto` chooses."""

from collections.abc import Callable
from typing import Any, NamedTuple

import gymnasium
from gymnasium.envs.classic_control import AcrobotEnv, CartPoleEnv, MountainCarEnv
from gymnasium.envs.toy_text import BlackjackEnv, CliffWalkingEnv, FrozenLakeEnv, TaxiEnv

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
KNOWN_TASKS: dict[type, str] = {
    AcrobotEnv: "terminated",  # it ends only at its goal, and never pays a positive reward
    MountainCarEnv: "terminated",
    CartPoleEnv: "survived",  # it pays for every step, the one on which it falls too
    CliffWalkingEnv: "cliff_goal",
    BlackjackEnv: "positive_reward",
    FrozenLakeEnv: "positive_reward",
    TaxiEnv: "positive_reward",
}


class Success(NamedTuple):
    name: str  # a value of `environment.success`, or `custom` for the caller's own function
    passes: SuccessTest
    is_known_right: bool = False  # for this task, so that a run with no success yet casts no doubt on it


def choose_success(setting: str, env: gymnasium.Env[Any, Any]) -> Success:
    inner = env.unwrapped
    known = next((name for task, name in KNOWN_TASKS.items() if isinstance(inner, task)), None)
    name = known or "positive_reward" if setting == "auto" else setting
    if name != "cliff_goal":
        return Success(name, TESTS[name], name == known)
    if not isinstance(inner, CliffWalkingEnv):
        raise BadParameter("bad_setting", "environment.success: cliff_goal is for CliffWalking only.")
    goal = int(inner.nS) - 1  # the step onto it costs 1 like any other
    return Success(name, lambda ending: ending.terminated and ending.observation == goal, True)
