"""Starting a stage over under another recipe, with what it had learned kept as pins."""

import logging
import time
from dataclasses import replace

from stages.errors import BadParameter
from stages.formats import checkpoints
from stages.formats.curriculum import StageFolder, StagePhase, phases_of, previous_size, read_state
from stages.formats.pins import PinFolder
from stages.storage.locks import state_lock
from stages.terms import now_ms
from stages.transitions import StageFacts, refusal
from training import pretrained
from training.policies.names import find_policy, of_file
from training.runs.kinds import stage
from training.runs.lifecycle.monitor import RunProgress
from training.runs.lifecycle.run import Launch
from training.runs.phase.description import read_run
from training.runs.phase.planning import StartOptions

log = logging.getLogger(__name__)

POLL_SECONDS, PATIENCE_SECONDS = 0.1, 60


def options_for(size: int, recipe: str, run_id: str) -> StartOptions:
    """What a switch from the run `run_id` starts the stage with."""
    folder = stage.check_run(size, run_id)
    run = read_run(folder)
    target = run.flags.get(f"{folder.phase}.target_coverage")
    options = StartOptions(recipe, run.seed, to_budget=run.to_budget)
    targets = {} if target is None else {f"{stage.first_phase(size, options).phase}.target_coverage": target}
    return _fitting(size, replace(options, flags=targets))


def switch(size: int, recipe: str, run_id: str) -> Launch[RunProgress]:
    """Stop the run `run_id`, clear its stage, and start it under `recipe`."""
    with state_lock():
        options = options_for(size, recipe, run_id)
        if stage.actions(size)["stop"] is None:
            stage.stop(size, skip_eval=True)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while stage.probe(size).alive and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    with state_lock():
        stage.check_run(size, run_id)
        clear_stage(size)
        return stage.start(size, "bc", options)


def fitted(size: int, options: StartOptions) -> StartOptions:
    """What a start over begins with. A parent other than the usual one is announced."""
    found = _fitting(size, options)
    if found.inherit != options.inherit:
        log.warning("The previous stage has another network, so Stage %d inherits %s.", size, found.inherit)
    return found


def _fitting(size: int, options: StartOptions) -> StartOptions:
    """Inherit as usual if the network allows it. Any other refusal of the start is raised now."""
    earlier = previous if (previous := previous_size(size)) and not stage.is_completed(previous) else None
    if refused := refusal("start_bc", StageFacts(size, unfinished_previous=earlier)):
        raise refused
    if options.named_parent and options.named_parent.weights().is_relative_to(StageFolder(size).root):
        message = f"Starting over would delete {options.inherit}: pin it, and inherit the pin."
        raise BadParameter("bad_inherit", message)
    try:
        stage.plan_afresh(size, options)
    except BadParameter as error:
        if error.reason != "network_mismatch" or options.inherit is not None:
            raise
        return _with_a_stand_in(size, options)
    return options


def _with_a_stand_in(size: int, options: StartOptions) -> StartOptions:
    """A large board's budget counts on inheriting, so the recipe's own smaller policy takes that place."""
    own = (one for one in pretrained.catalogue() if one.recipe == options.recipe and not one.serves_any_board)
    smaller = [one.name for one in own if one.size < size]
    try:
        return _fitting(size, replace(options, inherit=smaller[-1] if smaller else "none"))
    except BadParameter:  # the settings ask for another shape than the recipe's
        return _fitting(size, replace(options, inherit="none"))


def clear_stage(size: int) -> None:
    """Reset both phases, unless the stage could then not start. What each has learned is pinned first."""
    with state_lock():
        facts = stage.stage_facts(size)
        cleared = replace(facts, bc_status="not_started", ppo_status="not_started")
        if error := refusal("reset", facts) or refusal("start_bc", cleared):
            raise error
        for folder in phases_of(size):
            _pin_what_was_learned(folder)
        while read_state(size).current_phase:
            stage.reset(size)


def _pin_what_was_learned(folder: StagePhase) -> None:
    """The best, and any newer weights that still await their eval. Episode 0 has learned nothing."""
    kept = {best.episode: find_policy(f"{folder.name}/best") for best in checkpoints.visible(folder).best}
    run = folder.facts()
    if unranked := checkpoints.awaiting_eval(folder):
        policy, episode = of_file(unranked), int(unranked.stem)
        facts = run.model_dump(include={"recipe", "seed"}) if run else {}
        kept[episode] = replace(policy, known=policy.known.replace(episode=episode, **facts))
    for episode, policy in kept.items():
        name = f"{folder} episode {episode} of run {run.run_id[:8] if run else now_ms()}"
        if episode and not PinFolder.named(name).exists():
            policy.pin(name)
            log.info("The pin %r keeps those weights.", name)
