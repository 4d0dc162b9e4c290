"""The parts that the CNN → ViTs share."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

MLP_RATIO = 4
SMALL_WEIGHTS, USUAL_WEIGHTS = 0.005, 0.07  # standard deviations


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
