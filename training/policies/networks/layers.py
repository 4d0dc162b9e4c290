"""The parts that the CNN → ViTs share."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor, nn

from rollouts.game.views.grid import FIRST_DIRECTION, TIME_LEFT

MLP_RATIO = 4
SMALL_WEIGHTS, USUAL_WEIGHTS = 0.005, 0.07  # standard deviations


class Attentive(nn.Module):
    """An extractor whose last layer attends to a token for each 2×2 block of the board."""

    def attend(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        """The features, and that layer's attention as (batch, N, N), the mean over its heads."""
        raise NotImplementedError


def direction_in(planes: Tensor) -> Tensor:
    """(batch,): the quarter turns from facing up."""
    return planes[:, FIRST_DIRECTION:TIME_LEFT, 0, 0].argmax(dim=1)


def on_the_board(weights: Tensor, places: Tensor, width: int) -> Tensor:
    """The tokens' weights, (batch, tokens), as shares of the board's cells, (batch, N, N).

    `places`, (batch, N²), says where each cell lay in the planes that were cut up, which were `width` wide.
    """
    blocks = places // width // 2 * ((width + 1) // 2) + places % width // 2
    shares, size = weights.gather(1, blocks), math.isqrt(places.shape[1])
    return (shares / shares.sum(dim=1, keepdim=True)).unflatten(1, (size, size))


def _convolution(inputs: int, outputs: int, stride: int, normed: bool) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=not normed)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs)) if normed else nn.Sequential(convolution)


class ResidualBlock(nn.Module):
    def __init__(self, channels: int, normed: bool) -> None:
        super().__init__()
        self.first = _convolution(channels, channels, 1, normed)
        self.second = _convolution(channels, channels, 1, normed)

    def forward(self, planes: Tensor) -> Tensor:
        return (planes + self.second(self.first(planes).relu_())).relu_()


def level(inputs: int, channels: int, stride: int, blocks: int, normed: bool = True) -> nn.Sequential:
    entrance = _convolution(inputs, channels, stride, normed)
    return nn.Sequential(
        entrance, nn.ReLU(inplace=True), *(ResidualBlock(channels, normed) for _ in range(blocks))
    )


def _normed_convolutions(network: nn.Module) -> Iterator[tuple[nn.Conv2d, nn.BatchNorm2d]]:
    for module in network.modules():
        match list(module.children()):
            case [nn.Conv2d(bias=None) as convolution, nn.BatchNorm2d() as norm] if (
                type(module) is nn.Sequential
            ):
                yield convolution, norm


def start_small(network: nn.Module) -> None:
    """Batch norm undoes the scale of the convolution before it, so smaller weights only learn sooner."""
    for convolution, _ in _normed_convolutions(network):
        nn.init.normal_(convolution.weight, std=SMALL_WEIGHTS)


@torch.no_grad()
def rescale(network: nn.Module, spread: float) -> None:
    """Give those convolutions this standard deviation, without changing what the network computes."""
    for convolution, norm in _normed_convolutions(network):
        mean, variance = norm.get_buffer("running_mean"), norm.get_buffer("running_var")
        factor = spread / convolution.weight.std().clamp(min=SMALL_WEIGHTS)
        convolution.weight.mul_(factor)
        mean.mul_(factor)
        variance.copy_((factor**2 * (variance + norm.eps) - norm.eps).clamp(min=0))


def position_codes(rows: Tensor, columns: Tensor, width: int, base: int = 10_000) -> Tensor:
    """Fixed 2D sin-cos codes in row-major order, half for the row and half for the column.

    `rows` and `columns` are (…, side), and the codes (…, side², width).
    """
    frequencies = base ** -(torch.arange(width // 4, device=rows.device) / (width // 4))
    down, across = (
        torch.cat([angles.sin(), angles.cos()], dim=-1)
        for angles in (rows[..., None] * frequencies, columns[..., None] * frequencies)
    )
    halves = torch.broadcast_tensors(down.unsqueeze(-2), across.unsqueeze(-3))
    return torch.cat(halves, dim=-1).flatten(-3, -2)


def memory_format_on(device: torch.device) -> torch.memory_format:
    # Channels-last is quicker, but on MPS its batch norm's backward pass fails or is wrong (pytorch #175189).
    return torch.contiguous_format if device.type == "mps" else torch.channels_last
