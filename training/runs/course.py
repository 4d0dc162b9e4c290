"""The curriculum's phases trained one after another in this process, which is what `train` does."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from rollouts.game.terms import check_size
from stages.errors import BadParameter, StateConflict
from stages.formats import curriculum
from stages.formats.curriculum import StagePhase, read_state
from stages.terms import PhaseName
from training.runs import switching
from training.runs.kinds import stage
from training.runs.lifecycle import slot
from training.runs.lifecycle.monitor import RunProgress
from training.runs.lifecycle.run import Launch
from training.runs.phase.conflicts import check_honours
from training.runs.phase.default_recipe import RecipeChoice
from training.runs.phase.description import read_run
from training.runs.phase.planning import StartOptions, has_bc, try_plug_ins
from training.runs.phase.repeat import Original
from training.runs.phase.sequence import idle_bc_settings, no_bc, sequence

log = logging.getLogger(__name__)

Train = Callable[[Launch[RunProgress]], RunProgress | None]


@dataclass(frozen=True)
class Course:
    sizes: tuple[int, ...]
    phases: tuple[PhaseName, ...]
    options: StartOptions
    first_options: StartOptions | None = None  # the first stage's, where they differ

    @cached_property
    def folders(self) -> dict[StagePhase, StartOptions]:
        """In order, each with what it starts with. A stage that goes without BC has only its second phase."""
        sizes = sorted(set(self.sizes))
        steps = sequence(sizes, self.phases, self.options, self._has_bc, self.first_options)
        return {StagePhase(step.size, step.phase): step.options for step in steps}

    def _has_bc(self, size: int, options: StartOptions) -> bool:
        state = read_state(size)
        return not state.bc_skipped if state.current_phase else has_bc(self._recipe(size, options), options)

    def _recipe(self, size: int, options: StartOptions) -> str:
        """The stage's, though the weights that it will inherit may not be there yet."""
        phase, previous = read_state(size).current_phase, self._previous(size)
        facts = StagePhase(size, phase).facts() if phase else None
        if facts or options.recipe:
            return facts.recipe if facts else str(options.recipe)
        if previous in self.sizes and options.inherit != "none":
            is_first = previous == min(self.sizes)
            return self._recipe(previous, self.first_options or self.options if is_first else options)
        return stage.choose_recipe(StagePhase(size, "bc"), options).recipe

    def _previous(self, size: int) -> int:
        """0 for the smallest stage."""
        return max((other for other in (*curriculum.listed_sizes(), *self.sizes) if other < size), default=0)

    def started_over(self) -> "Course":
        """Clear the first stage, once it is sure that the course can then begin."""
        size = min(self.sizes)
        self._check_stages()
        for later in curriculum.phases_of(*(other for other in self.sizes if other != size)):
            check_honours(later, self.options.for_later_stages())
        slot.check_idle()
        options = switching.fitted(size, self.options)
        first = stage.first_phase(size, options)
        if first.phase == "bc" and "bc" not in self.phases:
            raise BadParameter("conflicting_flags", "--start-over begins with BC: leave --phase ppo out.")
        if first.phase not in self.phases:
            raise no_bc(size)
        log.info("%s", stage.choose_recipe(StagePhase(size, "bc"), options).in_words())
        with slot.kept_idle():
            stage.repair_interrupted()
            if read_state(size).current_phase:
                switching.clear_stage(size)
        return replace(self, first_options=options)

    def follow(self, train: Train) -> Iterator[tuple[StagePhase, RunProgress]]:
        """Train each unfinished phase, completing those that another follows. A stop ends the course."""
        self._check_stages()
        for folder, options in self.folders.items():
            check_honours(folder, options)
        remaining = [folder for folder in self.folders if folder.status() != "completed"]
        if remaining:
            self._check_first(remaining)
        first_bc = StagePhase(min(self.sizes), "bc")
        if self.options.named_parent and "bc" not in self.phases and first_bc.has_begun():
            log.warning("--inherit %s is for %s, which this does not train.", self.options.inherit, first_bc)
        for folder in remaining:
            if folder.phase == "ppo" and not _complete_bc(folder.size, train):
                return
            progress = train(_launch(folder, self.folders[folder]))
            if progress is None:
                return
            if progress.ending != "stop" and folder != remaining[-1]:
                stage.complete(folder.size, folder.phase)
            yield folder, progress
            if progress.ending == "stop":
                return

    def _check_first(self, remaining: list[StagePhase]) -> None:
        """Plan the first phase, so that a refusal comes before anything is written, and name its recipe."""
        slot.check_idle()
        first, options = remaining[0], self.folders[remaining[0]]
        run = read_run(first) if first.has_begun() else stage.plan(first, options).run
        heirs = [folder for folder in remaining if folder.size == first.size or options.inherit != "none"]
        phases, sizes = {folder.phase for folder in heirs}, {folder.size for folder in heirs}
        try_plug_ins(run.settings, sorted(phases), sorted(sizes))
        idle = idle_bc_settings({folder.phase for folder in self.folders}, self.options.flags)
        if idle:
            log.warning("%s", idle)
        if first.has_begun():
            log.info("%s", RecipeChoice(run.recipe, f"{first} began with it").in_words(", and --start-over"))
        elif self.first_options is None:  # a start over has named it already
            advice = ", and --start-over" if read_state(first.size).current_phase else ", and --inherit none"
            log.info("%s", stage.choose_recipe(first, options).in_words(advice if run.parent else ""))

    def _check_stages(self) -> None:
        """Refuse now what would be refused hours in."""
        for size in sorted(map(check_size, self.sizes)):
            if read_state(size).current_phase:
                continue
            previous = self._previous(size)
            is_held_up = previous and not stage.is_completed(previous)
            if is_held_up and previous not in self.sizes:
                raise StateConflict(
                    "previous_stage_incomplete",
                    f"Stage {previous} must be completed before Stage {size} starts: give"
                    f" --stage {previous},{size}, or run `stage complete {previous}` after its last phase.",
                )
            if is_held_up and "ppo" not in self.phases:
                raise BadParameter(
                    "bad_phase", f"Stage {size} needs both phases of Stage {previous}: leave --phase out."
                )
            options = self.options if size == min(self.sizes) else self.options.for_later_stages()
            if "bc" not in self.phases and self._has_bc(size, options):
                raise StateConflict(
                    "bc_not_completed", f"Stage {size} has no BC to start from: train it first."
                )


def _make_ready(size: int) -> None:
    curriculum.prepare_data_folder()
    stage.repair_interrupted()
    if size not in curriculum.listed_sizes():
        stage.add_stage(size)


def _complete_bc(size: int, train: Train) -> bool:
    """Its newest weights are scored first, if they have not been. False if a stop came during that."""
    bc = StagePhase(size, "bc")
    with slot.kept_idle():
        _make_ready(size)
        scoring = stage.complete(size, "bc") if bc.status() == "paused" else None
    if scoring:
        train(scoring)
    return not scoring or bc.status() == "completed"


def _launch(folder: StagePhase, options: StartOptions) -> Launch[RunProgress]:
    if not folder.has_begun():
        stage.choose_recipe(folder, options)
    with slot.kept_idle():
        _make_ready(folder.size)
        if folder.status() == "paused":
            return stage.resume(folder.size, folder.phase, options)
        return stage.start(folder.size, folder.phase, options)


def launch_repeat(original: Original, parent: str | None) -> Launch[RunProgress]:
    """Repeat a phase in its own stage, whatever the stages before have done. A refusal writes nothing."""
    folder = StagePhase(original.run.stage_id, original.run.phase)
    plan = None if original.is_being_repeated_in(folder) else original.plan(folder, parent)
    with slot.kept_idle():
        _make_ready(folder.size)
        folder.check_none_newer()
        is_under_way = original.is_being_repeated_in(folder)
        if plan and not is_under_way:
            return stage.StageRun(folder).begin(plan)
        return stage.resume(folder.size, folder.phase)
