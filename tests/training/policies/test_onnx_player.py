import os

import numpy as np
import pytest
import torch

from rollouts.game.boards import Boards
from rollouts.game.terms import RIGHT, Rewards, Rules
from training import load_policy
from training.evaluation.scoring import play_games
from training.policies.network_policy import STEPS_BEFORE_EXPORT, NetworkPolicy
from training.policies.networks.base import Network
from training.policies.networks.vit import vit_of
from training.policies.players import OnnxPlayer
from training.settings.phase import VitSettings


def circling(shape):
    torch.manual_seed(0)
    network = Network(vit_of(shape))
    network.policy_head.bias.data[RIGHT] = 3.0
    return NetworkPolicy(network, 10, Rewards())


@pytest.mark.slow
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    "make", [lambda: load_policy("pretrained:vision-10"), lambda: circling(VitSettings(4, 1, 8, 2, 2))]
)
def test_every_move_is_the_argmax_of_the_network_in_torch(make, threads, monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
    policy = make()
    games = play_games(policy, Rules(8, 470), range(12), record=12).recorded
    assert max(game.steps for game in games) > 2 * STEPS_BEFORE_EXPORT
    for game in games:
        logits = policy.logits(Boards.during(game, range(game.steps)))
        np.testing.assert_allclose(game.probabilities, logits.softmax(dim=1), atol=1e-4)
        np.testing.assert_allclose(
            logits[range(game.steps), game.actions.tolist()], logits.amax(1), atol=1e-4
        )
        replayed = Boards.new(game.rules, [game.seed])
        assert sum(replayed.step([action])[0] for action in game.actions) == pytest.approx(game.reward_total)
        assert replayed.finished[0]


def test_each_match_is_played_by_the_weights_of_its_time():
    policy = circling(VitSettings(4, 1, 8, 1, 2, egocentric=True))
    for action in (0, 2):
        policy.network.policy_head.bias.data = 100 * torch.eye(3)[action]
        games = play_games(policy, Rules(20, 50), range(4), record=4).recorded
        assert max(game.steps for game in games) == 50
        assert {move for game in games for move in game.actions} == {action}


def test_the_runtime_is_told_to_report_nothing_to_its_makers(monkeypatch):
    import onnxruntime  # noqa: F401 (loaded while the tests' own variable is set)

    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    OnnxPlayer(circling(VitSettings(4, 0, 8, 1, 2)).network, 4, 1, games=1)
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
