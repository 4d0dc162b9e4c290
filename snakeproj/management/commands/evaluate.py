from argparse import ArgumentParser
from typing import Any

from rich.table import Table

from snakeproj.management import base
from snakeproj.management.display import GamesBar, progress_bars
from training.policies.names import find_policy
from training.scores import Score, shared_size


class Command(base.Command):
    help = "Play whole games with a policy's bare argmax, on seeds that no training or ranking has used."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("policy", metavar="POLICY", help=base.POLICY_HELP)
        base.add_games_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        size = base.asked_size(options)
        policy = find_policy(options["policy"], or_file=True).load()
        size = size or shared_size([policy.size])
        # Not at the top, so that a refusal does not wait for the engine to load.
        from training.evaluation.scoring import play_unseen_games, report

        with progress_bars() as shown:
            monitor = GamesBar(shown, options["policy"])
            score = report(play_unseen_games(policy, size, options["games"], options["seed"], monitor))
        result = {"policy": options["policy"], "seed": options["seed"], **vars(score)}
        self.report(options, result, f"{options['policy']} on {size}×{size}", _table(score))


def _table(score: Score) -> Table:
    (low, high), steps = map(base.percent, score.win_rate_interval), score.mean_steps_to_win
    table = Table.grid(padding=(0, 2))
    table.add_row(
        "Wins",
        f"{score.wins} of {score.games}: {base.percent(score.win_rate)} (95% interval {low} to {high})",
    )
    table.add_row("Steps a win", "--" if steps is None else f"{steps:,.1f}")
    table.add_row("Mean coverage", base.percent(score.mean_coverage))
    table.add_row("Endings", ", ".join(f"{reason} {count}" for reason, count in score.end_reasons.items()))
    return table
