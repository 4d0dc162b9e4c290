"""Starting a stage over under another recipe, with what it had learned kept as pins."""

import logging
import time
from dataclasses import replace

from stages.errors import BadParameter
from stages.models import Checkpoint, Phase
from stages.storage import pins
from stages.storage.locks import state_lock
from stages.storage.paths import PhaseFolder
from stages.storage.state import read_state
from stages.terms import PHASES
from stages.transitions import StageFacts, refusal
from training.runs import controls
from training.runs.description import read_run
from training.runs.named_policies import find_policy, pin_policy
from training.runs.planning import StartOptions, plan_run
from training.runs.probe import probe

log = logging.getLogger(__name__)

POLL_SECONDS, PATIENCE_SECONDS = 0.1, 60


def switch(size: int, recipe: str, run_id: str, dispatch: controls.Dispatch) -> None:
    """Stop the run `run_id`, clear its stage, and start BC under `recipe`."""
    with state_lock():
        run = read_run(controls.check_run(size, run_id))
        targets = {key: value for key, value in run.flags.items() if key.endswith(".target_coverage")}
        options = fitted(size, StartOptions(recipe, run.seed, flags=targets, to_budget=run.to_budget))
        if controls.actions(size)["stop"] is None:
            controls.stop(size, skip_eval=True)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while probe(size).alive and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    with state_lock():
        controls.check_run(size, run_id)
        clear_stage(size)
        controls.start(size, "bc", options, dispatch)


def fitted(size: int, options: StartOptions) -> StartOptions:
    """Inherit as usual if the network allows it, and otherwise nothing. Any other refusal is raised now."""
    earlier = controls.stage_facts(size).unfinished_previous
    if refused := refusal("start_bc", StageFacts(size, unfinished_previous=earlier)):
        raise refused
    try:
        plan_run(PhaseFolder(size, "bc"), options)
    except BadParameter as error:
        if error.reason != "network_mismatch" or options.inherit is not None:
            raise
        return fitted(size, replace(options, inherit="none"))
    return options


def clear_stage(size: int) -> None:
    """Reset both phases, unless BC could then not start. Each one's best is pinned first, if it trained."""
    with state_lock():
        facts = controls.stage_facts(size)
        cleared = replace(facts, bc_status="not_started", ppo_status="not_started")
        if error := refusal("reset", facts) or refusal("start_bc", cleared):
            raise error
        for phase in PHASES:
            _pin_best(Phase.objects.load(size, phase))
        while read_state(size).current_phase:
            controls.reset(size)


def _pin_best(phase: Phase) -> None:
    name = f"{phase} {phase.recipe or ''} {(phase.run_id or '')[:8]}"
    has_best = bool(Checkpoint.objects.of(phase.stage_id, phase.phase, "best"))
    if has_best and phase.episode_count and not pins.is_pinned(name):
        pin = pin_policy(find_policy(f"{phase.stage_id}/{phase.phase}/best"), name)
        log.info("The best of %s is kept as the pin %r.", phase, pin.name)
