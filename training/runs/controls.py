"""The controls, which the API and the commands share. Each checks and changes under one lock."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rollouts.game.terms import check_size
from stages.errors import SnakeLabError, StateConflict, WriteFailed
from stages.models.base import check_listed, phase_folder
from stages.models.phase import run_facts
from stages.storage import checkpoints, files, layout, ownership
from stages.storage.locks import state_lock
from stages.storage.paths import PhaseFolder, locate, relative, stage_dir
from stages.storage.state import StageState, read_state, update_phase, write_state
from stages.terms import PHASES, PhaseName, check_choice, now_ms
from stages.transitions import ACTIONS, Action, StageFacts, refusal, stage_status
from training.runs import events, slot, stop_flags
from training.runs.description import RunDescription, read_run, write_run
from training.runs.pausing import mark_paused, reserve_space
from training.runs.planning import StartOptions, plan_run
from training.runs.probe import probe
from training.runs.repair import repair_interrupted, repair_phase
from training.runs.runtime import Runtime, read_runtime, write_runtime
from training.runs.slot import Launch

Dispatch = Callable[[Launch], None]
NO_PHASE = "none"
STARTS: dict[PhaseName, Action] = {"bc": "start_bc", "ppo": "start_ppo"}


def stage_facts(size: int) -> StageFacts:
    state, previous = read_state(size), layout.previous_size(size)
    has_bc_best, has_ppo_best = (bool(checkpoints.read_index(PhaseFolder(size, p)).best) for p in PHASES)
    return StageFacts(
        size,
        state.bc_status,
        state.ppo_status,
        has_bc_best,
        has_ppo_best,
        unfinished_previous=None if previous is None or is_completed(previous) else previous,
        slot_busy=slot.is_busy(),
        stopping=probe(size).status == "stopping",
    )


def is_completed(size: int) -> bool:
    state = read_state(size)
    return stage_status(state.bc_status, state.ppo_status) == "completed"


def actions(size: int) -> dict[Action, SnakeLabError | None]:
    """For each action, why it would be refused now, or None."""
    check_listed(size)
    facts = stage_facts(size)
    return {action: refusal(action, facts) for action in ACTIONS}


def _permit(action: Action, size: int, phase: str | None = None) -> PhaseFolder:
    """Raise the refusal, if there is one. Else return the current phase, or BC before any."""
    named = None if phase is None else check_choice("phase", phase, PHASES)
    check_listed(size)
    facts = stage_facts(size)
    if error := refusal(action, facts, named):
        raise error
    if action != "stop":
        ownership.check_none_newer(size)
    return PhaseFolder(size, facts.phase or "bc")


def add_stage(size: int) -> None:
    check_size(size)
    with state_lock():
        sizes = layout.listed_sizes()
        if size in sizes:
            raise StateConflict("stage_exists", f"Stage {size} already exists.")
        layout.ensure_stage(size)
        layout.write_sizes([*sizes, size])


def remove_stage(size: int) -> None:
    """Take a stage that has not begun off the list, so that it no longer holds up the larger ones."""
    with state_lock():
        check_listed(size)
        if read_state(size).current_phase:
            raise StateConflict("already_started", f"Stage {size} has already started: reset it first.")
        ownership.check_none_newer(size)
        layout.write_sizes([other for other in layout.listed_sizes() if other != size])
        ownership.remove_own(stage_dir(size))


def start(
    size: int, phase: str, options: StartOptions | None = None, dispatch: Dispatch | None = None
) -> Launch:
    """Mark the phase as running, and claim the slot for whoever is handed the launch."""
    folder = phase_folder(size, phase)
    check_size(size)
    options = options or StartOptions()
    with state_lock():
        _permit(STARTS[folder.phase], size)
        run = plan_run(folder, options)
        named = options.named_parent if folder.phase == "bc" else None
        by_path = locate(run.parent["path"]) if run.parent else None
        launch = _begin(folder, run, named.weights() if named else by_path)
    return _hand_over(launch, dispatch, undo=_forget)


def start_planned(folder: PhaseFolder, run: RunDescription, parent_file: Path | None = None) -> Launch:
    """Start a phase exactly as `run` says, whatever the phases before it have done."""
    check_listed(folder.size)
    with slot.kept_idle():
        if read_state(folder.size).status(folder.phase) != "not_started":
            raise StateConflict("already_started", f"{folder} has already started.")
        if parent_file:
            run = replace(run, parent=(run.parent or {}) | {"path": relative(folder.parent_weights)})
        return _begin(folder, run, parent_file)


def _begin(folder: PhaseFolder, run: RunDescription, parent_file: Path | None) -> Launch:
    """`parent_file` is copied in, since it may be unpinned, trimmed or reset before the run reads it."""
    weights = checkpoints.read_whole(parent_file) if parent_file else None
    layout.prepare_data_folder()
    layout.clear_phase(folder)
    if weights:
        files.write_bytes(folder.parent_weights, weights)
    write_run(folder, run)
    return _queue(folder, Runtime(recipe=run.recipe), "stage_start")


def resume(size: int, phase: str | None = None, dispatch: Dispatch | None = None) -> Launch:
    with state_lock():
        folder = _permit("resume", size, phase)
        run, last = read_run(folder), read_runtime(folder)
        known = Runtime(
            recipe=run.recipe, device=run.device, round_seconds=last.round_seconds, estimate=last.estimate
        )
        launch = _queue(folder, known, "stage_resume")
    return _hand_over(launch, dispatch, undo=lambda folder: mark_paused(folder, last, last.last_error))


def _queue(folder: PhaseFolder, runtime: Runtime, event: str) -> Launch:
    repair_interrupted(queued_too=False)  # so that no two stages ever say they are running
    reserve_space()
    launch = slot.claim(folder)
    try:
        write_runtime(folder, replace(runtime, status="queued"))
        update_phase(folder, status="running")
    except WriteFailed:
        slot.withdraw(folder)
        raise
    events.record(event, stage_id=folder.size, phase=folder.phase)
    return launch


def _hand_over(launch: Launch, dispatch: Dispatch | None, undo: Callable[[PhaseFolder], None]) -> Launch:
    try:
        if dispatch:
            dispatch(launch)
    except Exception:
        with state_lock():
            if slot.queued() == launch:
                slot.withdraw(launch.folder)
                undo(launch.folder)
        raise
    return launch


def stop(size: int, phase: str | None = None, *, skip_eval: bool = False) -> None:
    """Ask the run to save and pause. A phase that nobody is training is paused here and now."""
    with state_lock():
        folder = _permit("stop", size, phase)
        launch = slot.live_launch(folder)
        if launch is None:
            repair_phase(folder)
        elif launch == slot.queued():
            mark_paused(folder, read_runtime(folder), None)
        else:
            if skip_eval:
                stop_flags.raise_flag(stop_flags.skip_token(launch.token))
            stop_flags.raise_flag(launch.token)


def complete(size: int, phase: str | None = None) -> None:
    with state_lock():
        folder = _permit("complete", size, phase)
        update_phase(folder, status="completed")
    events.record("stage_complete", stage_id=size, phase=folder.phase)


def reopen(size: int, phase: str | None = None) -> None:
    with state_lock():
        folder = _permit("reopen", size, phase)
        update_phase(folder, status="paused")
    events.record("stage_reopen", stage_id=size, phase=folder.phase)


def check_run(size: int, run_id: str) -> PhaseFolder:
    """Refuse unless `run_id` is the current phase's, so that an action applies to the run that was shown."""
    check_listed(size)
    phase = read_state(size).current_phase
    if phase is None or run_facts(PhaseFolder(size, phase)).get("run_id") != run_id:
        raise StateConflict("run_replaced", f"Stage {size} is no longer on that run, so nothing was changed.")
    return PhaseFolder(size, phase)


def reset(size: int, phase: str | None = None, run_id: str | None = None) -> None:
    """Clear the current phase, or the whole stage if neither has begun. The phase `none` means the latter."""
    with state_lock():
        if run_id is not None:
            check_run(size, run_id)
        folder = _permit("reset", size, None if phase == NO_PHASE else phase)
        if phase == NO_PHASE and read_state(size).current_phase:
            raise StateConflict("already_started", f"Stage {size} has started since, so nothing was reset.")
        if read_state(size).current_phase is None:
            _renew_stage(size)
        else:
            _forget(folder)
    events.record("stage_reset", stage_id=size, phase=folder.phase)


def _forget(folder: PhaseFolder) -> None:
    earlier = checkpoints.read_index(PhaseFolder(folder.size, "bc")).latest if folder.phase == "ppo" else []
    coverage = earlier[0]["coverage"] if earlier else None
    update_phase(folder, status="not_started", episode=0, last_eval_coverage=coverage)
    with suppress(WriteFailed):  # the reset has counted, and the next start clears what remains
        layout.clear_phase(folder)


def _renew_stage(size: int) -> None:
    now = now_ms()
    write_state(size, StageState(updated_at_ms=now, last_status_change_at_ms=now))
    ownership.remove_own_but(stage_dir(size), {stage_dir(size) / "state.json"})
    layout.ensure_stage(size)
