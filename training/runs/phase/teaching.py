"""What changes in a phase's settings when it learns from a policy or from demonstrations."""

from collections.abc import Sequence

from stages.errors import BadParameter
from stages.terms import PhaseName
from training import pretrained
from training.policies.named import TEACHER
from training.registry import TEACHERS
from training.runs.phase.description import RunDescription
from training.settings.recipes import RECIPES, SHIPPED_TEACHER
from training.settings.schema import Overrides

NEED_SAFE_MOVES = ("bc.safety_weight", "bc.hard_position_share", "bc.skip_forced_share")
GATE = "bc.train_min_rollout_coverage"
WITHOUT_THE_TEACHER = {"bc.student_samples": 0, "bc.safety_weight": 0.0, GATE: 0.0}


def policy_teacher(overrides: Overrides) -> str | None:
    name = overrides.get("snake.teacher")
    return None if name is None or name.removeprefix(TEACHER) in TEACHERS else name


def shipped_teacher(sizes: Sequence[int]) -> str:
    """The MLP that was trained for these very boards, or else the one for every board."""
    mlps = (policy for policy in pretrained.catalogue() if policy.recipe == "fast")
    fitting = (policy.name for policy in mlps if [policy.size] == sizes and not policy.serves_any_board)
    return next(fitting, pretrained.PREFIX + pretrained.ANY_BOARD)


def planner_of(recipe: str) -> str:
    snake = RECIPES[recipe].snake
    return snake.teacher if snake.teacher in TEACHERS else snake.planner


def fit_to_teacher(recipe: str, phase: PhaseName, overrides: Overrides) -> Overrides:
    """The recipe's own values give way. One that the user asked for is refused."""
    if overrides.get("bc.demos") and phase == "bc":
        overrides = WITHOUT_THE_TEACHER | {"snake.teacher": planner_of(recipe)} | overrides
    name = overrides.get("snake.teacher", RECIPES[recipe].snake.teacher).removeprefix(TEACHER)
    if name in TEACHERS:
        return {"snake.planner": "none"} | overrides | {"snake.teacher": name}
    # The shipped policies keep to the tree teacher's safe moves. Those would distort any other.
    is_shipped = name == SHIPPED_TEACHER or name.startswith(pretrained.PREFIX)
    planner = overrides.get("snake.planner", "tree" if is_shipped else "none")
    if planner == "none":
        return _without_safe_moves(recipe, phase, overrides | {"snake.planner": planner}, name)
    if phase == "ppo" and not overrides.get("ppo.imitation_weight", RECIPES[recipe].ppo.imitation_weight):
        return {"snake.planner": "none"} | overrides | {"snake.teacher": planner}
    return {GATE: 0.0, "snake.planner": planner} | overrides


def _without_safe_moves(recipe: str, phase: PhaseName, overrides: Overrides, name: str) -> Overrides:
    for key in NEED_SAFE_MOVES:
        if overrides.get(key):
            message = f"{key} needs a planner's safe moves: leave it out, or give {name} a snake.planner."
            raise BadParameter("bad_setting", message)
    if phase == "ppo":
        return overrides | {"snake.teacher": planner_of(recipe)}
    return dict.fromkeys((*NEED_SAFE_MOVES, GATE), 0.0) | overrides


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
