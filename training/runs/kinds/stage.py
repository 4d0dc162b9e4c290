"""A stage's phase as a run, and the controls that the API and the commands share."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Self

from pydantic import Field

from rollouts.game.terms import check_size
from stages.errors import SnakeLabError, StateConflict, WriteFailed
from stages.formats import checkpoints, curriculum
from stages.formats.curriculum import StageFolder, StagePhase, StageState, check_listed, read_state
from stages.storage import records
from stages.storage.locks import state_lock
from stages.storage.records import Fields, Maybe
from stages.terms import PHASES, PhaseName, check_choice, now_ms
from stages.transitions import ACTIONS, Action, StageFacts, refusal, stage_status
from training.runs.lifecycle import control, slot
from training.runs.lifecycle.monitor import Limits, RunMonitor, RunProgress
from training.runs.lifecycle.run import Launch
from training.runs.lifecycle.runtime import RunState, Runtime
from training.runs.phase.conflicts import check_honours
from training.runs.phase.default_recipe import RecipeChoice
from training.runs.phase.planning import Plan, StartOptions, has_bc, plan_run, recipe_for
from training.runs.phase.run import PhaseRun

NO_PHASE = "none"
STARTS: dict[PhaseName, Action] = {"bc": "start_bc", "ppo": "start_ppo"}


class StageRun(PhaseRun):
    """It is the stage's `state.json` that says whether it is running."""

    @classmethod
    def at(cls, place: str) -> Self:
        _, size, phase = place.split("/")
        return cls(StagePhase(int(size), check_choice("phase", phase, PHASES)))

    @classmethod
    def every(cls) -> Iterable[Self]:
        return map(cls, curriculum.begun_phases())

    def says_running(self, runtime: Runtime) -> bool:
        return self.folder.status() == "running"

    def mark_running(self) -> None:
        for other in self.every():  # so that no two stages ever say that they are running
            if other.folder != self.folder:
                control.repair(other)
        if self.folder.phase == "ppo":  # a stage that goes without BC could otherwise never be completed
            self.folder.note(status="running", bc_status="completed")
        else:
            self.folder.note(status="running")

    def work(self, monitor: RunMonitor) -> RunProgress:
        if monitor.runtime.completing:
            monitor.host = replace(monitor.host, limits=Limits(rounds=0))
        return super().work(monitor)

    def mark_completed(self) -> None:
        self.folder.note(status="completed")
        self.folder.note_event("stage_complete")

    def mark_ended(self, runtime: Runtime) -> None:
        if runtime.completing and runtime.ended_by not in (None, "stop") and not runtime.error:
            self.mark_completed()
            return
        self.folder.note(status="paused")
        self.folder.note_event("stage_pause", **({"error": runtime.message} if runtime.error else {}))

    def discard(self) -> None:
        bc = checkpoints.read_index(StagePhase(self.folder.size, "bc"))
        coverage = bc.latest[0].coverage if bc.latest and self.folder.phase == "ppo" else None
        whole = {"bc_status": "not_started"} if read_state(self.folder.size).bc_skipped else {}
        self.folder.note(status="not_started", episode=0, last_eval_coverage=coverage, **whole)
        with suppress(WriteFailed):  # the reset has counted, and the next start clears what remains
            super().discard()


class Probe(RunState):
    """Whether a stage is really training."""

    phase: PhaseName | None = None
    alive: bool = Field(default=False, description="A process is training it, or a worker is about to.")
    effective_training: bool = Field(default=False, description="A phase is `running`, and its run is alive.")
    stale_running: bool = Field(default=False, description="A phase is `running`, but its run has died.")
    last_error: str | None = Field(default=None, description="Why the last run ended badly.")


def probe(size: int) -> Probe:
    if (phase := read_state(size).current_phase) is None:
        return Probe()
    found = control.probe(StageRun(StagePhase(size, phase)))
    return Probe.combining(
        found,
        phase=phase,
        alive=found.is_live,
        effective_training=found.is_live,
        stale_running=found.status == "crashed",
        last_error=found.message,
    )


def repair_interrupted() -> list[StageRun]:
    return [run for run in StageRun.every() if control.repair(run, queued_too=True)]


def is_completed(size: int) -> bool:
    state = read_state(size)
    return stage_status(state.bc_status, state.ppo_status) == "completed"


def eval_is_pending(folder: StagePhase) -> bool:
    return folder.status() == "paused" and checkpoints.awaiting_eval(folder) is not None


def stage_facts(size: int) -> StageFacts:
    check_listed(size)
    state, previous, status = read_state(size), curriculum.previous_size(size), probe(size).status
    has_bc_best, has_ppo_best = (bool(checkpoints.read_index(one).best) for one in curriculum.phases_of(size))
    return StageFacts(
        size,
        state.bc_status,
        state.ppo_status,
        has_bc_best,
        has_ppo_best,
        algorithm=StagePhase(size, "ppo").algorithm(),
        eval_pending=eval_is_pending(StagePhase(size, state.current_phase or "bc")),
        unfinished_previous=None if previous is None or is_completed(previous) else previous,
        slot_busy=slot.is_busy(),
        stopping=status == "stopping",
        crashed=status == "crashed",
    )


def actions(size: int) -> dict[Action, SnakeLabError | None]:
    """For each action, why it would be refused now, or None."""
    facts = stage_facts(size)
    return {action: refusal(action, facts) for action in ACTIONS}


class ActionState(Fields):
    allowed: bool
    reason: Maybe[str] = Field(default=None, description="The error's key, when not allowed.")
    message: Maybe[str] = None


class Actions(Fields):
    start_bc: ActionState
    start_ppo: ActionState
    stop: ActionState
    resume: ActionState
    complete: ActionState
    reopen: ActionState
    reset: ActionState

    @classmethod
    def of(cls, size: int) -> Self:
        states = {name: {"allowed": not it, **(vars(it) if it else {})} for name, it in actions(size).items()}
        return cls.model_validate(states)


def _permit(action: Action, size: int, phase: str | None = None) -> StageRun:
    """Raise the refusal, if there is one. Else return the current phase, or BC before any."""
    named = None if phase is None else check_choice("phase", phase, PHASES)
    facts = stage_facts(size)
    if error := refusal(action, facts, named):
        raise error
    if action != "stop":
        StageFolder(size).check_none_newer()
    return StageRun(StagePhase(size, facts.phase or "bc"))


def add_stage(size: int) -> None:
    check_size(size)
    with state_lock():
        sizes = curriculum.listed_sizes()
        if size in sizes:
            raise StateConflict("stage_exists", f"Stage {size} already exists.")
        curriculum.ensure_stage(size)
        curriculum.write_sizes([*sizes, size])


def remove_stage(size: int) -> None:
    """Take a stage that has not begun off the list, so that it no longer holds up the larger ones."""
    with state_lock():
        check_listed(size)
        if read_state(size).current_phase:
            raise StateConflict("already_started", f"Stage {size} has already started: reset it first.")
        StageFolder(size).check_none_newer()
        curriculum.write_sizes([other for other in curriculum.listed_sizes() if other != size])
        StageFolder(size).remove_own()


def _previous_ppo(size: int) -> StagePhase | None:
    previous = curriculum.previous_size(size)
    return StagePhase(previous, "ppo") if previous else None


def _phase_before(folder: StagePhase) -> StagePhase | None:
    """The second phase follows its own stage's BC. A stage's first follows the last of the stage before."""
    bc = StagePhase(folder.size, "bc")
    return bc if folder.phase == "ppo" and bc.has_begun() else _previous_ppo(folder.size)


def plan(folder: StagePhase, options: StartOptions) -> Plan:
    return plan_run(folder, options, _phase_before(folder))


def choose_recipe(folder: StagePhase, options: StartOptions) -> RecipeChoice:
    """Call it before the state lock is taken for a start, which then need not wait for a device's check."""
    return recipe_for(folder, options, _phase_before(folder))


def first_phase(size: int, options: StartOptions) -> StagePhase:
    """Where the stage would begin, were it started afresh."""
    bc = StagePhase(size, "bc")
    recipe = options.recipe or choose_recipe(bc, options).recipe
    return bc if has_bc(recipe, options) else StagePhase(size, "ppo")


def plan_afresh(size: int, options: StartOptions) -> Plan:
    return plan_run(first_phase(size, options), options, _previous_ppo(size))


def phase_to_start(size: int, phase: str, options: StartOptions) -> tuple[StagePhase, Action]:
    """A stage that will have no BC begins with its second phase, whichever of the two is named."""
    named = curriculum.stage_phase(size, phase)
    if read_state(size).current_phase is None and (options.recipe or not actions(size)["start_bc"]):
        first = first_phase(size, options)
        if first.phase == "ppo":
            return first, "start_bc"
    return named, STARTS[named.phase]


def start(size: int, phase: str, options: StartOptions | None = None) -> Launch[RunProgress]:
    options = options or StartOptions()
    folder, action = phase_to_start(size, phase, options)
    check_size(size)
    if options.recipe is None and actions(size)[action] is None:
        choose_recipe(folder, options)
    with state_lock():
        folder, action = phase_to_start(size, phase, options)
        _permit(action, size)
        planned = plan(folder, options)
        curriculum.prepare_data_folder()
        return StageRun(folder).begin(planned, choose_recipe(folder, options).reason)


def resume(size: int, phase: str | None = None, options: StartOptions | None = None) -> Launch[RunProgress]:
    """Any `options` must be those that the phase began with."""
    with state_lock():
        run = _permit("resume", size, phase)
        if options:
            check_honours(StagePhase(size, run.folder.phase), options)
        return run.resume()


def stop(size: int, phase: str | None = None, *, skip_eval: bool = False) -> None:
    with state_lock():
        control.stop(_permit("stop", size, phase), at_once=skip_eval)


def complete(size: int, phase: str | None = None) -> Launch[RunProgress] | None:
    """If the newest weights have no score, it is the launch returned that scores them and then completes."""
    with state_lock():
        run = _permit("complete", size, phase)
        if eval_is_pending(StagePhase(size, run.folder.phase)):
            return run.resume(completing=True)
        run.mark_completed()
        return None


def reopen(size: int) -> None:
    with state_lock():
        folder = _permit("reopen", size).folder
        folder.note(status="paused")
        folder.note_event("stage_reopen")


def check_run(size: int, run_id: str) -> StagePhase:
    """Refuse unless `run_id` is the current phase's, so that an action applies to the run that was shown."""
    check_listed(size)
    phase = read_state(size).current_phase
    if phase is None or StagePhase(size, phase).run_id() != run_id:
        raise StateConflict("run_replaced", f"Stage {size} is no longer on that run, so nothing was changed.")
    return StagePhase(size, phase)


def reset(size: int, phase: str | None = None, run_id: str | None = None) -> None:
    """Clear the current phase, or the whole stage if neither has begun. The phase `none` means the latter."""
    with state_lock():
        if run_id is not None:
            check_run(size, run_id)
        run, stage = _permit("reset", size, None if phase == NO_PHASE else phase), StageFolder(size)
        if not run.folder.has_begun():
            records.write(stage.state, StageState.blank(now_ms()))
            stage.remove_own(kept={stage.state})
            curriculum.ensure_stage(size)
        elif phase == NO_PHASE:
            raise StateConflict("already_started", f"Stage {size} has started since, so nothing was reset.")
        else:
            run.discard()
        run.folder.note_event("stage_reset")
