from dataclasses import replace

import numpy as np
import pytest
import torch
from torch import nn

from rollouts.game.boards import Boards
from rollouts.game.terms import Rewards, Rules
from training import load_policy
from training.evaluation.scoring import play_games
from training.policies.network_policy import NetworkPolicy
from training.policies.networks.base import Network
from training.policies.networks.compact import COMPACT
from training.policies.networks.vit import VIT
from training.policies.players import compiled_player


def perceptron(*layers):
    torch.manual_seed(0)
    return Network(replace(COMPACT, build_extractor=lambda: nn.Sequential(*layers), features=5))


def untrained():
    network = perceptron(nn.Linear(374, 401, bias=False), nn.ReLU(), nn.Linear(401, 5), nn.ReLU())
    return NetworkPolicy(network, 10, Rewards())


@pytest.fixture
def threads():
    before = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(before)


@pytest.mark.parametrize("size", [7, 10])
@pytest.mark.parametrize("make", [untrained, lambda: load_policy("pretrained:10")])
def test_every_move_is_the_argmax_of_the_network_in_torch(make, size):
    policy = make()
    assert compiled_player(policy.network)
    # So many games that each is played in several segments, and some end in the middle of one.
    outcomes = play_games(policy, policy.whole_game_rules(size), range(40), record=4)
    for game in outcomes.recorded:
        logits = policy.logits(Boards.during(game, range(game.steps)))
        np.testing.assert_allclose(game.probabilities, logits.softmax(dim=1), atol=1e-4)
        np.testing.assert_allclose(
            logits[range(game.steps), game.actions.tolist()], logits.amax(1), atol=1e-4
        )
        replayed = Boards.new(game.rules, [game.seed])
        assert sum(replayed.step([action])[0] for action in game.actions) == pytest.approx(game.reward_total)
        assert replayed.finished[0]
        assert len(game.foods) == game.length - 1 - (game.end_reason == "win")


def test_a_game_does_not_depend_on_the_threads_or_on_the_other_games(threads):
    policy = load_policy("pretrained:10")
    threads(1)
    alone = play_games(policy, policy.whole_game_rules(10), [20], record=1).recorded[0]
    threads(2)
    among_others = play_games(policy, policy.whole_game_rules(10), range(21), record=21).recorded[20]
    np.testing.assert_array_equal(alone.probabilities, among_others.probabilities)
    np.testing.assert_array_equal(alone.foods, among_others.foods)


def test_each_match_is_played_by_the_weights_of_its_time():
    policy = untrained()
    for action in range(3):
        policy.network.policy_head.bias.data = 100 * torch.eye(3)[action]
        assert set(play_games(policy, Rules(10, 8), [0], record=1).recorded[0].actions) == {action}


def test_any_other_network_is_left_to_torch():
    assert compiled_player(Network(VIT)) is None
    assert compiled_player(perceptron(nn.Linear(374, 5), nn.Tanh())) is None
    assert compiled_player(perceptron(nn.Linear(374, 5))) is None
    assert compiled_player(perceptron(nn.Linear(9, 5), nn.ReLU())) is None


def test_a_stretch_ends_at_the_step_cap():
    assert untrained().player()(Boards.new(Rules(10, 70), [0])).actions.shape == (1, 70)
