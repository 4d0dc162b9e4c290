import pytest

from stages.formats.experiments import ExperimentFolder
from stages.formats.phase import MetricsLine
from stages.storage import lines
from tests.support.commands import succeed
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
