"""Refuses what is asked of a stage's phase that has begun, and so can no longer change."""

from stages.errors import StateConflict
from stages.formats import checkpoints
from stages.formats.curriculum import StagePhase, previous_size, read_state
from stages.storage import records
from stages.terms import SHELVES
from training.runs.phase.description import RunDescription
from training.runs.phase.planning import StartOptions
from training.settings.phase import PHASE_SETTINGS
from training.settings.plugged import touches_bc
from training.settings.resolving import resolve
from training.settings.schema import Overrides, changes


def check_honours(folder: StagePhase, options: StartOptions) -> None:
    """An option may say what the phase began with, and nothing else."""
    run = records.read_if_sound(folder.run, RunDescription) if folder.has_begun() else None
    if run is None:
        return
    stored = {"recipe": run.recipe, "seed": run.seed, **run.values()}
    asked = {"recipe": options.recipe, "seed": options.seed, **_new_flags(run, options.flags)}
    differences = changes(stored, asked)
    if folder.phase == "bc" or read_state(folder.size).bc_skipped:
        differences += _other_parent(run, options)
    if options.to_budget and not run.to_budget:
        differences.append("to_budget was false, now true")
    if differences:
        raise StateConflict(
            "run_differs",
            f"{folder} has begun, and cannot change: {'; '.join(differences)}. Leave that out to go on."
            f" To start afresh, add it to `train --stage {folder.size} --start-over`, which pins the best"
            f" weights, or first run `stage reset {folder.size}`.",
        )


def _new_flags(run: RunDescription, flags: Overrides) -> Overrides:
    """Those for this phase that its start was not given, spelt as a start would store them."""
    began_with = run.environment | run.flags

    def is_its_own(key: str) -> bool:
        return touches_bc(key, began_with | flags) if run.phase == "bc" else not key.startswith("bc.")

    own = {key: value for key, value in flags.items() if is_its_own(key)}
    fitted = PHASE_SETTINGS.flatten(resolve(run.recipe, run.stage_id, run.phase, began_with | own))
    return {key: fitted.get(key, value) for key, value in own.items() if run.flags.get(key) != value}


def _other_parent(run: RunDescription, options: StartOptions) -> list[str]:
    if options.inherit is None:
        return []
    if run.parent is None and options.inherit in SHELVES and not _could_inherit(run.stage_id):
        return []
    stored = (run.parent.name or run.parent.type) if run.parent else "none"
    asked = options.named_parent.name if options.named_parent else options.inherit
    return changes({"inherit": stored}, {"inherit": asked})


def _could_inherit(size: int) -> bool:
    """With nothing before it, a stage takes `best` and `latest` to mean `none`."""
    previous = previous_size(size)
    return previous is not None and bool(checkpoints.visible(StagePhase(previous, "ppo")).best)
