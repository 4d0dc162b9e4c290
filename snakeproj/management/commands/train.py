from argparse import ArgumentParser
from typing import Any

from snakeproj.management import base
from snakeproj.management.display import progress_bars
from training.foreground.signals import steered_by_signals
from training.foreground.train import Order, train
from training.settings.recipes import parse_flags

AS_GIVEN = ("phase", "recipe", "seed", "inherit", "rounds", "minutes", "start_over", "from_run", "parent")


class Command(base.Command):
    help = (
        "Train with no server: BC and then PPO, for each stage. Ctrl-C pauses, and running it again resumes."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_training_arguments(parser)
        base.add_start_arguments(parser)
        minutes_help = "Interrupt each phase after M minutes."
        parser.add_argument("--minutes", type=base.number(float, 0), metavar="M", help=minutes_help)
        over_help = (
            "Clear the first stage and train it afresh. The best of each of its phases is kept as a pin."
        )
        parser.add_argument("--start-over", action="store_true", help=over_help)
        repeat_help = "Repeat the phase that this run.json describes, in a fresh data folder."
        parser.add_argument("--from-run", metavar="FILE", help=repeat_help)
        parent_help = (
            "With --from-run: the checkpoint that it started from. Default: the parent.pt beside it."
        )
        parser.add_argument("--parent", metavar="FILE", help=parent_help)

    def handle(self, *args: Any, **options: Any) -> None:
        sizes = () if options["stage"] is None else base.board_sizes(str(options["stage"]))
        order = Order(sizes, parse_flags(options["set"]), **{name: options[name] for name in AS_GIVEN})
        with steered_by_signals(patient=True) as host, progress_bars() as shown:
            outcome = train(order, host, shown)
        self.report(options, outcome.document, *outcome.lines)
