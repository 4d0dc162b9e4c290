from argparse import ArgumentParser
from typing import Any

from rich import box
from rich.table import Table

from snakeproj.management import base
from stages.errors import BadParameter
from stages.formats.pins import BOT_FORMS, PinFolder
from stages.models import Pin, PinRow
from training.policies.names import find_policy
from training.policies.outside.bundles import kept_in

OPERANDS = {"add": ("POLICY", "NAME"), "list": (), "remove": ("NAME",)}
FILES_SHOWN = 20


class Command(base.Command):
    help = "Keep a policy under a name, safe from trimming and resets. The name then works as a POLICY."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=OPERANDS, help="add POLICY NAME, list, or remove NAME.")
        parser.add_argument("operands", nargs="*", metavar="[POLICY] NAME")
        base.allow_flags_between_operands(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        action, operands = options["action"], options["operands"]
        if len(operands) != len(OPERANDS[action]):
            usage = " ".join(("pin", action, *OPERANDS[action]))
            raise BadParameter("bad_parameter", f"Write `{usage}`, with quotes round a name that has spaces.")
        if action == "add":
            folder = find_policy(operands[0], or_file=True).pin(operands[1])
            pin = Pin.objects.of(folder)
            return self.report(options, pin, f"Pinned {pin.source} as '{pin.name}'.", *_contents(folder))
        if action == "remove":
            PinFolder.find(operands[0]).remove()
            return self.report(options, {"removed": operands[0]}, f"Removed the pin '{operands[0]}'.")
        pins = Pin.objects.rows()
        shown = _table(pins) if pins else "There are no pins. `pin add 10/ppo/best NAME` makes one."
        return self.report(options, pins, shown)


def _contents(pin: PinFolder) -> list[str]:
    """Of a bot, since whoever is sent the pin gets these files."""
    form = pin.read().form
    file = pin.file(form)
    names = kept_in(file) if file and form in BOT_FORMS else []
    more = f", and {len(names) - FILES_SHOWN} more" if len(names) > FILES_SHOWN else ""
    return [f"It keeps {', '.join(names[:FILES_SHOWN])}{more}."] if names else []


def _table(pins: list[PinRow]) -> Table:
    headings = ("Name", "From", "Board", "Network", "Trained by", "Episode", "Coverage", "Wins")
    table = Table(*headings, box=box.SIMPLE_HEAD, show_edge=False)
    for pin in pins:
        episode = "--" if pin.episode is None else str(pin.episode)
        score = (base.percent(pin.coverage), f"{pin.wins} of {pin.games}" if pin.games else "--")
        table.add_row(
            pin.name,
            pin.source,
            f"{pin.size}×{pin.size}" if pin.size else "any",
            pin.network if pin.available else "weights lost",
            pin.algorithm or "--",
            episode,
            *score,
        )
    return table
