import math
from dataclasses import replace

import pytest
import torch
from torch import nn

from rollouts.game.boards import Boards
from rollouts.game.views.grid import GRID
from rollouts.observations import observe
from tests.support.games import teacher_games
from training.policies.networks.base import Network
from training.policies.networks.class_token import window
from training.policies.networks.layers import memory_format_on, position_codes
from training.policies.networks.vit import (
    EGOCENTRIC_PLANES,
    VIT,
    EncoderLayer,
    face_up,
    vit_of,
)
from training.settings.phase import VitSettings
from training.settings.recipes import VISION


@pytest.fixture(scope="module")
def network():
    return Network(VIT).eval()


def test_the_layers_are_the_required_ones(network):
    convolutions = [
        (layer.in_channels, layer.out_channels, layer.kernel_size[0], layer.stride[0])
        for layer in network.modules()
        if isinstance(layer, nn.Conv2d)
    ]
    first, second = [(11, 64, 3, 1)] + [(64, 64, 3, 1)] * 4, [(64, 128, 3, 2)] + [(128, 128, 3, 1)] * 4
    assert convolutions == [*first, *second, (128, 256, 1, 1)]
    encoder = [layer for layer in network.modules() if isinstance(layer, nn.TransformerEncoderLayer)]
    assert [(layer.self_attn.num_heads, *layer.linear1.weight.shape) for layer in encoder] == [
        (8, 1024, 256)
    ] * 6
    assert (network.policy_head.weight.shape, network.value_head.weight.shape) == ((3, 256), (1, 256))


@pytest.mark.parametrize(("size", "tokens"), [(10, 25), (20, 100), (30, 225), (7, 16)])
def test_one_set_of_weights_serves_every_size(network, size, tokens):
    shapes = []
    with network.extractor.encoder.register_forward_pre_hook(
        lambda _, inputs: shapes.append(inputs[0].shape)
    ):
        assert network(torch.zeros(1, 11, size, size)).shape == (1, 3)
    assert shapes == [(1, tokens, 256)]


def test_position_codes_are_row_major_sines_and_cosines():
    row_2_column_3 = position_codes(torch.arange(5), torch.arange(5), 256)[2 * 5 + 3]
    assert row_2_column_3[::64].tolist() == pytest.approx(
        [math.sin(2), math.cos(2), math.sin(3), math.cos(3)]
    )


def test_an_encoder_layer_trains_as_torchs_own_does():
    torch.manual_seed(0)
    layer, tokens = EncoderLayer(256, 8), torch.randn(2, 9, 256)
    ours, stock = layer(tokens), nn.TransformerEncoderLayer.forward(layer, tokens)
    torch.testing.assert_close(ours, stock)
    gradients = [torch.autograd.grad(each.square().mean(), layer.parameters()) for each in (ours, stock)]
    torch.testing.assert_close(*gradients)


def test_one_query_gives_what_the_whole_layer_gives_for_that_token():
    torch.manual_seed(0)
    layer, tokens = EncoderLayer(24, 3), torch.randn(5, 9, 24)
    nn.init.normal_(layer.self_attn.in_proj_bias)
    stock = nn.TransformerEncoderLayer.forward(layer, tokens)
    torch.testing.assert_close(layer.forward_one(tokens[:, 4], tokens), stock[:, 4])


def test_the_shape_follows_its_settings():
    network = Network(vit_of(VitSettings(channels=3, blocks=1, width=20, layers=2, heads=5)))
    channels = [layer.out_channels for layer in network.modules() if isinstance(layer, nn.Conv2d)]
    heads = [layer.num_heads for layer in network.modules() if isinstance(layer, nn.MultiheadAttention)]
    assert (channels, heads) == ([3, 3, 3, 6, 6, 6, 20], [5, 5])


def four_turns(size):
    """One position, and the same after each quarter turn clockwise."""
    [game] = teacher_games(size, 3000, 1)
    states = [Boards.during(game, [game.steps // 2]).state(0)]
    for _ in range(3):
        last = states[-1]
        food, *snake = ([size - 1 - y, x] for x, y in (last["food"], *last["snake"]))
        states.append(last | {"food": food, "snake": snake, "dir": "RDLU"["URDL".index(last["dir"])]})
    return states


def test_every_turn_of_a_position_is_seen_as_the_one_that_faces_up():
    states = four_turns(8)
    seen = face_up(torch.from_numpy(observe(states, "grid")))
    [upright] = observe([state for state in states if state["dir"] == "U"], "grid")
    assert seen.shape == (4, EGOCENTRIC_PLANES, 8, 8)
    for planes in seen:
        assert planes[:4].tolist() == upright[:4].tolist()
        assert torch.equal(planes, seen[0])


def test_an_odd_boards_turns_are_told_apart():
    seen = face_up(torch.from_numpy(observe(four_turns(7), "grid")))
    assert len({tuple(planes.flatten().tolist()) for planes in seen}) == 4


@pytest.mark.parametrize("length", [2, 3, 2000, 4095])
def test_the_tail_is_the_one_enterable_cell_of_a_snake_of_any_length(length):
    path = [[x if y % 2 else 63 - x, y] for y in range(64) for x in range(64)]
    (x, y), (neck_x, neck_y) = path[length - 1], path[length - 2]
    facing = "D" if y > neck_y else "R" if x > neck_x else "L"
    state = {"size": 64, "snake": path[:length][::-1], "food": path[-1], "dir": facing}
    [planes] = face_up(torch.from_numpy(observe([state], "grid")))
    occupied, order, enterable = planes[2] == 1, planes[3], planes[4] == 1
    assert order[occupied & enterable].tolist() == pytest.approx([1 / length])
    assert enterable[~occupied].all()


def test_attention_in_bf16_is_the_same_attention():
    torch.manual_seed(0)
    layer, tokens = EncoderLayer(32, 4), 3 * torch.randn(2, 9, 32)
    with torch.autocast("cpu", torch.bfloat16):
        rounded = layer._attend(tokens)
    torch.testing.assert_close(rounded.float(), layer._attend(tokens), atol=0.08, rtol=0)


@pytest.mark.parametrize("class_token", [False, True])
@pytest.mark.parametrize("size", [4, 7, 30])
def test_visions_one_set_of_weights_serves_every_size(size, class_token):
    network = Network(vit_of(replace(VISION.vit, class_token=class_token)))
    assert network(torch.zeros(2, *GRID.shape(size))).shape == (2, 3)


def test_mps_gets_the_layout_whose_gradients_are_right_there():
    assert memory_format_on(torch.device("mps")) == torch.contiguous_format
    assert memory_format_on(torch.device("cpu")) == torch.channels_last


@pytest.mark.parametrize("reach", [1, 3])
def test_a_linear_layer_on_a_window_is_a_convolution_read_at_one_place(reach):
    torch.manual_seed(0)
    features, centres = torch.randn(25, 4, 5, 5), torch.arange(25)
    convolution = nn.Conv2d(4, 6, 2 * reach + 1, padding=reach, bias=False)
    read = window(features.flatten(2).transpose(1, 2), 5, centres, reach)
    ours = read @ convolution.weight.permute(0, 2, 3, 1).flatten(1).T
    torch.testing.assert_close(ours, convolution(features).flatten(2)[centres, :, centres])


@pytest.mark.parametrize(("size", "different"), [(8, 1), (7, 4)])
def test_the_class_token_tells_the_turns_of_a_position_apart_only_on_an_odd_board(size, different):
    logits = Network(vit_of(VISION.vit))(torch.from_numpy(observe(four_turns(size), "grid")))
    assert (torch.cdist(logits, logits) < 1e-5).sum() == 16 // different


def test_the_class_token_attends_to_cells_beyond_its_windows():
    torch.manual_seed(0)
    state = {"size": 30, "snake": [[2, 2], [2, 3]], "food": [4, 4], "dir": "U"}
    planes = torch.from_numpy(observe([state], "grid")).requires_grad_()
    Network(vit_of(VISION.vit))(planes).sum().backward()
    assert planes.grad[0, :, 28, 28].abs().sum() > 0
