"""Phases trained one after another in this process, which is what `train` does."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from rollouts.game.terms import check_size
from stages.errors import BadParameter, StateConflict
from stages.storage import checkpoints, layout
from stages.storage.paths import PhaseFolder
from stages.storage.state import read_state
from stages.terms import PhaseName
from training.runs import controls, slot, switching
from training.runs.description import read_run
from training.runs.monitor import RunProgress
from training.runs.planning import StartOptions, plan_run
from training.runs.repair import repair_interrupted
from training.runs.slot import Launch
from training.settings.phase import PHASE_SETTINGS
from training.settings.schema import changes

log = logging.getLogger(__name__)

Trainer = Callable[[Launch], RunProgress | None]


@dataclass(frozen=True)
class Course:
    sizes: tuple[int, ...]
    phases: tuple[PhaseName, ...]
    options: StartOptions
    first_options: StartOptions | None = None  # the first stage's, where they differ

    @property
    def folders(self) -> list[PhaseFolder]:
        return [PhaseFolder(size, phase) for size in sorted(set(self.sizes)) for phase in self.phases]

    def options_for(self, folder: PhaseFolder) -> StartOptions:
        if folder.size == min(self.sizes):
            return self.first_options or self.options
        return self.options.for_later_stages()

    def remaining(self) -> list[PhaseFolder]:
        return [one for one in self.folders if read_state(one.size).status(one.phase) != "completed"]


def check_course(course: Course) -> None:
    """Refuse now what would be refused hours in. Nothing is written."""
    _check_stages(course)
    first_bc = PhaseFolder(min(course.sizes), "bc")
    if course.options.named_parent and first_bc not in course.remaining():
        log.warning("--inherit %s is for %s, which this does not train.", course.options.inherit, first_bc)
    for first in course.remaining()[:1]:
        if read_state(first.size).status(first.phase) == "not_started":
            plan_run(first, course.options_for(first))
        else:
            read_run(first)


def _check_stages(course: Course) -> None:
    for size in course.sizes:
        check_size(size)
    for size in sorted(course.sizes):
        if read_state(size).current_phase is None:
            _check_may_begin(size, course)


def _check_may_begin(size: int, course: Course) -> None:
    if "bc" not in course.phases:
        raise StateConflict(
            "bc_not_completed", f"Stage {size} has no BC for PPO to start from: train it first."
        )
    previous = max((other for other in (*layout.listed_sizes(), *course.sizes) if other < size), default=None)
    if previous is None or controls.is_completed(previous):
        return
    if previous not in course.sizes:
        raise StateConflict(
            "previous_stage_incomplete",
            f"Stage {previous} must be completed before Stage {size} starts:"
            f" give --stage {previous},{size}, or run `stage complete {previous}` after its PPO.",
        )
    if "ppo" not in course.phases:
        raise BadParameter("bad_phase", f"Stage {size} needs the PPO of Stage {previous}: leave --phase out.")


def start_over(course: Course) -> Course:
    """Clear the course's first stage, once it is sure that the course can then begin."""
    size = min(course.sizes)
    if "bc" not in course.phases:
        raise BadParameter("conflicting_flags", "--start-over begins with BC: leave --phase ppo out.")
    with slot.kept_idle():
        repair_interrupted()
        _check_stages(course)
        course = replace(course, first_options=switching.fitted(size, course.options))
        if read_state(size).current_phase:
            switching.clear_stage(size)
    return course


def run_course(course: Course, train: Trainer) -> Iterator[tuple[PhaseFolder, RunProgress]]:
    """Train each unfinished phase, completing those that another follows. A stop ends the whole course."""
    check_course(course)
    remaining = course.remaining()
    for folder in remaining:
        progress = train(_launch(folder, course.options_for(folder)))
        if progress is None:
            return
        stopped = progress.ending == "stop"
        if not stopped and folder != remaining[-1]:
            controls.complete(folder.size, folder.phase)
        yield folder, progress
        if stopped:
            return


def _launch(folder: PhaseFolder, options: StartOptions) -> Launch:
    with slot.kept_idle():
        layout.prepare_data_folder()
        repair_interrupted()
        if folder.size not in layout.listed_sizes():
            controls.add_stage(folder.size)
        state = read_state(folder.size)
        if state.status(folder.phase) == "paused":
            _warn_of_ignored(folder, options)
            return controls.resume(folder.size, folder.phase)
        if folder.phase == "ppo" and state.bc_status == "paused":
            controls.complete(folder.size, "bc")
        if folder.phase == "ppo" and (unranked := checkpoints.awaiting_eval(PhaseFolder(folder.size, "bc"))):
            log.warning(
                "BC's episode %d was never evaluated, so PPO cannot start from it.", int(unranked.stem)
            )
        return controls.start(folder.size, folder.phase, options)


def _warn_of_ignored(folder: PhaseFolder, options: StartOptions) -> None:
    run = read_run(folder)
    asked = {"recipe": options.recipe, "seed": options.seed, **options.flags}
    stored = {"recipe": run.recipe, "seed": run.seed, **PHASE_SETTINGS.flatten(run.settings)}
    if folder.phase == "bc" and (named := options.named_parent):
        asked["inherit"], stored["inherit"] = named.name, (run.parent or {}).get("name", "no named policy")
    if ignored := changes(stored, {name: value for name, value in asked.items() if value is not None}):
        advice = f"`stage reset {folder.size}` lets it start afresh"
        log.warning(
            "%s keeps its own settings, though the flags differ: %s. %s.", folder, "; ".join(ignored), advice
        )
