import pytest

from stages.transitions import ACTIONS, StageFacts, refusal, stage_status

NOT, RUN, PAUSE, DONE = "not_started", "running", "paused", "completed"
ALLOWED = {
    (NOT, NOT): {"start_bc", "reset"},
    (RUN, NOT): {"stop"},
    (PAUSE, NOT): {"resume", "complete", "reset"},
    (DONE, NOT): {"start_ppo", "reopen", "reset"},
    (DONE, RUN): {"stop"},
    (DONE, PAUSE): {"resume", "complete", "reset"},
    (DONE, DONE): {"reopen"},
}


def facts(bc, ppo, **others):
    return StageFacts(20, bc, ppo, **{"has_bc_best": True, "has_ppo_best": True, **others})


def verdict(action, given, phase=None):
    error = refusal(action, given, phase)
    return error and (error.code, error.reason)


@pytest.mark.parametrize("state", ALLOWED)
def test_each_state_allows_its_actions_and_refuses_the_rest_as_conflicts(state):
    codes = {action: error.code for action in ACTIONS if (error := refusal(action, facts(*state)))}
    assert codes == dict.fromkeys(set(ACTIONS) - ALLOWED[state], 4001)


@pytest.mark.parametrize("state", ALLOWED)
def test_a_busy_slot_refuses_only_what_would_train(state):
    busy = {
        action for action in ACTIONS if verdict(action, facts(*state, slot_busy=True)) == (4003, "slot_busy")
    }
    assert busy == ALLOWED[state] & {"start_bc", "start_ppo", "resume"}


@pytest.mark.parametrize(
    ("action", "given", "reason"),
    [
        ("start_bc", facts(NOT, NOT, unfinished_previous=10), "previous_stage_incomplete"),
        ("start_ppo", facts(PAUSE, NOT), "bc_not_completed"),
        ("start_ppo", facts(DONE, NOT, has_bc_best=False), "no_bc_best"),
        ("complete", facts(PAUSE, NOT, has_bc_best=False), "no_best_checkpoint"),
        ("complete", facts(DONE, PAUSE, has_ppo_best=False), "no_best_checkpoint"),
        ("complete", facts(RUN, NOT), "running"),
        ("complete", facts(RUN, NOT, stopping=True), "stopping"),
        ("resume", facts(RUN, NOT, stopping=True), "stopping"),
        ("reset", facts(DONE, DONE), "stage_completed"),
    ],
)
def test_a_refusal_names_the_precondition_that_is_unmet(action, given, reason):
    assert verdict(action, given) == (4001, reason)


def test_weights_that_await_their_eval_can_be_completed_once_the_slot_is_free():
    assert verdict("complete", facts(PAUSE, NOT, has_bc_best=False, eval_pending=True)) is None
    assert verdict("complete", facts(PAUSE, NOT, eval_pending=True, slot_busy=True)) == (4003, "slot_busy")


def test_a_resume_of_a_running_phase_is_told_that_it_is_training():
    assert refusal("resume", facts(RUN, NOT)).message == "Stage 20 is already training."


def test_a_stage_that_has_begun_is_not_blocked_by_a_smaller_one_added_later():
    assert verdict("resume", facts(PAUSE, NOT, unfinished_previous=12)) is None
    assert verdict("start_ppo", facts(DONE, NOT, unfinished_previous=12)) is None


def test_a_named_phase_must_be_the_current_one():
    assert verdict("stop", facts(DONE, RUN), "bc") == (4001, "not_current_phase")
    assert verdict("stop", facts(DONE, RUN), "ppo") is None


def test_a_stage_counts_as_running_between_its_first_start_and_its_last_completion():
    assert [stage_status(*state) for state in ALLOWED] == [NOT, RUN, RUN, RUN, RUN, RUN, DONE]
