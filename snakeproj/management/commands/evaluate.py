from argparse import ArgumentParser
from typing import Any

from rich.table import Table

import training
from snakeproj.management import base
from snakeproj.management.arguments import board_size, seed
from snakeproj.management.display import GamesBar, progress_bars
from stages.storage.files import Document
from stages.terms import DEFAULT_SIZES
from training.runs.policy_names import resolve_policy


class Command(base.Command):
    help = "Play whole games with a policy's bare argmax, on seeds that no training or ranking has used."

    def add_arguments(self, parser: ArgumentParser) -> None:
        names = "A .pt file, 10/ppo/best, 10/bc/latest, 10/bc/000000012, teacher:tree or teacher:cycle."
        parser.add_argument("policy", metavar="POLICY", help=names)
        parser.add_argument("--size", metavar="N", help="Default: the policy's own; for a teacher, 10.")
        games = base.number(int, 1)
        parser.add_argument("--games", type=games, default=100, metavar="G", help="Default: 100.")
        parser.add_argument("--seed", type=seed, default=0, metavar="S", help="Picks the games. Default: 0.")

    def handle(self, *args: Any, **options: Any) -> None:
        asked_size = None if options["size"] is None else board_size(options["size"])
        policy = training.load_policy(resolve_policy(options["policy"]))
        size = asked_size or policy.size or DEFAULT_SIZES[0]
        # Not at the top, so that a refusal does not wait for the engine to load.
        from training.learners.evaluation import evaluate_policy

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
