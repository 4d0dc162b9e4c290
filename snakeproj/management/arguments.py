"""Arguments that more than one command takes."""

from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from rollouts.game.terms import check_size
from snakeproj.management.base import number
from stages.errors import BadParameter
from stages.storage import files
from training.policies.names import EXAMPLES
from training.runs.phase.planning import MAX_SEED
from training.scores import DEFAULT_GAMES
from training.settings.recipes import RECIPES
from training.settings.schema import MAX_GAMES

POLICY_HELP = f"A .pt file, {EXAMPLES}."

seed = number(int, 0, MAX_SEED)


def board_size(text: str) -> int:
    size: object = text
    with suppress(ValueError):
        size = int(text)
    return check_size(size)


def add_start_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--recipe", choices=RECIPES, help="Default: the parent checkpoint's, else standard.")
    parser.add_argument(
        "--inherit",
        metavar="best|latest|none|POLICY",
        help="What BC starts from: the previous stage's PPO, or a pin or other named policy. Default: best.",
    )
    parser.add_argument("--seed", type=seed, metavar="S", help="Default: the parent checkpoint's, else 0.")


def add_games_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--size", metavar="N", help="Default: the policy's own; for a teacher, 10.")
    games, usual = number(int, 1, MAX_GAMES), f"Default: {DEFAULT_GAMES}."
    parser.add_argument("--games", type=games, default=DEFAULT_GAMES, metavar="G", help=usual)
    parser.add_argument("--seed", type=seed, default=0, metavar="S", help="Picks the games. Default: 0.")


def asked_size(options: dict[str, Any]) -> int | None:
    return None if options["size"] is None else board_size(options["size"])


def allow_flags_between_operands(parser: ArgumentParser) -> None:
    """argparse otherwise ends a list of operands at the first flag."""
    parser.parse_args = parser.parse_intermixed_args  # type: ignore[method-assign]


def check_destination(text: str, source: str | Path = "") -> Path:
    """Refuse before the work begins. A link is followed, so that what it points to is replaced."""
    path = Path(text)
    with files.changing(path):
        if not text or text.endswith("/") or (path.exists() and not path.is_file()):
            raise BadParameter("bad_destination", f"Cannot write to {text!r}: give the name of a file.")
        if not path.parent.is_dir():
            raise BadParameter("bad_destination", f"Cannot write {text}: there is no folder {path.parent}.")
        if path.exists() and Path(source).is_file() and path.samefile(source):
            raise BadParameter("bad_destination", f"Cannot write {text}: it is the file being exported.")
        return path.resolve()
