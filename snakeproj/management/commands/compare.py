from argparse import ArgumentParser
from typing import Any

from rich import box
from rich.table import Table

from snakeproj.management import base
from snakeproj.management.display import GamesBar, progress_bars, with_interval
from stages.errors import BadParameter
from training.policies.names import find_policy
from training.scores import MAX_POLICIES, MIN_POLICIES, Standings, shared_size


class Command(base.Command):
    help = "Play policies on the same seeds, and say whether one is better."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("policies", nargs="+", metavar="POLICY", help=base.POLICY_HELP)
        base.add_games_arguments(parser)
        base.allow_flags_between_operands(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        names, games, seed = options["policies"], options["games"], options["seed"]
        size = base.asked_size(options)
        if not MIN_POLICIES <= len(names) <= MAX_POLICIES:
            message = f"Give {MIN_POLICIES} to {MAX_POLICIES} policies to compare, not {len(names)}."
            raise BadParameter("bad_parameter", message)
        # All are loaded before any plays, so that a run beside this cannot trim one meanwhile.
        policies = [find_policy(name, or_file=True).load() for name in names]
        size = size or shared_size([policy.size for policy in policies])
        from training.evaluation.comparison import compare_outcomes
        from training.evaluation.scoring import play_unseen_games

        with progress_bars() as shown:
            outcomes = [
                play_unseen_games(policy, size, games, seed, GamesBar(shown, name))
                for name, policy in zip(names, policies, strict=True)
            ]
        asked = {"policies": names, "size": size, "games": games, "seed": seed}
        result = compare_outcomes(names, outcomes)
        title = f"{games} games each on {size}×{size}, on the same seeds"
        self.report(
            options, asked | vars(result), title, _scores(result), _differences(result), *_verdicts(result)
        )


def _scores(result: Standings) -> Table:
    headings = ("Policy", "Wins", "Win rate (95% interval)", "Steps a win (95% interval)", "Coverage")
    table = Table(*headings, box=box.SIMPLE_HEAD)
    for score in result.scores:
        rate = with_interval(base.percent, score.win_rate, score.win_rate_interval)
        steps = with_interval("{:,.1f}".format, score.mean_steps_to_win, score.steps_to_win_interval)
        table.add_row(score.policy, str(score.wins), rate, steps, base.percent(score.mean_coverage))
    return table


def _differences(result: Standings) -> Table:
    level = f"{result.confidence * 100:.4g}%"
    headings = (f"Difference ({level} interval)", "Win rate", "Steps, where both won", "Coverage")
    table, names = Table(*headings, box=box.SIMPLE_HEAD), [score.policy for score in result.scores]
    for pair in result.pairs:
        rate, coverage = (
            with_interval("{:+.1%}".format, it.mean, it.interval) for it in (pair.win_rate, pair.coverage)
        )
        steps = with_interval("{:+,.1f}".format, **vars(pair.steps_to_win)) if pair.steps_to_win else "--"
        table.add_row(f"{names[pair.first]} − {names[pair.second]}", rate, steps, coverage)
    return table


def _verdicts(result: Standings) -> list[str]:
    each = [f"  {pair.verdict.text}" for pair in result.pairs]
    return [result.verdict.text, *(each if len(each) > 1 else [])]
