import numpy as np
import pytest
import torch

from rollouts.game.boards import Boards
from stages.errors import BadParameter, MissingData
from tests.support.games import teacher_games
from tests.training.algorithms.small import games_of, learner_of, saved, train
from training import load_policy
from training.policies.checkpoints import save_tensors, without_resume_state

STATES = [{"size": 4, "snake": [[1, 1], [0, 1]], "food": [3, 2], "dir": "R"}]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("recipe", "changes"),
    [
        ("fast", {"snake": {"teacher": "cycle"}}),  # separate and privileged
        ("fast", {"share_features_extractor": True}),
        ("standard", {}),  # separate
        ("scratch", {}),  # shared
    ],
)
def test_even_slimmed_weights_give_the_values_that_ppo_trained_with(recipe, changes, tmp_path):
    learner = learner_of(recipe, "ppo", **changes)
    train(learner, 2)
    save_tensors(tmp_path / "slim.pt", without_resume_state(learner.snapshot()))
    games, own = games_of(learner), learner.algorithm.policy
    boards = Boards.during(teacher_games(4, 12, 1)[0], range(12))
    boards = Boards(learner.policy.whole_game_rules(4), boards.games, boards.entered_at)
    own.set_training_mode(False)
    with torch.no_grad():
        expected = own.predict_values(own.obs_to_tensor(games._observe(boards))[0]).numpy()
    values = load_policy(tmp_path / "slim.pt").values([boards.state(index) for index in range(12)])
    assert expected.std() > 1e-6
    np.testing.assert_allclose(values, expected, rtol=1e-3, atol=1e-7)


@pytest.mark.parametrize(("phase", "rounds"), [("bc", 1), ("ppo", 0)])
def test_a_value_head_that_was_never_trained_gives_no_number(phase, rounds, tmp_path):
    learner = learner_of("fast", phase)
    train(learner, rounds)
    with pytest.raises(BadParameter, match="no trained critic"):
        load_policy(saved(learner, tmp_path / "weights.pt")).values(STATES)


def test_a_teacher_has_no_values():
    with pytest.raises(BadParameter, match="Only a network"):
        load_policy("teacher:tree").values(STATES)


def test_a_damaged_critic_is_named_and_the_policy_still_plays(tmp_path):
    damaged = {"critic": {"weights": {}, "teacher": "tree"}}
    save_tensors(tmp_path / "weights.pt", learner_of("fast", "ppo").snapshot() | damaged)
    policy = load_policy(tmp_path / "weights.pt")
    assert policy.probabilities(STATES).sum() == pytest.approx(1)
    with pytest.raises(MissingData, match="critic does not fit"):
        policy.values(STATES)
