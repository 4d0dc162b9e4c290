"""What the commands share: `--json`, and checked arguments."""

import math
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TextIO, TypeVar, cast

import orjson
from django.core.management.base import BaseCommand, CommandParser
from rich.console import RenderableType
from rich.segment import Segments

from rollouts.game.terms import check_size
from stages.storage.records import encode
from stages.terms import MAX_SEED, PHASES, as_text, tidy
from training.foreground.bars import plain_console
from training.policies.names import EXAMPLES
from training.policies.outside.user_code import printing_as_text
from training.scores import DEFAULT_GAMES, DEFAULT_MOVE_SECONDS, MAX_MOVE_SECONDS
from training.settings.recipes import RECIPES
from training.settings.schema import MAX_GAMES

Number = TypeVar("Number", int, float)
JSON_HELP = "Print one JSON document."
POLICY_HELP = f"A .pt, .onnx or .zip file, bot.py:act, package.module:Bot, {EXAMPLES}."


class Command(BaseCommand):
    requires_system_checks = ()
    suppressed_base_arguments = {  # noqa: RUF012
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        self._called_from_command_line = False  # so that a bad flag raises, and prints no usage
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help=JSON_HELP)
        return parser

    def execute(self, *args: Any, **options: Any) -> str | None:
        with printing_as_text():  # `self.stdout` still leads to standard output
            return super().execute(*args, **options)

    def report(self, options: dict[str, Any], document: Any, *shown: RenderableType) -> None:
        """Print `document` under `--json`, and else what is `shown` of it."""
        if options["json"]:
            encoded = encode(document, orjson.OPT_INDENT_2)
            self.stdout.write(encoded.decode())
            return
        console = plain_console(cast(TextIO, self.stdout._out))
        for part in shown:
            if isinstance(part, str):
                console.print(as_text(part), soft_wrap=True)
            else:
                console.print(
                    Segments(piece._replace(text=as_text(piece.text)) for piece in console.render(part))
                )


def number(kind: type[Number], lowest: float, highest: float = math.inf) -> Callable[[str], Number]:
    """An argument type that refuses what is out of range."""

    def parse(text: str) -> Number:
        with suppress(ValueError):
            value = kind(text)
            if lowest <= value <= highest and value != math.inf:
                return value
        span = f"at least {lowest}" if highest == math.inf else f"from {lowest} to {highest}"
        raise ArgumentTypeError(f"must be {'a whole' if kind is int else 'a'} number, {span}, not {text!r}")

    return parse


def percent(share: float | None) -> str:
    return "--" if share is None else f"{share:.1%}"


def tenths(mean: float | None) -> str:
    return "--" if mean is None else f"{mean:,.1f}"


seed = number(int, 0, MAX_SEED)


def board_size(text: str) -> int:
    size: object = text
    with suppress(ValueError):
        size = int(text)
    return check_size(size)


def board_sizes(text: str) -> tuple[int, ...]:
    return tuple(map(board_size, tidy(text).split(",")))


def add_training_arguments(parser: ArgumentParser) -> None:
    """What `train` and an experiment share."""
    parser.add_argument("--stage", metavar="10[,20,30]", help="The board sizes.")
    parser.add_argument("--phase", choices=PHASES, help="Train this phase only.")
    rounds_help = "K rounds of each phase, in place of the recipe's budget. For `train`, K more."
    parser.add_argument("--rounds", type=number(int, 0, 1_000_000), metavar="K", help=rounds_help)
    set_help = "Override a setting, such as ppo.lr=3e-4. May be repeated."
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=set_help)


def add_origin_arguments(parser: ArgumentParser) -> None:
    recipe_help = "Default: the parent's, else SNAKE_RECIPE, else standard on a GPU, vision on a CPU."
    parser.add_argument("--recipe", choices=RECIPES, help=recipe_help)
    parser.add_argument(
        "--inherit",
        metavar="best|latest|none|POLICY",
        help="What BC starts from: the previous stage's PPO, or a pin or other named policy. Default: best.",
    )


def add_start_arguments(parser: ArgumentParser) -> None:
    add_origin_arguments(parser)
    parser.add_argument("--seed", type=seed, metavar="S", help="Default: the parent checkpoint's, else 0.")


def add_games_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--size", metavar="N", help="Default: the policy's own; for a teacher, 10.")
    games, usual = number(int, 1, MAX_GAMES), f"Default: {DEFAULT_GAMES}."
    parser.add_argument("--games", type=games, default=DEFAULT_GAMES, metavar="G", help=usual)
    parser.add_argument("--seed", type=seed, default=0, metavar="S", help="Picks the games. Default: 0.")
    seconds = number(float, 0.001, MAX_MOVE_SECONDS)
    meaning = "What a Python bot may take for a move. Default: 1."
    parser.add_argument(
        "--move-seconds", type=seconds, default=DEFAULT_MOVE_SECONDS, metavar="S", help=meaning
    )


def asked_size(options: dict[str, Any]) -> int | None:
    return None if options["size"] is None else board_size(options["size"])


def add_actions(parser: ArgumentParser, meanings: dict[str, str]) -> dict[str, ArgumentParser]:
    """A parser for each action, where their flags differ."""
    adding = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    actions = {name: adding.add_parser(name, help=text, description=text) for name, text in meanings.items()}
    for action in actions.values():
        action.add_argument("--json", action="store_true", default=SUPPRESS, help=JSON_HELP)
    return actions


def allow_flags_between_operands(parser: ArgumentParser) -> None:
    """argparse otherwise ends a list of operands at the first flag."""
    parser.parse_args = parser.parse_intermixed_args  # type: ignore[method-assign]
