"""Starting a stage over under another recipe, with what it had learned kept as pins."""

import logging
import time
from dataclasses import replace

from stages.errors import BadParameter
from stages.models import Checkpoint, Phase
from stages.models.base import phase_folder
from stages.storage import checkpoints, pins
from stages.storage.locks import state_lock
from stages.storage.paths import PhaseFolder, stage_dir
from stages.storage.state import read_state
from stages.terms import PHASES, now_ms
from stages.transitions import StageFacts, refusal
from training import pretrained
from training.runs import controls
from training.runs.description import read_run
from training.runs.named_policies import find_policy, find_policy_or_file, pin_policy
from training.runs.planning import StartOptions, plan_run
from training.runs.probe import probe

log = logging.getLogger(__name__)

POLL_SECONDS, PATIENCE_SECONDS = 0.1, 60


def switch(size: int, recipe: str, run_id: str, dispatch: controls.Dispatch) -> None:
    """Stop the run `run_id`, clear its stage, and start BC under `recipe`."""
    with state_lock():
        folder = controls.check_run(size, run_id)
        run = read_run(folder)
        target = run.flags.get(f"{folder.phase}.target_coverage")
        targets = {} if target is None else {"bc.target_coverage": target}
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
    """Inherit as usual if the network allows it. Any other refusal of the start is raised now."""
    earlier = controls.stage_facts(size).unfinished_previous
    if refused := refusal("start_bc", StageFacts(size, unfinished_previous=earlier)):
        raise refused
    if options.named_parent and options.named_parent.weights().is_relative_to(stage_dir(size)):
        message = f"Starting over would delete {options.inherit}: pin it, and inherit the pin."
        raise BadParameter("bad_inherit", message)
    try:
        plan_run(PhaseFolder(size, "bc"), options)
    except BadParameter as error:
        if error.reason != "network_mismatch" or options.inherit is not None:
            raise
        return _with_a_stand_in(size, options)
    return options


def _with_a_stand_in(size: int, options: StartOptions) -> StartOptions:
    """A large board's budget counts on inheriting, so the recipe's own smaller policy takes that place."""
    smaller = [one.name for one in pretrained.catalogue() if one.recipe == options.recipe and one.size < size]
    try:
        found = fitted(size, replace(options, inherit=smaller[-1] if smaller else "none"))
    except BadParameter:  # the settings ask for another shape than the recipe's
        found = fitted(size, replace(options, inherit="none"))
    log.warning("The previous stage has another network, so Stage %d inherits %s.", size, found.inherit)
    return found


def clear_stage(size: int) -> None:
    """Reset both phases, unless BC could then not start. What each has learned is pinned first."""
    with state_lock():
        facts = controls.stage_facts(size)
        cleared = replace(facts, bc_status="not_started", ppo_status="not_started")
        if error := refusal("reset", facts) or refusal("start_bc", cleared):
            raise error
        for phase in PHASES:
            _pin_what_was_learned(Phase.objects.load(size, phase))
        while read_state(size).current_phase:
            controls.reset(size)


def _pin_what_was_learned(phase: Phase) -> None:
    """The best, and any newer weights that still await their eval. Episode 0 has learned nothing."""
    folder = phase_folder(phase.stage_id, phase.phase)
    bests = Checkpoint.objects.of(folder.size, folder.phase, "best")
    kept = {best.episode: find_policy(f"{folder.size}/{folder.phase}/best") for best in bests}
    if unranked := checkpoints.awaiting_eval(folder):
        policy = find_policy_or_file(str(unranked))
        facts = {"recipe": phase.recipe, "seed": phase.seed, "episode": int(unranked.stem)}
        kept[int(unranked.stem)] = replace(policy, facts=policy.facts | facts)
    for episode, policy in kept.items():
        name = f"{phase} episode {episode} of run {phase.run_id[:8] if phase.run_id else now_ms()}"
        if episode and not pins.is_pinned(name):
            log.info("The pin %r keeps those weights.", pin_policy(policy, name).name)
