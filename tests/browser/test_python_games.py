import pytest

from rollouts.game.terms import END_REASONS
from rollouts.recording import read_rollout
from rollouts.replay import Replay
from tests.browser.python_games import FOLDER


@pytest.mark.parametrize("ending", END_REASONS.values())
def test_the_consoles_sample_games_are_what_python_makes_of_their_traces_today(ending):
    document = read_rollout(FOLDER / f"{ending}.json")

    assert document["summary"]["end_reason"] == ending
    assert Replay(document).take(document["summary"]["steps"]) == document["steps"]
