"""What changes in a phase's settings when it learns from a policy or from demonstrations."""

from stages.errors import BadParameter
from stages.terms import PhaseName
from training.policies.named import TEACHER
from training.registry import TEACHERS
from training.settings.recipes import RECIPES
from training.settings.schema import Overrides

NEED_SAFE_MOVES = ("bc.safety_weight", "bc.hard_position_share", "bc.skip_forced_share")
GATE = "bc.train_min_rollout_coverage"
WITHOUT_THE_TEACHER = {"bc.student_samples": 0, "bc.safety_weight": 0.0, GATE: 0.0}


def policy_teacher(overrides: Overrides) -> str | None:
    name = overrides.get("snake.teacher")
    return None if name is None or name.removeprefix(TEACHER) in TEACHERS else name


def fit_to_teacher(recipe: str, phase: PhaseName, overrides: Overrides) -> Overrides:
    """The recipe's own values give way. One that the user asked for is refused."""
    if overrides.get("bc.demos") and phase == "bc":
        overrides = WITHOUT_THE_TEACHER | overrides
    if (name := policy_teacher(overrides)) is None:
        return {
            key: it.removeprefix(TEACHER) if key == "snake.teacher" else it for key, it in overrides.items()
        }
    if asked := next((key for key in NEED_SAFE_MOVES if overrides.get(key)), None):
        message = f"{asked} needs a built-in teacher's safe moves, and {name} has none: leave it out."
        raise BadParameter("bad_setting", message)
    if phase == "ppo":
        return overrides | {"snake.teacher": RECIPES[recipe].snake.teacher}
    return dict.fromkeys((*NEED_SAFE_MOVES, GATE), 0.0) | overrides


def caveat(name: str, phase: PhaseName, planner: str) -> str:
    if phase == "ppo":
        return f"{name} teaches only BC. Where PPO needs safe moves, it takes those of {TEACHER}{planner}."
    return f"{name} has no safe moves of a built-in teacher, so these are off: {', '.join(NEED_SAFE_MOVES)}."
