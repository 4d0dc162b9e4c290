"""What a worker's run offers a newcomer: an estimate, an end of its own, a quick stop and a way out."""

import pytest

from stages.errors import SnakeLabError, StateConflict
from stages.formats.curriculum import StagePhase
from stages.formats.pins import PinFolder
from stages.models import Checkpoint, Phase, Pin
from tests.support.commands import run, succeed
from tests.support.scripted import (
    finish,
    identity,
    in_background,
    launch,
    run_launch,
    train,
    until_stopped,
    wait_until,
)
from training.algorithms.timing import Pace
from training.runs import switching
from training.runs.kinds import stage as controls
from training.runs.kinds.stage import probe
from training.runs.lifecycle import slot
from training.runs.lifecycle.runtime import Estimate
from training.runs.phase.description import read_run
from training.runs.phase.planning import StartOptions

pytestmark = pytest.mark.usefixtures("script")

STANDARD = StartOptions(recipe="standard", seed=7)


def endless_eval(learner, monitor):
    if learner.counters.episode:
        wait_until(lambda: monitor.report("evaluating", 0, 1))


def evaluated():
    return [row.episode for row in Checkpoint.objects.of(StagePhase(10, "bc"), "latest")]


def test_the_estimate_comes_before_the_first_eval_and_stays_once_paused(script):
    script.pace, script.during_eval = Pace(3000.0), until_stopped
    with in_background(launch(options=STANDARD)):
        assert wait_until(lambda: probe(10).estimate) == Estimate(
            round_seconds=3000, remaining_seconds=9000, rounds=0, budget_rounds=3, quicker_recipe="vision"
        )
    assert (probe(10).status, probe(10).estimate.quicker_recipe) == ("stopped", "vision")


def test_a_whole_round_corrects_the_estimate(script):
    script.pace = Pace(3000.0)
    train(1, options=STANDARD)
    found = probe(10)
    assert (found.estimate.round_seconds, found.estimate.rounds) == (found.round_seconds, 1)
    assert found.estimate.quicker_recipe is None


def test_a_run_to_its_budget_keeps_to_that_through_a_stop_and_then_goes_on_freely(script):
    script.during_round = lambda learner, monitor: monitor.request_stop()
    run_launch(launch(options=StartOptions("fast", to_budget=True)))
    assert probe(10).ended_by == "stop"
    script.during_round = lambda learner, monitor: None
    assert run_launch(launch()).rounds == 3
    assert probe(10).ended_by == "budget"
    script.during_round = lambda learner, monitor: learner.counters.rounds == 5 and monitor.request_stop()
    assert run_launch(launch()).rounds == 5


def test_a_resume_goes_on_beyond_a_target_that_was_reached(script):
    assert run_launch(launch(options=StartOptions("fast", flags={"bc.target_coverage": 0.05}))).rounds == 2
    assert probe(10).ended_by == "target"
    script.during_round = lambda learner, monitor: learner.counters.rounds == 5 and monitor.request_stop()
    assert run_launch(launch()).rounds == 5


def test_bc_pauses_at_once_for_weights_that_have_outgrown_it_and_a_resume_trains_them(script):
    script.outgrown = True
    assert run_launch(launch()).rounds == 0
    assert probe(10).ended_by == "outgrown"
    script.during_round = lambda learner, monitor: learner.counters.rounds == 2 and monitor.request_stop()
    assert run_launch(launch()).rounds == 2


def skip_an_eval(script):
    script.during_eval = endless_eval
    with in_background(launch()) as running:
        wait_until(StagePhase(10, "bc").checkpoint("latest", "000000002").exists)
        controls.stop(10)
        controls.stop(10, skip_eval=True)
        running.result()
    assert (probe(10).status, probe(10).last_error, evaluated()) == ("stopped", None, [0])
    script.during_eval = lambda learner, monitor: None


def test_a_stop_can_skip_its_eval_which_the_resume_then_plays(script):
    skip_an_eval(script)
    train(0)
    assert evaluated() == [2, 0]


@pytest.mark.parametrize(
    "complete",
    [
        lambda: run_launch(controls.complete(10)),
        lambda: succeed("stage complete 10"),
        lambda: succeed("train --stage 10 --phase ppo --rounds 0"),
    ],
)
def test_complete_scores_the_newest_weights_and_ppo_starts_from_them(script, complete):
    skip_an_eval(script)
    complete()
    assert (StagePhase(10, "bc").status(), evaluated()) == ("completed", [2, 0])
    train(0, phase="ppo")
    assert read_run(StagePhase(10, "ppo")).parent.id == "000000002"


@pytest.mark.parametrize("mishap", [lambda monitor: monitor.request_stop(), lambda monitor: 1 / 0])
def test_a_complete_whose_eval_is_stopped_or_fails_leaves_the_phase_paused(script, mishap):
    skip_an_eval(script)
    script.during_eval = lambda learner, monitor: mishap(monitor)
    assert run("stage complete 10").refusal
    assert StagePhase(10, "bc").status() == "paused"


def switch(size=10, phase="bc", recipe="vision", run_id=None):
    switching.switch(size, recipe, run_id or Phase.objects.of(StagePhase(size, phase)).run_id)


def test_a_switch_stops_the_run_keeps_its_best_and_newest_and_starts_bc_once(script):
    train(1, options=STANDARD)
    shown, script.during_eval = Phase.objects.of(StagePhase(10, "bc")).run_id, endless_eval
    with in_background(launch()):
        wait_until(lambda: probe(10).activity == "evaluating")
        switch(run_id=shown)
    new = read_run(StagePhase(10, "bc"))
    assert (new.recipe, new.seed, probe(10).status) == ("vision", 7, "queued")
    assert {identity(PinFolder.named(pin.name).weights) for pin in Pin.objects.rows()} == {
        (shown, 2),
        (shown, 4),
    }
    with pytest.raises(StateConflict, match="no longer on that run"):
        switch(run_id=shown)
    assert (read_run(StagePhase(10, "bc")), probe(10).status) == (new, "queued")


@pytest.mark.parametrize(
    ("recipe", "parent"), [("vision", "pretrained:vision-10"), ("fast", "10/ppo/000000001")]
)
def test_a_switch_inherits_only_a_network_that_fits(recipe, parent):
    finish(10)
    train(0, 20)
    switch(20, recipe=recipe)
    assert read_run(StagePhase(20, "bc")).parent.policy_name == parent
    assert list(Pin.objects.rows()) == []


def test_a_switch_that_could_not_start_clears_nothing():
    train(1, options=STANDARD)
    controls.add_stage(6)
    with pytest.raises(SnakeLabError, match="Stage 6 must be completed"):
        switch()
    assert (evaluated(), slot.is_busy()) == ([2, 0], False)


def test_a_switch_from_ppo_gives_its_target_to_the_new_bc():
    finish(phases=["bc"])
    train(0, phase="ppo", options=StartOptions(flags={"ppo.target_coverage": 0.7}))
    switch(phase="ppo")
    assert read_run(StagePhase(10, "bc")).settings.bc.target_coverage == 0.7


def test_the_warm_up_is_not_counted_into_every_round(script):
    script.pace = Pace(100.0, once_seconds=5000.0)
    train(1)
    assert probe(10).estimate.remaining_seconds == 200
