"""What `evaluate` and `compare` share."""

from argparse import ArgumentParser

from rollouts.game.terms import MAX_SIZE
from rollouts.starts import USUAL_LENGTH
from snakeproj.management import base


def add_arguments(parser: ArgumentParser) -> None:
    base.add_games_arguments(parser)
    starts = parser.add_mutually_exclusive_group()
    meaning = "States to start from, in turn, as a JSON list or JSON lines. They give the board's size."
    starts.add_argument("--starts", metavar="FILE", help=meaning)
    starts.add_argument(
        "--start-length",
        type=base.number(int, USUAL_LENGTH, MAX_SIZE**2 - 1),
        metavar="N",
        help=f"The snake's length at the start, where the seed places it. Default: {USUAL_LENGTH}.",
    )
