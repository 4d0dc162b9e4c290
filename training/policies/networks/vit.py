"""The CNN → ViT: residual convolutions halve the board into tokens, and a transformer relates them."""

from functools import partial
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, linear, scaled_dot_product_attention

from rollouts.game.views.grid import BODY_ORDER, CHANNELS, COVERAGE, FIRST_DIRECTION, GRID, HEAD
from training.policies.networks.base import Architecture
from training.policies.networks.class_token import class_token_vit_of
from training.policies.networks.layers import (
    MLP_RATIO,
    Attentive,
    direction_in,
    level,
    memory_format_on,
    on_the_board,
    position_codes,
)
from training.settings.phase import VitSettings

EGOCENTRIC_PLANES = 8
ACTIVATION_BYTES_PER_CELL = 29_000


def _turned_cells(direction: Tensor, size: int) -> Tensor:
    """(batch, N²): where each cell of a board that is turned to face up comes from."""
    cells = torch.arange(size**2, device=direction.device).view(size, size)
    return torch.stack([cells, cells.T.flip(0), cells.flip(0, 1), cells.T.flip(1)]).flatten(1)[direction]


def face_up(planes: Tensor) -> Tensor:
    """(batch, 11, N, N) → (batch, 8, N, N), turned to face up, by operations that export with the network.

    The planes are the head, food, body and body's order; the cells that the head could enter; the moves
    until a cell is free, over N and cut at 1; the coverage; and, on an odd board, the heading.
    """
    size, direction = planes.shape[-1], direction_in(planes)
    coverage = planes[:, COVERAGE:, :1, 0]
    source = _turned_cells(direction, size)[:, None].expand(-1, FIRST_DIRECTION, -1)
    turned = planes[:, :FIRST_DIRECTION].flatten(2).gather(2, source)
    # On a long snake, the tail's order of 1/length is hard to tell from the 2/length of the cell before it.
    until_free = turned[:, BODY_ORDER:] * (coverage * size**2)
    enterable, soon_free = (until_free < 1.5).to(planes.dtype), (until_free / size).clamp(max=1.0)
    # An even board looks the same from all four sides. An odd one's cycle does not.
    heading = direction[:, None, None].to(planes.dtype) * (size % 2 / 3)
    flat = torch.cat([coverage, heading], dim=1).expand(-1, -1, size**2)
    return torch.cat([turned, enterable, soon_free, flat], dim=1).unflatten(2, (size, size))


class EncoderLayer(nn.TransformerEncoderLayer):
    """torch's own layer. With gradients it skips the copies that torch makes to put the batch second."""

    def __init__(self, width: int, heads: int) -> None:
        # No dropout: PPO compares the probabilities of two passes over the same state.
        super().__init__(
            width, heads, MLP_RATIO * width, dropout=0.0, activation="gelu", batch_first=True, norm_first=True
        )

    def forward(self, tokens: Tensor) -> Tensor:  # type: ignore[override]
        if not torch.is_grad_enabled() and not torch.jit.is_tracing():
            return super().forward(tokens)  # one fused kernel
        return self._feed_forward(tokens + self._attend(self.norm1(tokens)))

    def forward_one(self, token: Tensor, tokens: Tensor) -> Tensor:
        """What `forward(tokens)` makes of `token`, (batch, width), which is one of them.

        With one query, the projections to keys and values can be applied to it and to the result,
        instead of to every token. The keys' bias adds the same to every score, so it drops out.
        """
        heads = self.self_attn.num_heads
        to_query, to_key, to_value = self.self_attn.in_proj_weight.chunk(3)
        query_bias, _, value_bias = self.self_attn.in_proj_bias.chunk(3)
        normed = self.norm1(tokens)
        query = linear(self.norm1(token), to_query, query_bias).unflatten(1, (heads, -1)).transpose(0, 1)
        probe = (query * query.shape[-1] ** -0.5) @ to_key.unflatten(0, (heads, -1))
        mixed = (probe.transpose(0, 1) @ normed.transpose(1, 2)).softmax(dim=2) @ normed
        by_head = mixed.transpose(0, 1) @ to_value.unflatten(0, (heads, -1)).transpose(1, 2)
        attended = by_head.transpose(0, 1)
        return self._feed_forward(token + self.self_attn.out_proj(attended.flatten(1) + value_bias))

    def weights(self, queries: Tensor, tokens: Tensor) -> Tensor:
        """(batch, tokens): the attention that each gets, as the mean over the heads and the `queries`."""
        keys = self.norm1(tokens)
        return self.self_attn(self.norm1(queries), keys, keys)[1].mean(dim=1)

    def _feed_forward(self, tokens: Tensor) -> Tensor:
        return tokens + self.linear2(gelu(self.linear1(self.norm2(tokens))))

    def _attend(self, tokens: Tensor) -> Tensor:
        packed = linear(tokens, self.self_attn.in_proj_weight, self.self_attn.in_proj_bias)
        query, key, value = (
            part.unflatten(2, (self.self_attn.num_heads, -1)).transpose(1, 2)
            for part in packed.chunk(3, dim=2)
        )
        if query.dtype == torch.bfloat16 and query.is_cpu:  # the fused kernel's backward pass is slow there
            attended = ((query * query.shape[-1] ** -0.5) @ key.transpose(2, 3)).softmax(dim=3) @ value
        else:
            attended = scaled_dot_product_attention(query, key, value)
        return self.self_attn.out_proj(attended.transpose(1, 2).flatten(2))


class ConvolutionalVit(Attentive):
    inputs = CHANNELS

    def __init__(self, shape: VitSettings) -> None:
        super().__init__()
        self.backbone = nn.Sequential(
            level(self.inputs, shape.channels, 1, shape.blocks),
            level(shape.channels, 2 * shape.channels, 2, shape.blocks),
            nn.Conv2d(2 * shape.channels, shape.width, 1),
        )
        # Built one by one: nn.TransformerEncoder would start every layer from the same weights.
        layers = (EncoderLayer(shape.width, shape.heads) for _ in range(shape.layers))
        self.encoder = nn.Sequential(*layers, nn.LayerNorm(shape.width))

    def forward(self, planes: Tensor) -> Tensor:
        tokens, line = self._tokens(planes)
        return self.encoder(tokens + position_codes(line, line, tokens.shape[-1])).mean(dim=1)

    def attend(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        (tokens, line), size = self._tokens(planes), planes.shape[-1]
        tokens = self.encoder[:-2](tokens + position_codes(line, line, tokens.shape[-1]))
        places = torch.arange(size**2, device=planes.device).expand(len(planes), -1)
        attention = on_the_board(self._last_layer.weights(tokens, tokens), places, size)
        return self.encoder[-2:](tokens).mean(dim=1), attention

    @property
    def _last_layer(self) -> EncoderLayer:
        return cast(EncoderLayer, self.encoder[-2])

    def _tokens(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        """The tokens, (batch, side², width), and the numbers of their rows, (side,)."""
        features = self.backbone(self._laid_out(planes))
        return features.flatten(2).transpose(1, 2), torch.arange(features.shape[-1], device=planes.device)

    def _laid_out(self, planes: Tensor) -> Tensor:
        return planes.contiguous(memory_format=memory_format_on(planes.device))


class EgocentricVit(ConvolutionalVit):
    """Turns the board to face up, measures positions from the head's token, and reads that token out."""

    inputs = EGOCENTRIC_PLANES

    def forward(self, planes: Tensor) -> Tensor:
        return self._read_out(*self._before_the_last_layer(planes))

    def attend(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        (own, tokens), size = self._before_the_last_layer(planes), planes.shape[-1]
        places = _turned_cells(direction_in(planes), size).argsort(dim=1)
        attention = on_the_board(self._last_layer.weights(own[:, None], tokens), places, size)
        return self._read_out(own, tokens), attention

    def _read_out(self, own: Tensor, tokens: Tensor) -> Tensor:
        return self.encoder[-1](self._last_layer.forward_one(own, tokens))

    def _before_the_last_layer(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        """The head's token, and all of them."""
        planes = face_up(planes)
        tokens, line = self._tokens(planes)
        size, width = planes.shape[-1], tokens.shape[-1]
        head = planes[:, HEAD].flatten(1).argmax(dim=1, keepdim=True)
        row, column = head // size // 2, head % size // 2
        tokens = tokens + position_codes(line - row, line - column, width, base=100)
        for layer in list(self.encoder)[:-2]:
            tokens = layer(tokens)
        own = tokens.gather(1, (row * len(line) + column)[:, None].expand(-1, -1, width))[:, 0]
        return own, tokens


def _activation_bytes(shape: VitSettings, size: int) -> int:
    """The measured bytes of the default shape, scaled by the values that each layer keeps for a cell."""

    def values(one: VitSettings) -> int:
        convolutions = 3 * one.channels * (1 + 2 * one.blocks)
        return convolutions + 4 * one.width * (one.layers - one.egocentric) + one.width

    return ACTIVATION_BYTES_PER_CELL * values(shape) // values(VitSettings()) * size**2


def vit_of(shape: VitSettings) -> Architecture:
    shape.check()
    if shape.egocentric and shape.class_token:
        return class_token_vit_of(shape)
    extractor = partial(EgocentricVit if shape.egocentric else ConvolutionalVit, shape)
    activation_bytes = partial(_activation_bytes, shape)
    return Architecture(
        "vit",
        GRID,
        extractor,
        shape.width,
        activation_bytes,
        gains_from_bf16=True,
        gains_from_accelerator=True,
        vit=shape,
    )


VIT = vit_of(VitSettings())
