"""The networks, teachers, algorithms, losses and bots, by name.

A new built-in one is its own file, and a line here. Each line says where the code is, so that listing
the names loads neither torch nor the compiler.
"""

from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from torch import nn

    from rollouts.game.teachers.base import Teacher


class PlugIn(NamedTuple):
    build: Callable[[], "nn.Module"]
    view: str


# Each built-in one is a function from the `vit` settings to an `Architecture`.
NETWORKS: dict[str, "str | PlugIn"] = {
    "vit": "training.policies.networks.vit:vit_of",
    "compact": "training.policies.networks.compact:compact_of",
    "compact2": "training.policies.networks.compact:compact2_of",
}
# Each is a function or class from the board's size to a `Teacher`.
TEACHERS = {
    "tree": "rollouts.game.teachers.tree:TreeTeacher",
    "cycle": "rollouts.game.teachers.cycle:CycleTeacher",
}
# Each is a function from a `Setup` for each board to an `Algorithm`.
ALGORITHMS = {"bc": "training.learner.build:build_bc", "ppo": "training.learner.build:build_ppo"}
# Each is a function from a `Setup` to a `Loss`, or to None where it is off. They are added in this order.
LOSSES = {
    "imitation": "training.algorithms.losses.imitation:build",
    "safety": "training.algorithms.losses.safety:build",
    "hard_positions": "training.algorithms.losses.hard_positions:build",
    "lookahead": "training.algorithms.losses.lookahead:build",
}
# Each is a function from `Boards` to a `Decision`.
BOTS = {"random": "rollouts.game.bots:random_moves", "greedy": "rollouts.game.bots:greedy_moves"}


def is_built_in(network: str) -> bool:
    return isinstance(NETWORKS.get(network), str)


@cache
def teacher_for(name: str, size: int) -> "Teacher":
    return resolve_name(TEACHERS[name])(size)
