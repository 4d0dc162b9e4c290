import math

import pytest
import torch
from torch import nn

from training.policies.networks.base import Network
from training.policies.networks.vit import VIT, EncoderLayer, position_codes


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
    row_2_column_3 = position_codes(5, torch.device("cpu"))[2 * 5 + 3]
    assert row_2_column_3[::64].tolist() == pytest.approx(
        [math.sin(2), math.cos(2), math.sin(3), math.cos(3)]
    )


def test_an_encoder_layer_trains_as_torchs_own_does():
    torch.manual_seed(0)
    layer, tokens = EncoderLayer(), torch.randn(2, 9, 256)
    ours, stock = layer(tokens), nn.TransformerEncoderLayer.forward(layer, tokens)
    torch.testing.assert_close(ours, stock)
    gradients = [torch.autograd.grad(each.square().mean(), layer.parameters()) for each in (ours, stock)]
    torch.testing.assert_close(*gradients)
