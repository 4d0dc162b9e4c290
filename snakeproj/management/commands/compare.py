from argparse import ArgumentParser
from collections import Counter
from typing import Any

from rich import box
from rich.table import Table

from snakeproj.management import base, destinations
from snakeproj.management.display import GamesBar, caveats, progress_bars, with_interval
from stages.storage import files
from training.policies.names import find_policy
from training.scores import PolicyScore, Standings, check_field

A_FEW = 3
HEADINGS = ("Policy", "Wins", "Win rate (95% interval)", "Steps a win (95% interval)", "Coverage")
RANKS = "A rank is one more than the number of policies that are clearly better. `=` marks a tie."


class Command(base.Command):
    help = "Play policies on the same seeds, and say whether one is better."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("policies", nargs="+", metavar="POLICY", help=base.POLICY_HELP)
        base.add_games_arguments(parser)
        parser.add_argument("--csv", metavar="FILE", help="Write the leaderboard.")
        base.allow_flags_between_operands(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        names, games, seed, size = (
            options["policies"],
            options["games"],
            options["seed"],
            base.asked_size(options),
        )
        check_field(len(names))
        csv = None if options["csv"] is None else destinations.check_file(options["csv"], "table", *names)
        # All are loaded before any plays, so that a run beside this cannot trim one meanwhile.
        named = [find_policy(name, or_file=True) for name in names]
        policies = [one.load(may_be_broken=True) for one in named]
        from training.evaluation.comparison import compare_outcomes
        from training.evaluation.contest import Contest

        contest = Contest.of(policies, size, games, seed, options["move_seconds"])
        with progress_bars() as shown:
            outcomes = [
                contest.play(it, GamesBar(shown, name)) for name, it in zip(names, policies, strict=True)
            ]
        result = compare_outcomes(names, outcomes)
        if csv:
            files.write_bytes(csv, result.leaderboard_csv())
        asked = {"policies": names, "size": contest.size, "games": games, "seed": seed}
        title = f"{games} games each on {contest.size}×{contest.size}, on the same seeds"
        notes = [line for score in result.scores for line in caveats(score.policy, score)]
        if len(names) <= A_FEW:
            tables: list[Table | str] = [_scores(result), _differences(result), *notes, *_verdicts(result)]
        else:
            tables = [_leaderboard(result), RANKS, *notes, result.verdict.text]
        self.report(options, asked | vars(result), title, *tables)


def _row(score: PolicyScore) -> list[str]:
    rate = with_interval(base.percent, score.win_rate, score.win_rate_interval)
    steps = with_interval("{:,.1f}".format, score.mean_steps_to_win, score.steps_to_win_interval)
    name = f"{score.policy} (assisted)" if score.assisted else score.policy
    return [name, str(score.wins), rate, steps, base.percent(score.mean_coverage)]


def _scores(result: Standings) -> Table:
    table = Table(*HEADINGS, box=box.SIMPLE_HEAD)
    for score in result.scores:
        table.add_row(*_row(score))
    return table


def _leaderboard(result: Standings) -> Table:
    table, ranks = (
        Table("Rank", *HEADINGS, box=box.SIMPLE_HEAD),
        Counter(it.rank for it in result.leaderboard),
    )
    for place in result.leaderboard:
        table.add_row(f"{place.rank}{'=' * (ranks[place.rank] > 1)}", *_row(result.scores[place.policy]))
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
