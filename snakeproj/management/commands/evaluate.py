import math
import sys
from argparse import ArgumentParser, ArgumentTypeError
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from rollouts.recording import file_name, write_rollout
from rollouts.schema import Rollout
from rollouts.starts import starts_of
from snakeproj.management import base, contests, destinations
from snakeproj.management.display import GamesBar, progress_bars
from snakeproj.management.score_tables import score_in_parts
from stages.storage.records import fields_of
from stages.terms import tidy
from training.policies.names import find_policy
from training.scores import Score

BELOW_MINIMUM = 3  # an exit status. An error's is 1, and 2 is that of `uv run` and of Python for theirs


class Command(base.Command):
    help = "Play whole games with a policy's bare argmax, on seeds that no training or ranking has used."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("policy", metavar="POLICY", help=base.POLICY_HELP)
        contests.add_arguments(parser)
        parser.add_argument("--record", metavar="DIR", help="Keep each game there, as a rollout file.")
        for flag, figure in (("--min-win-rate", "win rate"), ("--min-coverage", "mean coverage")):
            meaning = f"Exit with {BELOW_MINIMUM} if the {figure} is below this, such as 0.9 or 90%%."
            parser.add_argument(flag, type=_share, metavar="SHARE", help=meaning)

    def handle(self, *args: Any, **options: Any) -> None:
        name, least = options["policy"], (options["min_win_rate"], options["min_coverage"])
        score = _play(options)
        result = {"policy": name, "seed": options["seed"], **fields_of(score)}
        shortfalls = _shortfalls(score, *least)
        if least != (None, None):
            result["passed"] = not shortfalls
        self.report(options, result, *score_in_parts(name, score))
        if shortfalls:
            print(f"Failed: {', and '.join(shortfalls)}.", file=sys.stderr)
            sys.exit(BELOW_MINIMUM)


def _play(options: dict[str, Any]) -> Score:
    size, starts = base.asked_size(options), starts_of(options["starts"], options["start_length"])
    folder = None if options["record"] is None else destinations.check_folder(options["record"])
    named = find_policy(options["policy"], or_file=True)
    policy = named.load()
    # Not at the top, so that a refusal does not wait for the engine to load.
    from training.evaluation.contest import Contest
    from training.evaluation.scoring import report

    contest = Contest.of([policy], size, options["games"], options["seed"], options["move_seconds"], starts)
    with progress_bars() as shown:
        bar = GamesBar(shown, options["policy"])
        if folder:
            return report(contest.record(policy, named.summary(), partial(_keep, folder), bar), starts)
        return report(contest.play(policy, bar), starts)


def _keep(folder: Path, index: int, game: Rollout) -> None:
    write_rollout(folder / file_name(game), game, durable=False)


def _share(text: str) -> float:
    """A bare 90 is refused, since a bare 1 could then mean 1% or all."""
    number = tidy(text)
    with suppress(ValueError):
        share = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
        if 0 <= share <= 1:
            return share
    raise ArgumentTypeError(f"must be from 0 to 1, as in 0.9, or end in %, as in 90%, not {text!r}")


def _shortfalls(score: Score, win_rate: float | None, coverage: float | None) -> list[str]:
    figures = ("win rate", score.win_rate, win_rate), ("mean coverage", score.mean_coverage, coverage)
    return [
        f"the {name}, {100 * found:g}%, is below {100 * least:g}%"
        for name, found, least in figures
        if least is not None and found < least and not math.isclose(found, least)
    ]
