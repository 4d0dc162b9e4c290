import pytest

from stages.formats.checkpoints import EvalScore
from stages.formats.experiments import ExperimentFolder
from stages.formats.phase import MetricsLine
from stages.storage import lines
from tests.support.commands import succeed
from tests.support.folders import edit_json
from tests.support.scripted import wait_until

LINE = "experiment run lr --stage 4 --recipe fast --games 2 --seeds 0,1 --json"


@pytest.mark.parametrize(("phase", "episode"), [("bc", 3), ("ppo", 1)])
def test_it_gets_the_same_training_as_its_rivals(script, phase, episode):
    def stop(learner, monitor):
        if (learner.spec.phase, learner.counters.episode) == (phase, episode):
            succeed("experiment stop lr")
            wait_until(monitor.stop_requested)

    script.during_round = stop
    assert succeed(LINE).document["status"] == "paused"
    script.during_round = lambda learner, monitor: None
    assert succeed(LINE).document["status"] == "completed"
    folder = ExperimentFolder.find("lr")
    stopped, rival = (
        [
            (line.phase, line.episode, line.env_steps)
            for own in folder.phases_of(trial)
            for line in lines.tail(own.metrics, MetricsLine, 99)
        ]
        for trial in folder.read().trials
    )
    assert stopped == rival
    assert len(rival) == 6 + 3


def test_a_resume_scores_no_weights_that_its_rivals_leave_unscored(script):
    def stop(learner, monitor):
        if learner.counters.rounds == 1:
            succeed("experiment stop lr")
            wait_until(monitor.stop_requested)

    line = f"{LINE} --phase ppo --rounds 3"
    script.score_every, script.during_round = 2, stop
    assert succeed(line).document["status"] == "paused"
    script.during_round = lambda learner, monitor: None
    succeed(line)
    folder = ExperimentFolder.find("lr")
    for phase in folder.phases_of(*folder.read().trials):
        assert [score.episode for score in lines.read(phase.eval_history, EvalScore)] == [0, 2, 3]


def test_a_later_trial_is_refused_if_its_flag_gave_the_earlier_ones_another_value(script):
    succeed("experiment run lr --stage 4 --recipe fast --games 2 --phase ppo --set ppo.lr=1e-3")
    first = ExperimentFolder.find("lr").phases_on_disk()[0]
    edit_json(first.run, lambda run: run["settings"]["ppo"].update(lr=3e-4))
    (variant,) = succeed("experiment run lr --seeds 1 --json").document["variants"]
    assert [trial["status"] for trial in variant["trials"]] == ["completed", "failed"]
    assert "another ppo.lr" in variant["trials"][1]["error"]["message"]
