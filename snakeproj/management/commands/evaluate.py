from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from rich.table import Table

from rollouts.recording import file_name, write_rollout
from rollouts.schema import Rollout
from rollouts.starts import starts_of
from snakeproj.management import base, contests, destinations
from snakeproj.management.display import GamesBar, caveats, progress_bars
from snakeproj.management.score_tables import from_starts, starts_caveats
from stages.storage.records import fields_of
from training.policies.names import find_policy
from training.scores import Score


class Command(base.Command):
    help = "Play whole games with a policy's bare argmax, on seeds that no training or ranking has used."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("policy", metavar="POLICY", help=base.POLICY_HELP)
        contests.add_arguments(parser)
        parser.add_argument("--record", metavar="DIR", help="Keep each game there, as a rollout file.")

    def handle(self, *args: Any, **options: Any) -> None:
        name, size = options["policy"], base.asked_size(options)
        starts = starts_of(options["starts"], options["start_length"])
        folder = None if options["record"] is None else destinations.check_folder(options["record"])
        policy = (named := find_policy(name, or_file=True)).load()
        # Not at the top, so that a refusal does not wait for the engine to load.
        from training.evaluation.contest import Contest
        from training.evaluation.scoring import report

        contest = Contest.of(
            [policy], size, options["games"], options["seed"], options["move_seconds"], starts
        )
        with progress_bars() as shown:
            bar = GamesBar(shown, name)
            keep = partial(_keep, folder) if folder else None
            score = report(
                contest.record(policy, named.summary(), keep, bar) if keep else contest.play(policy, bar),
                starts,
            )
        result = {"policy": name, "seed": options["seed"], **fields_of(score)}
        title = f"{name} on {score.size}×{score.size}{from_starts(score)}"
        self.report(options, result, title, _table(score), *caveats(name, score), *starts_caveats(score))


def _keep(folder: Path, index: int, game: Rollout) -> None:
    write_rollout(folder / file_name(game), game, durable=False)


def _table(score: Score) -> Table:
    low, high = map(base.percent, score.win_rate_interval)
    table = Table.grid(padding=(0, 2))
    table.add_row(
        "Wins",
        f"{score.wins} of {score.games}: {base.percent(score.win_rate)} (95% interval {low} to {high})",
    )
    table.add_row("Steps a win", base.tenths(score.mean_steps_to_win))
    table.add_row("Mean coverage", base.percent(score.mean_coverage))
    table.add_row("Endings", ", ".join(f"{reason} {count}" for reason, count in score.end_reasons.items()))
    return table
