import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from stages.errors import BadParameter, MissingData, SnakeLabError, StateConflict, TrainingBusy
from stages.formats.curriculum import StagePhase, prepare_data_folder
from stages.models import Stage
from tests.support.folders import as_read, contents, names
from tests.support.scripted import FAST, finish, launch, run_launch, train
from training.runs.kinds import stage as controls
from training.runs.kinds.stage import probe
from training.runs.lifecycle.control import hand_over

pytestmark = pytest.mark.usefixtures("script")

ACT = {
    "start_bc": lambda: controls.start(10, "bc", FAST),
    "start_ppo": lambda: controls.start(10, "ppo"),
    **{
        name: lambda name=name: getattr(controls, name)(10)
        for name in ("stop", "resume", "complete", "reopen", "reset")
    },
}
NOT, RUN, PAUSE, DONE = "not_started", "running", "paused", "completed"
RESULTS = {
    (NOT, NOT): {"start_bc": (RUN, NOT), "reset": (NOT, NOT)},
    (RUN, NOT): {"stop": (PAUSE, NOT)},
    (PAUSE, NOT): {"resume": (RUN, NOT), "complete": (DONE, NOT), "reset": (NOT, NOT)},
    (DONE, NOT): {"start_ppo": (DONE, RUN), "reopen": (PAUSE, NOT), "reset": (NOT, NOT)},
    (DONE, RUN): {"stop": (DONE, PAUSE)},
    (DONE, PAUSE): {"resume": (DONE, RUN), "complete": (DONE, DONE), "reset": (DONE, NOT)},
    (DONE, DONE): {"reopen": (DONE, PAUSE)},
}


def statuses(size=10):
    stage = Stage.objects.load(size)
    return stage.bc_status, stage.ppo_status


def reach(state):
    prepare_data_folder()
    for phase, status in zip(("bc", "ppo"), state, strict=True):
        if status == RUN:
            launch(phase=phase)
        elif status != NOT:
            train(0, phase=phase)
        if status == DONE:
            controls.complete(10)


@pytest.mark.parametrize(("state", "action"), [(state, one) for state in RESULTS for one in RESULTS[state]])
def test_an_allowed_action_leads_to_its_state(state, action):
    reach(state)
    ACT[action]()
    assert statuses() == RESULTS[state][action]


@pytest.mark.parametrize("state", RESULTS)
def test_every_other_action_is_a_conflict_that_changes_nothing(data_dir, state):
    reach(state)
    before, announced = contents(data_dir), controls.actions(10)
    for action in ACT.keys() - RESULTS[state].keys():
        with pytest.raises(StateConflict) as refusal:
            ACT[action]()
        assert refusal.value.reason == announced[action].reason
    assert contents(data_dir) == before


def test_of_twenty_simultaneous_starts_exactly_one_wins():
    finish()
    train(0, size=20)
    controls.add_stage(6)
    together = Barrier(20)

    def attempt(number):
        together.wait()
        try:
            return controls.start(6, "bc", FAST) if number % 2 else controls.resume(20)
        except SnakeLabError as error:
            return error.code

    with ThreadPoolExecutor(20) as pool:
        results = list(pool.map(attempt, range(20)))
    assert (results.count(4001), results.count(4003)) == (9, 10)
    assert [statuses(6)[0], statuses(20)[0]].count(RUN) == 1


def test_a_claim_holds_the_slot_until_it_is_stopped():
    controls.add_stage(6)
    launched = controls.start(6, "bc", FAST)
    controls.add_stage(4)
    with pytest.raises(TrainingBusy):
        controls.start(4, "bc")
    controls.stop(6)
    controls.start(4, "bc")
    assert run_launch(launched) is None
    assert (probe(6).status, probe(4).status) == ("stopped", "queued")


def test_a_launch_that_cannot_be_handed_over_is_taken_back():
    def broker_is_down(launched):
        raise ConnectionError

    with pytest.raises(ConnectionError):
        hand_over(controls.start(10, "bc", FAST), broker_is_down)
    assert statuses() == (NOT, NOT)
    train(0)
    with pytest.raises(ConnectionError):
        hand_over(controls.resume(10), broker_is_down)
    assert (statuses(), controls.actions(10)["resume"]) == ((PAUSE, NOT), None)


def test_resetting_ppo_leaves_bc_as_it_was():
    finish(phases=["bc"])
    before, seen = contents(StagePhase(10, "bc").root), as_read()
    train(3, phase="ppo")
    controls.reset(10)
    assert (contents(StagePhase(10, "bc").root), as_read()) == (before, seen)
    assert names(StagePhase(10, "ppo").checkpoints / "latest") == []
    assert (Stage.objects.load(10).ppo_episode, probe(10).phase) == (0, "bc")


def test_ids_repeat_after_a_reset_but_the_run_id_does_not():
    run_ids = set()
    for _ in range(2):
        train(1)
        run_ids.add(json.loads(StagePhase(10, "bc").run.read_text())["run_id"])
        assert as_read()["metrics"] == [1, 2]
        controls.reset(10)
    assert len(run_ids) == 2
    assert Stage.objects.load(10).last_eval_coverage is None


def test_resetting_a_stage_that_has_not_begun_renews_our_files_and_keeps_others(data_dir):
    prepare_data_folder()
    (data_dir / "stages/10/stray.txt").touch()
    controls.reset(10)
    assert names(data_dir / "stages/10") == ["bc", "ppo", "stage.json", "state.json", "stray.txt"]


@pytest.mark.parametrize(
    ("size", "error"), [(3, BadParameter), (65, BadParameter), (True, BadParameter), (20, StateConflict)]
)
def test_a_stage_cannot_be_added_twice_or_outside_the_sizes(size, error):
    with pytest.raises(error, match=str(size)):
        controls.add_stage(size)
    assert [stage.size for stage in Stage.objects.all()] == [10, 20, 30]


def test_an_unknown_stage_or_phase_is_named():
    with pytest.raises(MissingData, match="Stage 11"):
        controls.stop(11)
    with pytest.raises(BadParameter, match="dqn"):
        controls.start(10, "dqn")
