"""Whom a phase learns from, where that is a policy."""

from collections.abc import Sequence

from training import pretrained
from training.policies.names import TEACHER
from training.registry import TEACHERS
from training.runs.phase.description import RunDescription
from training.settings.recipes import RECIPES, SHIPPED_TEACHER
from training.settings.resolving import NEED_SAFE_MOVES, planner_of
from training.settings.schema import Overrides


def policy_teacher(overrides: Overrides) -> str | None:
    name = overrides.get("snake.teacher")
    return None if name is None or name.removeprefix(TEACHER) in TEACHERS else name


def shipped_teacher(sizes: Sequence[int]) -> str:
    """The MLP that was trained for these very boards, or else the one for every board."""
    mlps = (policy for policy in pretrained.catalogue() if policy.recipe == "fast")
    fitting = (policy.name for policy in mlps if [policy.size] == sizes and not policy.serves_any_board)
    return next(fitting, pretrained.PREFIX + pretrained.ANY_BOARD)


def teacher_after(bc: RunDescription, recipe: str) -> Overrides:
    """PPO learns from the recipe's policy only if its BC did: it would undo a clone of anyone else."""
    if RECIPES[recipe].snake.teacher == SHIPPED_TEACHER != bc.settings.snake.teacher:
        return {"snake.teacher": planner_of(recipe)}
    return {}


def caveat(run: RunDescription) -> str | None:
    """What a run goes without, because its teacher is a policy."""
    if run.teacher and run.settings.snake.planner == "none":
        return f"{run.teacher.name} has no snake.planner, so these are off: {', '.join(NEED_SAFE_MOVES)}."
    if run.teacher is None and (name := policy_teacher(run.flags)):
        planner = TEACHER + run.settings.snake.teacher
        return f"{name} teaches only BC. Where PPO needs safe moves, it takes those of {planner}."
    return None
