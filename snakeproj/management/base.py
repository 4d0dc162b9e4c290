"""What the commands share: one-line refusals, `--json`, and checked numbers."""

import math
import signal
import threading
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO, TypeVar, cast

import orjson
from django.core.management.base import BaseCommand, CommandParser
from rich.console import Console, RenderableType

from stages.storage.records import encode
from training.runs.lifecycle.monitor import Host

Number = TypeVar("Number", int, float)


class Command(BaseCommand):
    requires_system_checks = ()
    suppressed_base_arguments = {  # noqa: RUF012
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.called_from_command_line = False  # so that a bad flag raises, and prints no usage
        parser.add_argument("--json", action="store_true", help="Print one JSON document.")
        return parser

    def report(self, options: dict[str, Any], document: Any, *shown: RenderableType) -> None:
        """Print `document` under `--json`, and else what is `shown` of it."""
        if options["json"]:
            encoded = encode(document, orjson.OPT_INDENT_2)
            self.stdout.write(encoded.decode())
            return
        console = plain_console(cast(TextIO, self.stdout._out))
        for part in shown:
            console.print(part, soft_wrap=isinstance(part, str))


def plain_console(file: TextIO) -> Console:
    """A console that prints paths and names as they are, whatever brackets and colons they hold."""
    width = None if file.isatty() else 160
    return Console(file=file, markup=False, emoji=False, highlight=False, width=width)


def number(kind: type[Number], lowest: float, highest: float = math.inf) -> Callable[[str], Number]:
    """An argument type that refuses what is out of range."""

    def parse(text: str) -> Number:
        try:
            value = kind(text)
        except ValueError:
            pass
        else:
            if lowest <= value <= highest and value != math.inf:
                return value
        span = f"at least {lowest}" if highest == math.inf else f"from {lowest} to {highest}"
        raise ArgumentTypeError(f"must be {'a whole' if kind is int else 'a'} number, {span}, not {text!r}")

    return parse


@contextmanager
def steered_by_signals(*, patient: bool) -> Iterator[Host]:
    """Ctrl-C pauses, and a second one skips the last eval. So does SIGTERM, unless the run is `patient`."""
    host = Host()

    def steer(number: int, frame: object) -> None:
        if host.at_once.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        if host.pause.is_set() if number == signal.SIGINT else not patient:
            host.at_once.set()
        host.pause.set()

    with handling((signal.SIGINT, signal.SIGTERM), steer):
        yield host


@contextmanager
def handling(signals: tuple[signal.Signals, ...], handler: Callable[[int, object], None]) -> Iterator[None]:
    in_main = threading.current_thread() is threading.main_thread()
    former = {one: signal.signal(one, handler) for one in signals if in_main}
    try:
        yield
    finally:
        for one, earlier in former.items():
            signal.signal(one, earlier)


def percent(share: float | None) -> str:
    return "--" if share is None else f"{share:.1%}"
