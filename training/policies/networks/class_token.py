"""A CNN → ViT that updates only a class token, as the last layers of CaiT do (Touvron et al., 2021).

The board is turned to face up, and the CNN makes a token of each 2×2 block. The class token starts as wide
convolutions of those, taken at the head and at the food, and then attends to them all. No layer relates
every pair of tokens, so a move on 30×30 costs only a few times what one on 10×10 does.

A second, small CNN sees only which cells near the head can be entered, and skips the transformer. Whether a
move is safe depends on little else, so it has no accidents of the wider board to learn by mistake.
"""

import math
from functools import cache, partial
from typing import NamedTuple, cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import embedding, gelu

from rollouts.game.views.grid import BODY_ORDER, COVERAGE, FOOD, GRID, HEAD
from training.policies.networks.base import Architecture, Shardable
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

OFF_BOARD = -1
HEAD_REACH, FOOD_REACH = 3, 2  # in tokens
NEAR_REACH = 3  # in cells
NEAR_INPUTS = (2 * NEAR_REACH + 1) ** 2 + 4  # with the head's corner of its block
NEAR_FEATURES = 64
# The small CNN's output is scaled up so that it learns the safe moves before the transformer can.
NEAR_GAIN = 8.0
CORNER_GAIN = 3.0
SHARD_BYTES = 2**21  # of activations. With less, the threads only wait for Python's lock


@cache
def _quarter_turns(size: int) -> NDArray[np.int64]:
    """(4, cells): where each cell of a turned board comes from.

    An odd board is first padded at the right and the bottom, so that its blocks survive every turn.
    """
    cells = np.pad(np.arange(size**2).reshape(size, size), (0, size % 2), constant_values=OFF_BOARD)
    return np.stack([np.rot90(cells, turns).ravel() for turns in range(4)])


@cache
def _neighbourhoods(side: int, reach: int) -> NDArray[np.int64]:
    """(side², window²): the places within `reach` of each place."""
    places = np.pad(np.arange(side**2).reshape(side, side), reach, constant_values=OFF_BOARD)
    return np.lib.stride_tricks.sliding_window_view(places, (2 * reach + 1,) * 2).reshape(side**2, -1).copy()


def _rows(table: NDArray[np.int64], which: Tensor) -> Tensor:
    return embedding(which, torch.from_numpy(table).to(which.device))


class Turned(NamedTuple):
    """The planes of a board that faces up. Each is (batch, cells), and 0 beyond the board."""

    head: Tensor
    food: Tensor
    order: Tensor
    enterable: Tensor  # whether the head could enter the cell
    soon_free: Tensor  # the moves until it is free, over N and cut at 1


def turned_planes(planes: Tensor) -> Turned:
    """From (batch, 11, N, N), by operations that export with the network."""
    size = int(planes.shape[-1])
    sources = _rows(_quarter_turns(size), direction_in(planes))
    inside = sources.clamp(min=0) if size % 2 else sources
    head, food, order = (planes[:, plane].flatten(1).gather(1, inside) for plane in (HEAD, FOOD, BODY_ORDER))
    until_free = order * (planes[:, COVERAGE, 0, :1] * size**2)
    enterable, soon_free = (until_free < 1.5).to(planes.dtype), (until_free / size).clamp(max=1.0)
    turned = Turned(head, food, order, enterable, soon_free)
    return Turned(*(plane * (sources != OFF_BOARD) for plane in turned)) if size % 2 else turned


def window(features: Tensor, side: int, centre: Tensor, reach: int) -> Tensor:
    """What a zero-padded convolution reads at `centre`: (batch, side², channels) → (batch, inputs)."""
    places = _rows(_neighbourhoods(side, reach), centre)
    first_rows = torch.arange(features.shape[0], device=features.device)[:, None] * side**2
    found = features.flatten(0, 1).index_select(0, (places.clamp(min=0) + first_rows).flatten())
    inside = (places != OFF_BOARD).to(features.dtype).reshape(-1, 1)
    return (found * inside).reshape(-1, (2 * reach + 1) ** 2 * int(features.shape[2]))


class ClassAttention(nn.Module):
    """A pre-norm transformer layer with one query. The keys' and values' projections fold into its own."""

    def __init__(self, width: int, token_width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.token_width = heads, token_width
        self.norm1, self.norm2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.query, self.output = nn.Linear(width, heads * token_width), nn.Linear(heads * token_width, width)
        self.linear1, self.linear2 = nn.Linear(width, MLP_RATIO * width), nn.Linear(MLP_RATIO * width, width)

    def weights(self, own: Tensor, tokens: Tensor) -> Tensor:
        """(batch, heads, tokens)."""
        queries = self.query(self.norm1(own)).reshape(-1, self.heads, self.token_width)
        return ((queries * self.token_width**-0.5) @ tokens.transpose(1, 2)).softmax(dim=2)

    def forward(self, own: Tensor, tokens: Tensor) -> Tensor:
        own = own + self.output((self.weights(own, tokens) @ tokens).flatten(1))
        return own + self.linear2(gelu(self.linear1(self.norm2(own))))


class ClassTokenVit(Shardable, Attentive):
    """A convolution that is wanted at one place only is a `Linear` of the `window` there."""

    def __init__(self, shape: VitSettings) -> None:
        super().__init__()
        channels, self.token_width = 2 * shape.channels, 4 * math.ceil(shape.channels / 2)
        self.shard_samples = partial(_shard_samples, shape)
        # No batch norm, so that the cores can each take a shard of a batch.
        self.backbone = nn.Sequential(
            level(len(Turned._fields), shape.channels, 1, shape.blocks, normed=False),
            level(shape.channels, channels, 2, shape.blocks, normed=False),
        )
        for module in self.backbone.modules():
            if isinstance(module, nn.Conv2d):
                nn.init.kaiming_normal_(module.weight)
        self.to_token = nn.Linear(channels, self.token_width)
        self.at_head = nn.Linear(channels * (2 * HEAD_REACH + 1) ** 2, shape.width)
        self.at_food = nn.Linear(channels * (2 * FOOD_REACH + 1) ** 2, shape.width)
        self.from_facts = nn.Linear(self.token_width + 1 + NEAR_INPUTS, shape.width)
        self.encoder = nn.ModuleList(
            ClassAttention(shape.width, self.token_width, shape.heads) for _ in range(shape.layers)
        )
        self.norm = nn.LayerNorm(shape.width)
        self.near = nn.Sequential(
            nn.Linear(NEAR_INPUTS, NEAR_FEATURES),
            nn.ReLU(),
            nn.Linear(NEAR_FEATURES, NEAR_FEATURES),
            nn.ReLU(),
        )

    def forward(self, planes: Tensor) -> Tensor:
        return self._read_out(*self._before_the_last_layer(planes))

    def attend(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        (own, tokens, near), size = self._before_the_last_layer(planes), planes.shape[-1]
        # An odd board's padding sorts first.
        places = _rows(_quarter_turns(size), direction_in(planes)).argsort(dim=1)[:, -(size**2) :]
        weights = cast(ClassAttention, self.encoder[-1]).weights(own, tokens).mean(dim=1)
        return self._read_out(own, tokens, near), on_the_board(weights, places, size + size % 2)

    def _read_out(self, own: Tensor, tokens: Tensor, near: Tensor) -> Tensor:
        return torch.cat([self.norm(self.encoder[-1](own, tokens)), NEAR_GAIN * self.near(near)], dim=1)

    def _before_the_last_layer(self, planes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The class token, the board's tokens, and what is near the head."""
        turned, side = turned_planes(planes), (int(planes.shape[-1]) + 1) // 2
        board = torch.stack(turned, dim=2).reshape(-1, 2 * side, 2 * side, len(turned)).permute(0, 3, 1, 2)
        features = self.backbone(board.contiguous(memory_format=memory_format_on(board.device)))
        features = features.permute(0, 2, 3, 1).flatten(1, 2)
        head_cell, food_cell = turned.head.argmax(dim=1), turned.food.argmax(dim=1)
        head, food = (cell // (4 * side) * side + cell % (2 * side) // 2 for cell in (head_cell, food_cell))
        near = _near_the_head(turned.enterable, 2 * side, head_cell)
        codes, food_code = self._codes_from(head, food, side)
        own = (
            self.at_head(window(features, side, head, HEAD_REACH))
            + self.at_food(window(features, side, food, FOOD_REACH))
            + self.from_facts(torch.cat([food_code, planes[:, COVERAGE, 0, :1], near], dim=1))
        )
        tokens = self.to_token(features.flatten(0, 1)).reshape(-1, side**2, self.token_width) + codes
        for layer in list(self.encoder)[:-1]:
            own = layer(own, tokens)
        return own, tokens, near

    def _codes_from(self, head: Tensor, food: Tensor, side: int) -> tuple[Tensor, Tensor]:
        """The position code of every token, and of the food's, measured from the head's token."""
        offsets, numbers = torch.arange(1 - side, side, device=head.device), np.arange(side**2)
        table = position_codes(offsets, offsets, self.token_width, base=100)
        places = torch.from_numpy(numbers // side * (2 * side - 1) + numbers % side).to(head.device)
        origin = places[head] - places[-1]
        return embedding(places - origin[:, None], table), embedding(places[food] - origin, table)


def _near_the_head(enterable: Tensor, size: int, head: Tensor) -> Tensor:
    """1 for each cell that could be entered and −1 for the others, and which corner of its block it is in."""
    near = window(enterable[..., None], size, head, NEAR_REACH)
    corner = (head // size % 2 * 2 + head % 2)[:, None] == torch.arange(4, device=head.device)
    return torch.cat([2 * near - 1, CORNER_GAIN * corner.to(near.dtype)], dim=1)


def _activation_bytes(shape: VitSettings, size: int) -> int:
    a_cell = len(Turned._fields) + shape.channels * (4 + 6 * shape.blocks) + shape.heads * shape.layers // 4
    windows = 2 * shape.channels * ((2 * HEAD_REACH + 1) ** 2 + (2 * FOOD_REACH + 1) ** 2)
    return 4 * (a_cell * size**2 + windows + (4 + 2 * MLP_RATIO) * shape.width * shape.layers)


def _shard_samples(shape: VitSettings, size: int) -> int:
    return math.ceil(SHARD_BYTES / _activation_bytes(shape, size))


def class_token_vit_of(shape: VitSettings) -> Architecture:
    return Architecture(
        "vit",
        GRID,
        partial(ClassTokenVit, shape),
        shape.width + NEAR_FEATURES,
        partial(_activation_bytes, shape),
        gains_from_accelerator=True,
        vit=shape,
    )
