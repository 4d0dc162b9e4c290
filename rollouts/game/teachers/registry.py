"""The teachers by name."""

from collections.abc import Callable
from functools import cache

from rollouts.game.teachers.base import Teacher
from rollouts.game.teachers.cycle import CycleTeacher
from rollouts.game.teachers.tree import TreeTeacher

TEACHERS: dict[str, Callable[[int], Teacher]] = {"cycle": CycleTeacher, "tree": TreeTeacher}


@cache
def teacher_for(name: str, size: int) -> Teacher:
    """An odd board cannot be cut into 2×2 blocks, so there the cycle teacher stands in for the tree."""
    return TEACHERS["cycle" if name == "tree" and size % 2 else name](size)
