"""The figures of a score and of a comparison. The web process uses them, so nothing here is heavy."""

from dataclasses import dataclass
from typing import Literal

from stages.errors import BadParameter
from stages.terms import DEFAULT_SIZES

EVAL_ROLLOUTS = 5
MIN_POLICIES, MAX_POLICIES = 2, 8
DEFAULT_GAMES = 100
VerdictKey = Literal[
    "more_wins",
    "fewer_steps",
    "more_coverage",
    "no_difference",
    "too_few_games",
    "best_of_all",
    "no_single_best",
]


@dataclass(frozen=True)
class EvalSummary:
    coverage: float  # mean
    steps: int  # rounded mean
    length_max: int
    reward_total: float  # mean
    games: int
    wins: int


def shared_size(own_sizes: list[int | None]) -> int:
    """The board to play on when none is asked for. A teacher has none of its own."""
    sizes = sorted({size for size in own_sizes if size is not None})
    if len(sizes) > 1:
        boards = " and ".join(f"{size}×{size}" for size in sizes)
        raise BadParameter("sizes_differ", f"The policies were trained on {boards}: give a size to play on.")
    return sizes[0] if sizes else DEFAULT_SIZES[0]
