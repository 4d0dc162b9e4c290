"""The built-in networks and teachers, by name. A new one is its own file, and a line here.

Each line says where the code is, so that listing the names loads neither torch nor the compiler.
"""

from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rollouts.game.teachers.base import Teacher

# Each is a function from the `vit` settings to an `Architecture`.
NETWORKS = {
    "vit": "training.policies.networks.vit:vit_of",
    "compact": "training.policies.networks.compact:compact_of",
}
# Each is a function or class from the board's size to a `Teacher`.
TEACHERS = {
    "tree": "rollouts.game.teachers.tree:tree_teacher",
    "cycle": "rollouts.game.teachers.cycle:CycleTeacher",
}


@cache
def teacher_for(name: str, size: int) -> "Teacher":
    return resolve_name(TEACHERS[name])(size)
