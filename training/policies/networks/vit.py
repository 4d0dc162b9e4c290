"""The CNN → ViT: residual convolutions halve the board into tokens, and a transformer relates them."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, linear, scaled_dot_product_attention

from rollouts.game.views.grid import CHANNELS, GRID
from training.policies.networks.base import Architecture

WIDTH, LAYERS, HEADS, MLP_RATIO = 256, 6, 8, 4
ACTIVATION_BYTES_PER_CELL = 29_000


def _convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False), nn.BatchNorm2d(outputs)
    )


class ResidualBlock(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first = _convolution(channels, channels)
        self.second = _convolution(channels, channels)

    def forward(self, planes: Tensor) -> Tensor:
        return (planes + self.second(self.first(planes).relu_())).relu_()


def _level(inputs: int, channels: int, stride: int) -> nn.Sequential:
    entrance = _convolution(inputs, channels, stride)
    return nn.Sequential(entrance, nn.ReLU(inplace=True), ResidualBlock(channels), ResidualBlock(channels))


class EncoderLayer(nn.TransformerEncoderLayer):
    """torch's own layer. In training it skips the copies that torch makes to put the batch second."""

    def __init__(self) -> None:
        # No dropout: PPO compares the probabilities of two passes over the same state.
        super().__init__(
            WIDTH, HEADS, MLP_RATIO * WIDTH, dropout=0.0, activation="gelu", batch_first=True, norm_first=True
        )

    def forward(self, tokens: Tensor) -> Tensor:  # type: ignore[override]
        if not self.training:
            return super().forward(tokens)  # one fused kernel
        tokens = tokens + self._attend(self.norm1(tokens))
        return tokens + self.linear2(gelu(self.linear1(self.norm2(tokens))))

    def _attend(self, tokens: Tensor) -> Tensor:
        packed = linear(tokens, self.self_attn.in_proj_weight, self.self_attn.in_proj_bias)
        query, key, value = (
            part.unflatten(2, (HEADS, -1)).transpose(1, 2) for part in packed.chunk(3, dim=2)
        )
        attended = scaled_dot_product_attention(query, key, value)
        return self.self_attn.out_proj(attended.transpose(1, 2).flatten(2))


def position_codes(side: int, device: torch.device) -> Tensor:
    """Fixed 2D sin-cos codes, (side², WIDTH) in row-major order: half for the row, half for the column."""
    frequencies = 10_000 ** -(torch.arange(WIDTH // 4, device=device) / (WIDTH // 4))
    angles = torch.arange(side, device=device)[:, None] * frequencies
    line = torch.cat([angles.sin(), angles.cos()], dim=1)
    rows, columns = line[:, None].expand(-1, side, -1), line[None].expand(side, -1, -1)
    return torch.cat([rows, columns], dim=2).flatten(0, 1)


class ConvolutionalVit(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = nn.Sequential(_level(CHANNELS, 64, 1), _level(64, 128, 2), nn.Conv2d(128, WIDTH, 1))
        # Built one by one: nn.TransformerEncoder would start every layer from the same weights.
        self.encoder = nn.Sequential(*(EncoderLayer() for _ in range(LAYERS)), nn.LayerNorm(WIDTH))

    def forward(self, planes: Tensor) -> Tensor:
        features = self.backbone(self._laid_out(planes))
        tokens = features.flatten(2).transpose(1, 2) + position_codes(features.shape[-1], planes.device)
        return self.encoder(tokens).mean(dim=1)

    def _laid_out(self, planes: Tensor) -> Tensor:
        return planes.contiguous(memory_format=torch.channels_last)


VIT = Architecture(
    "vit",
    GRID,
    ConvolutionalVit,
    WIDTH,
    lambda size: ACTIVATION_BYTES_PER_CELL * size**2,
    gains_from_bf16=True,
)
