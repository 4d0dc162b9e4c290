from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn.functional import max_pool2d

from rollouts.game.boards import Boards
from rollouts.game.terms import Rewards
from rollouts.game.views.grid import FOOD
from stages.errors import BadParameter
from tests.support.games import teacher_games
from training import load_policy
from training.evaluation.insight import look_into
from training.monitoring import Unwatched
from training.policies.network_policy import NetworkPolicy
from training.policies.networks.base import Network
from training.policies.networks.vit import EncoderLayer, vit_of
from training.registry import teacher_for
from training.settings.phase import VitSettings

POOLED = VitSettings(channels=4, blocks=0, width=16, layers=2, heads=2)
EGOCENTRIC = replace(POOLED, egocentric=True)
CLASS_TOKEN = replace(EGOCENTRIC, class_token=True)
KINDS = pytest.mark.parametrize("shape", [POOLED, EGOCENTRIC, CLASS_TOKEN], ids=["pooled", "head", "class"])


def policy_of(shape, size):
    return NetworkPolicy(Network(vit_of(shape)), size, Rewards())


def positions(size):
    boards = Boards.during(teacher_games(size, 60, 1)[0], range(60))
    states = [boards.state(index) for index in range(len(boards))]
    assert {state["dir"] for state in states} == set("URDL")
    return boards, states


@KINDS
@pytest.mark.parametrize("size", [6, 7])
def test_attention_to_the_foods_token_lies_on_the_food_whichever_way_the_snake_faces(shape, size):
    policy, seen = policy_of(shape, size), []
    extractor = policy.network.extractor
    extractor.backbone.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))

    def all_on_the_food(own, tokens):
        weights = max_pool2d(seen[-1][:, FOOD, None], 2, ceil_mode=True).flatten(1)
        return weights[:, None].expand(-1, shape.heads, -1) if shape.class_token else weights

    extractor.encoder[shape.layers - 1].weights = all_on_the_food
    states = positions(size)[1]
    for state, attention in zip(states, policy.attention(states), strict=True):
        (x, y), lit = state["food"], np.argwhere(attention)
        assert attention[y, x] == pytest.approx(1 / len(lit))
        assert np.ptp(lit, axis=0).max() <= 1


@KINDS
def test_the_attention_comes_from_the_pass_that_gives_the_probabilities(shape):
    policy, (boards, _) = policy_of(shape, 7), positions(7)
    whole = policy.attend(boards)[1]
    policy.games_at_once = lambda size: 25
    probabilities, attention = policy.attend(boards)
    np.testing.assert_allclose(probabilities, policy.decide(boards)[1], atol=1e-5)
    np.testing.assert_allclose(attention, whole, atol=1e-6)
    np.testing.assert_allclose(attention.sum(axis=(1, 2)), 1, atol=1e-5)


@torch.no_grad()
def test_a_layers_weights_are_those_by_which_it_mixes_its_values():
    layer, tokens = EncoderLayer(8, 1).eval(), torch.randn(3, 5, 8)
    values = layer.norm1(tokens) @ layer.self_attn.in_proj_weight[16:].T
    mixed = layer.self_attn.out_proj((layer.weights(tokens, tokens)[:, None] @ values)[:, 0])
    torch.testing.assert_close(mixed, layer._attend(layer.norm1(tokens)).mean(dim=1))


def test_the_player_is_sent_a_digit_for_each_cell():
    game, policy = teacher_games(10, 5, 1)[0], load_policy("pretrained:vision-10")
    found = look_into(game, range(2, 5), policy, teacher_for("tree", 10), Unwatched())
    attention = policy.attention([Boards.during(game, [3]).state(0)])[0]
    digits = np.array(list(found.attention[1]), int).reshape(10, 10)
    np.testing.assert_allclose(digits, 9 * attention / attention.max(), atol=0.51)


@pytest.mark.parametrize("name", ["pretrained:10", "teacher:tree"])
def test_only_a_vit_has_attention(name):
    with pytest.raises(BadParameter, match="Only a ViT"):
        load_policy(name).attention(positions(6)[1])


def test_states_of_two_sizes_are_refused():
    with pytest.raises(BadParameter, match="of one size"):
        policy_of(POOLED, 6).attention(positions(6)[1] + positions(7)[1])
