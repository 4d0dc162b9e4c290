"""Where a score is costly, only some rounds get one, and no round's games wait for it."""

import pytest

from rollouts.stored import evals
from stages.formats import checkpoints
from stages.formats.checkpoints import EvalScore
from stages.formats.curriculum import StagePhase
from stages.storage import lines
from tests.support.folders import episodes
from tests.support.scripted import train, wait_until
from training.runs.lifecycle.monitor import RunMonitor

BC = StagePhase(10, "bc")


@pytest.fixture(autouse=True)
def every_third_round(script):
    script.score_every = 3


def scored():
    return [(score.episode, score.env_steps) for score in lines.read(BC.eval_history, EvalScore)]


def recorded():
    return sorted({game.episode for game in evals.read_index(BC).latest if game.read()})


def test_the_first_the_last_and_every_third_round_are_scored():
    train(5)
    assert scored() == [(0, 0), (6, 42), (10, 70)]
    assert recorded() == [8, 10]
    assert episodes(10, "bc") == list(range(1, 11))
    assert [int(path.stem) for path in checkpoints.on_disk(BC, "latest")] == [10, 6, 0]


def test_the_first_games_can_be_watched_while_the_first_score_is_still_to_come(script):
    seen = []
    script.during_eval = lambda learner, monitor: seen.append(wait_until(recorded))
    train(0)
    assert seen == [[0]]


def test_a_stop_between_rounds_scores_the_newest_weights(monkeypatch):
    monkeypatch.setattr(RunMonitor, "check_server", lambda monitor: monitor.request_stop())
    train(5)
    assert scored() == [(0, 0), (2, 14)]
    assert checkpoints.find(BC, "best").episode == 2


def test_a_crash_loses_neither_the_weights_nor_the_games_of_unscored_rounds(script):
    def fail_in_the_third_round(learner, monitor):
        if learner.counters.episode == 4:
            raise RuntimeError("the power went")

    script.during_round = fail_in_the_third_round
    with pytest.raises(Exception, match="the power went"):
        train(5)
    assert recorded() == [2, 4]
    script.during_round = lambda learner, monitor: None
    train(0)
    assert scored() == [(0, 0), (4, 28)]
    assert (recorded(), episodes(10, "bc")) == ([2, 4], [1, 2, 3, 4])
