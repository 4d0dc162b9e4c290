from argparse import ArgumentParser
from typing import Any

from rich.table import Table

import training
from snakeproj.management import base
from snakeproj.management.arguments import POLICY_HELP, add_games_arguments, asked_size
from snakeproj.management.display import GamesBar, progress_bars
from stages.storage.files import Document
from training.evaluation.records import shared_size
from training.runs.policy_names import resolve_policy


class Command(base.Command):
    help = "Play whole games with a policy's bare argmax, on seeds that no training or ranking has used."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("policy", metavar="POLICY", help=POLICY_HELP)
        add_games_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        size = asked_size(options)
        policy = training.load_policy(resolve_policy(options["policy"]))
        size = size or shared_size([policy.size])
        # Not at the top, so that a refusal does not wait for the engine to load.
        from training.evaluation.scoring import evaluate_policy

        with progress_bars() as shown:
            monitor = GamesBar(shown, options["policy"])
            figures = evaluate_policy(policy, size, options["games"], options["seed"], monitor)
        result = {"policy": options["policy"], "size": size, "seed": options["seed"], **figures}
        self.report(options, result, f"{options['policy']} on {size}×{size}", _table(result))


def _table(result: Document) -> Table:
    low, high = map(base.percent, result["win_rate_interval"])
    rate, steps = base.percent(result["wins"] / result["games"]), result.get("mean_steps_to_win")
    table = Table.grid(padding=(0, 2))
    table.add_row("Wins", f"{result['wins']} of {result['games']}: {rate} (95% interval {low} to {high})")
    table.add_row("Steps a win", "--" if steps is None else f"{steps:,.1f}")
    table.add_row("Mean coverage", base.percent(result["mean_coverage"]))
    endings = ", ".join(f"{reason} {count}" for reason, count in result["end_reasons"].items() if count)
    table.add_row("Endings", endings)
    return table
