"""Turns a recipe, a board and the overrides into the numbers that a phase trains with.

`run.json` keeps the result, and nothing changes it afterwards. `auto` remains only where no one number would
be true: for what depends on the device, and for the step caps of a run on several boards.
"""

from collections.abc import Mapping
from typing import Any

from rollouts.game.terms import auto_step_cap
from stages.errors import BadParameter
from stages.terms import PHASES, PhaseName
from training.registry import NETWORKS, OWN_VIEW, PLAIN, TEACHERS
from training.scores import EVAL_ROLLOUTS
from training.settings.budgets import budget_for
from training.settings.phase import GUIDANCE, NO_TEACHER, PHASE_SETTINGS, Settings
from training.settings.plugged import with_plug_ins
from training.settings.recipes import RECIPES, SHIPPED_TEACHER, check_recipe, overridden
from training.settings.schema import Overrides, bad_setting

NEED_SAFE_MOVES = ("bc.safety_weight", "bc.hard_position_share", "bc.opening_share", "bc.skip_forced_share")
NEED_A_TEACHER = {
    **dict.fromkeys(("ppo.guided", "ppo.shaping", "ppo.privileged_critic"), False),
    **dict.fromkeys(("ppo.imitation_weight", "ppo.lookahead_share", "ppo.hard_position_share"), 0.0),
}
GATE = "bc.train_min_rollout_coverage"
# A few games make only a few optimizer steps, and over those AdamW is the quicker.
WITHOUT_THE_TEACHER = {"bc.student_samples": 0, "bc.safety_weight": 0.0, GATE: 0.0, "bc.optimizer": "adamw"}


def resolve(
    recipe: str,
    size: int,
    phase: PhaseName,
    asked: Mapping[str, Any],
    network: Mapping[str, Any] | None = None,
) -> Settings:
    """`network` has the settings that the weights of a parent fix."""
    overrides = _fitted_to_the_teacher(
        recipe, phase, _fitted_to_the_view(recipe, {**asked, **(network or {})})
    )
    overrides = with_plug_ins(_fitted_to_handovers(recipe, overrides), RECIPES[recipe], phase)
    settings = overridden(recipe, overrides)
    sizes = settings.snake.sizes(size)
    if settings.snake.network == "vit":
        settings.vit.check()
    if len(sizes) > 1 and settings.bc.demos:
        message = "A set of demonstrations has one board: leave snake.more_sizes out."
        raise BadParameter("conflicting_flags", message)
    values, automatic = PHASE_SETTINGS.flatten(settings), _automatic(recipe, sizes, phase, settings)
    numbers = {key: number for key, number in automatic.items() if values[key] == "auto"}
    is_open = "snake.network" not in asked and settings.snake.view == OWN_VIEW
    has_odd_board = any(side % 2 for side in sizes)
    if settings.snake.network == "compact" and has_odd_board and is_open:
        numbers["snake.network"] = "compact2"
    return PHASE_SETTINGS.apply(numbers, settings)


def _automatic(recipe: str, sizes: list[int], phase: PhaseName, settings: Settings) -> Overrides:
    """What `auto` stands for. The first of `sizes` is the stage's own."""
    numbers: Overrides = dict.fromkeys(GUIDANCE, settings.ppo.guided)
    for section in PHASES:
        budget = budget_for(recipe, sizes[0], section)
        numbers[f"{section}.budget_rounds"] = budget.rounds
        numbers[f"{section}.episodes_per_train"] = budget.passes_per_round
    numbers["snake.score_every"] = budget_for(recipe, sizes[0], phase).score_every
    numbers["snake.ranking_games"] = budget_for(recipe, max(sizes), phase).ranking_games
    if settings.of(phase).eval_max_steps != "auto":  # the recorded games may be cut, so they cannot stand in
        numbers["snake.ranking_games"] = numbers["snake.ranking_games"] or EVAL_ROLLOUTS
    if len(sizes) == 1:
        numbers |= {
            key: auto_step_cap(sizes[0]) for key in PHASE_SETTINGS.catalogue if key.endswith("_max_steps")
        }
    return numbers


def _fitted_to_the_view(recipe: str, overrides: Overrides) -> Overrides:
    """The recipe's network gives way to one that fits any view."""
    own = NETWORKS[RECIPES[check_recipe(recipe)].snake.network].view
    fits = overrides.get("snake.view", own) in (OWN_VIEW, own)
    return overrides if fits else {"snake.network": PLAIN} | overrides


def planner_of(recipe: str) -> str:
    snake = RECIPES[recipe].snake
    return snake.teacher if snake.teacher in TEACHERS else snake.planner


def _fitted_to_the_teacher(recipe: str, phase: PhaseName, overrides: Overrides) -> Overrides:
    """A policy or demonstrations cannot do all that a planner does.

    The recipe's own values give way. One that the user asked for is refused.
    """
    if overrides.get("bc.demos") and phase == "bc":
        overrides = WITHOUT_THE_TEACHER | {"snake.teacher": planner_of(recipe)} | overrides
    name = overrides.get("snake.teacher", RECIPES[recipe].snake.teacher).removeprefix("teacher:")
    if name == NO_TEACHER:
        for key in filter(overrides.get, NEED_A_TEACHER):
            raise bad_setting(f"{key} needs a teacher: leave it out, or set snake.teacher.")
        return _taught_by(NO_TEACHER, NEED_A_TEACHER | overrides)
    if name in TEACHERS:
        return _taught_by(name, overrides if TEACHERS[name].built_in else {GATE: 0.0} | overrides)
    # The shipped policies keep to the streets teacher's safe moves. Those would distort any other.
    is_shipped = name.partition(":")[0] == SHIPPED_TEACHER
    planner = overrides.get("snake.planner", "streets" if is_shipped else "none")
    if planner == "none":
        for key in filter(overrides.get, NEED_SAFE_MOVES):
            raise bad_setting(
                f"{key} needs a planner's safe moves: leave it out, or give {name} a snake.planner."
            )
        if phase == "ppo":
            return _taught_by(planner_of(recipe), overrides)
        return dict.fromkeys((*NEED_SAFE_MOVES, GATE), 0.0) | overrides | {"snake.planner": planner}
    if phase == "ppo" and not overrides.get("ppo.imitation_weight", RECIPES[recipe].ppo.imitation_weight):
        return _taught_by(planner, overrides)
    return {GATE: 0.0, "snake.planner": planner} | overrides


def _fitted_to_handovers(recipe: str, overrides: Overrides) -> Overrides:
    """Only the streets teacher knows a way back from other players' positions."""
    if overrides.get("snake.teacher", RECIPES[recipe].snake.teacher) == "streets":
        return overrides
    if overrides.get("ppo.handover_share"):
        raise bad_setting("ppo.handover_share needs snake.teacher=streets.")
    return {"bc.handover_share": 0.0, "ppo.handover_share": 0.0} | overrides


def _taught_by(planner: str, overrides: Overrides) -> Overrides:
    """Imitating a planner would keep PPO from becoming quicker than it."""
    return overrides | {"snake.teacher": planner, "snake.planner": "none", "ppo.imitation_weight": 0.0}
