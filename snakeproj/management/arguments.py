"""Arguments that more than one command takes."""

from argparse import ArgumentParser
from contextlib import suppress

from rollouts.game.terms import check_size
from snakeproj.management.base import number
from training.recipes import RECIPES
from training.runs.planning import INHERIT_CHOICES, MAX_SEED

seed = number(int, 0, MAX_SEED)


def board_size(text: str) -> int:
    size: object = text
    with suppress(ValueError):
        size = int(text)
    return check_size(size)


def add_start_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--recipe", choices=RECIPES, help="Default: the parent checkpoint's, else standard.")
    parser.add_argument(
        "--inherit", choices=INHERIT_CHOICES, help="What BC takes from the previous stage. Default: best."
    )
    parser.add_argument("--seed", type=seed, metavar="S", help="Default: the parent checkpoint's, else 0.")
