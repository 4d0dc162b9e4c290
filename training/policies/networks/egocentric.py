"""The 11 planes as the snake sees them. Tensor operations only, so that they export with the network."""

import torch
from torch import Tensor

from rollouts.game.views.grid import BODY_ORDER, COVERAGE, FIRST_DIRECTION, TIME_LEFT

PLANES = 8


def face_up(planes: Tensor) -> Tensor:
    """(batch, 11, N, N) → (batch, PLANES, N, N), turned so that the snake faces up.

    The planes are the head, food, body and body's order; the cells that the head could enter; the moves
    until a cell is free, over N and cut at 1; the coverage; and, on an odd board, the heading.
    """
    size = planes.shape[-1]
    direction = planes[:, FIRST_DIRECTION:TIME_LEFT, 0, 0].argmax(dim=1)
    coverage = planes[:, COVERAGE:, :1, 0]
    cells = torch.arange(size**2, device=planes.device).view(size, size)
    quarter_turns = torch.stack([cells, cells.T.flip(0), cells.flip(0, 1), cells.T.flip(1)]).flatten(1)
    source = quarter_turns[direction][:, None].expand(-1, FIRST_DIRECTION, -1)
    turned = planes[:, :FIRST_DIRECTION].flatten(2).gather(2, source)
    # On a long snake, the tail's order of 1/length is hard to tell from the 2/length of the cell before it.
    until_free = turned[:, BODY_ORDER:] * (coverage * size**2)
    enterable, soon_free = (until_free < 1.5).to(planes.dtype), (until_free / size).clamp(max=1.0)
    # An even board looks the same from all four sides. An odd one's cycle does not.
    heading = direction[:, None, None].to(planes.dtype) * (size % 2 / 3)
    flat = torch.cat([coverage, heading], dim=1).expand(-1, -1, size**2)
    return torch.cat([turned, enterable, soon_free, flat], dim=1).unflatten(2, (size, size))
