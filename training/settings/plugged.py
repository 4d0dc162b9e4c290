"""Which plug-ins a run's settings choose, and which settings nothing in that run would honour."""

from collections.abc import Container, Mapping
from typing import Any

from stages.terms import PhaseName
from training.registry import (
    ALGORITHMS,
    LOSS_WEIGHTS,
    NETWORKS,
    NO_TEACHER,
    OWN_VIEW,
    VIEWS,
    Part,
    plug_ins,
)
from training.settings.phase import GUIDANCE, PHASE_SETTINGS, Settings, settings_of
from training.settings.schema import Overrides, bad_setting

PPO = "ppo"
# The second phase's budget and games, whatever trains in it.
OF_ANY_ALGORITHM = (
    *("ppo.budget_rounds", "ppo.episodes_per_train", "ppo.rollout_steps"),
    *("ppo.rollout_max_steps", "ppo.eval_max_steps", "ppo.target_coverage"),
)
# What another algorithm's run stores, so that it claims no help that it did not have.
WITHOUT_PPO: Overrides = {
    **dict.fromkeys(("ppo.guided", *GUIDANCE), False),
    **dict.fromkeys(("ppo.safety_weight", "ppo.imitation_weight", "ppo.lookahead_share"), 0.0),
    **dict.fromkeys(("ppo.hard_position_share", "ppo.opening_share", "ppo.skip_forced_share"), 0.0),
    **dict.fromkeys(("ppo.lookahead_fit_share", "ppo.handover_share"), 0.0),
}
ONLY_OURS = ("snake.precision", "snake.micro_batch")


def algorithm_label(settings: Settings, phase: PhaseName) -> str:
    name = settings.snake.algorithm
    return "BC" if phase == "bc" else ALGORITHMS[name].label if name in ALGORITHMS else name


def plug_ins_of(settings: Settings, phase: PhaseName) -> list[Part]:
    """Those that the phase uses, if they are loaded."""
    values = PHASE_SETTINGS.flatten(settings)
    chosen = [part for part in plug_ins() if _is_chosen(part, values)]
    return [
        part
        for part in chosen
        if not (phase == "bc" and part.kind in ("algorithm", "reward"))
        and not (part.kind == "loss" and not weight_of(part, phase, values))
    ]


def weight_of(loss: Part, phase: str, values: Mapping[str, Any]) -> float:
    return float(values.get(f"{loss.name}.{LOSS_WEIGHTS[phase]}", 0.0))


def view_name(values: Mapping[str, Any]) -> str:
    view, network = values.get("snake.view", OWN_VIEW), NETWORKS.get(values.get("snake.network", ""))
    return str(network.view if view == OWN_VIEW and network else view)


def _is_chosen(part: Part, values: Mapping[str, Any]) -> bool:
    if part.kind == "loss":
        return any(weight_of(part, phase, values) for phase in LOSS_WEIGHTS)
    chosen = view_name(values) if part.kind == "view" else values.get(f"snake.{part.kind}", "")
    return str(chosen).removeprefix("teacher:") == part.name


def _owner(key: str) -> Part | None:
    return next((part for part in plug_ins() if key in settings_of(part)), None)


def _weighs_in(key: str) -> str | None:
    """The phase in which `key` is the weight of a loss, if it is one."""
    owner, name = _owner(key), key.rpartition(".")[2]
    phases = (phase for phase, weight in LOSS_WEIGHTS.items() if name == weight)
    return next(phases, None) if owner and owner.kind == "loss" else None


def _needs_ppo(key: str, value: object) -> bool:
    if key.startswith("ppo."):
        return key not in OF_ANY_ALGORITHM and WITHOUT_PPO.get(key) != value
    return value != "auto" if key in ONLY_OURS else bool(value) and _weighs_in(key) == "ppo"


def _has_bc(values: Mapping[str, Any]) -> bool:
    return values.get("snake.teacher") != NO_TEACHER or bool(values.get("bc.demos"))


def _why_unheeded(key: str, values: Mapping[str, Any]) -> str | None:
    algorithm, owner = values.get("snake.algorithm", PPO), _owner(key)
    if algorithm != PPO and _needs_ppo(key, values[key]):
        own = settings_of(ALGORITHMS[algorithm]) if algorithm in ALGORITHMS else {}
        instead = f" It has {', '.join(own)}." if own else ""
        return f"{key} is for PPO, and {algorithm} would ignore it: leave it out.{instead}"
    if not _has_bc(values) and values[key] and _weighs_in(key) == "bc":
        return f"{key} is for BC, which a run with no teacher does not have."
    if owner and not _weighs_in(key) and not _is_chosen(owner, values):
        how = f"{owner.name}.weight" if owner.kind == "loss" else f"snake.{owner.kind}={owner.name}"
        return f"{key} is for the {owner.kind} {owner.label}, which this run does not use: set {how} too."
    return None


def with_plug_ins(overrides: Overrides, recipe: Settings, phase: PhaseName) -> Overrides:
    """Adds the defaults of the plug-ins that are chosen, and refuses whatever the run would ignore."""
    values = PHASE_SETTINGS.flatten(recipe) | overrides
    for key in overrides:
        reason = _why_unheeded(key, values)
        if reason:
            raise bad_setting(reason)
    added = {} if values["snake.algorithm"] == PPO else dict(WITHOUT_PPO)
    for part in plug_ins():
        if not _is_chosen(part, values):
            continue
        if part.uses_teacher and values["snake.teacher"] == NO_TEACHER:
            raise part.fault("needs a teacher: set snake.teacher")
        if part.skills and phase == "bc" and _has_bc(values):
            raise part.fault("chooses between skills, which BC cannot teach: use the recipe scratch")
        for key, declared in settings_of(part).items():
            added[key] = declared.parse(overrides.get(key, declared.default), key)
    return overrides | added


def for_variant(
    overrides: Overrides, chosen: Mapping[str, Any], varied: Mapping[str, Container[Any]]
) -> Overrides:
    """Less what an experiment fixes for the plug-ins of its other variants.

    `chosen` is all that this variant sets. `varied` has each varied key's values, as a list or as text.
    """

    def is_anothers(key: str) -> bool:
        owner = _owner(key)
        if key in varied or _weighs_in(key) or not _why_unheeded(key, {**chosen, **overrides}):
            return False
        if owner and owner.kind == "loss":
            return any(own in varied for own in settings_of(owner) if _weighs_in(own))
        kind, name = (owner.kind, owner.name) if owner else ("algorithm", PPO)
        return name in varied.get(f"snake.{kind}", ())

    return {key: value for key, value in overrides.items() if not is_anothers(key)}


def touches_bc(key: str, values: Mapping[str, Any]) -> bool:
    """`values` has all that the run sets. A loss's own settings matter to BC only if it has weight there."""
    owner = _owner(key)
    if owner and owner.kind == "loss":
        return _weighs_in(key) == "bc" if _weighs_in(key) else bool(weight_of(owner, "bc", values))
    if owner:
        return owner.kind not in ("algorithm", "reward")
    return not key.startswith("ppo.") and key not in ("snake.algorithm", "snake.reward")


def fixed_by_weights(settings: Settings, phase: PhaseName) -> Overrides:
    """Besides the network's name and the ViT's shape: what it sees, how it is sized, and what it chooses."""
    snake, fixed = settings.snake, Overrides()
    if snake.view not in (OWN_VIEW, getattr(NETWORKS.get(snake.network), "view", None)):
        fixed["snake.view"] = snake.view
    for part in plug_ins_of(settings, phase):
        if part.skills:
            fixed["snake.algorithm"] = part.name
        if part in (NETWORKS.get(part.name), VIEWS.get(part.name)):
            fixed |= {key: settings.plug_ins.get(key, own.default) for key, own in settings_of(part).items()}
    return fixed
