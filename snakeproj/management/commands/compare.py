from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from typing import Any

from rich import box
from rich.table import Table

from rollouts.starts import starts_of
from snakeproj.management import base, contests, destinations
from snakeproj.management.display import GamesBar, caveats, gap, progress_bars, with_interval
from snakeproj.management.score_tables import from_starts, starts_caveats
from stages.storage import files
from training.policies.names import find_policy
from training.scores import PolicyScore, Standings, check_field

A_FEW = 3
HEADINGS = ("Policy", "Wins", "Win rate (95% interval)", "Steps a win (95% interval)", "Coverage")
RANKS = "In order of wins, but after any policy that is clearly better. `=` marks a tie."


class Command(base.Command):
    help = "Play policies on the same seeds, and say whether one is better."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("policies", nargs="+", metavar="POLICY", help=base.POLICY_HELP)
        contests.add_arguments(parser)
        parser.add_argument("--csv", metavar="FILE", help="Write the leaderboard.")
        base.allow_flags_between_operands(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        names, games, seed = options["policies"], options["games"], options["seed"]
        size = base.asked_size(options)
        check_field(len(names))
        starts, inputs = starts_of(options["starts"], options["start_length"]), [*names, options["starts"]]
        csv = None if options["csv"] is None else destinations.check_file(options["csv"], "table", *inputs)
        named = [find_policy(name, or_file=True) for name in names]
        from training.evaluation.contest import Contest, compare_outcomes, load_entrants

        # All are loaded before any plays, so that a run beside this cannot trim one meanwhile.
        policies = load_entrants(entrant.load for entrant in named)
        contest = Contest.of(policies, size, games, seed, options["move_seconds"], starts)
        with progress_bars() as shown:
            outcomes = [
                contest.play(it, GamesBar(shown, name)) for name, it in zip(names, policies, strict=True)
            ]
        result = compare_outcomes(names, outcomes, starts=starts)
        if csv:
            files.write_bytes(csv, result.leaderboard_csv())
        asked = {"policies": names, **contest.terms(seed)}
        board = f"{contest.size}×{contest.size}{from_starts(result.scores[0])}"
        title = f"{games} games each on {board}, on the same seeds"
        self.report(options, asked | vars(result), title, *_answer(result))


def _answer(result: Standings) -> Iterator[Table | str]:
    is_ranked = len(result.scores) > A_FEW
    yield _scores(result, is_ranked)
    yield RANKS if is_ranked else _differences(result)
    for score in result.scores:
        yield from caveats(score.policy, score) if score.forfeits < score.games else ()
    yield from starts_caveats(result.scores[0])
    yield result.verdict.text
    if is_ranked:  # why a quicker policy stands below the leader
        leader = result.leaderboard[0].policy
        own = (pair.verdict for pair in result.pairs if leader in (pair.first, pair.second))
        yield from (f"  {verdict.text}" for verdict in own if verdict.key.startswith("only_"))
    elif len(result.pairs) > 1:
        yield from (f"  {pair.verdict.text}" for pair in result.pairs)


def _row(score: PolicyScore) -> list[str]:
    rate = with_interval(base.percent, score.win_rate, score.win_rate_interval)
    steps = with_interval(base.tenths, score.mean_steps_to_win, score.steps_to_win_interval)
    name = f"{score.policy} (assisted)" if score.assisted else score.policy
    fault = [score.fault] if score.forfeits == score.games else []
    return [name, str(score.wins), rate, steps, base.percent(score.mean_coverage), *fault]


def _scores(result: Standings, is_ranked: bool) -> Table:
    table = Table(*["Rank"] * is_ranked, *HEADINGS, box=box.SIMPLE_HEAD)
    if any(score.forfeits == score.games for score in result.scores):
        table.add_column("Forfeited every game", overflow="fold")
    ranks = Counter(place.rank for place in result.leaderboard)
    for place in result.leaderboard:
        rank = f"{place.rank}{'=' * (ranks[place.rank] > 1)}"
        table.add_row(*[rank] * is_ranked, *_row(result.scores[place.policy]))
    return table


def _differences(result: Standings) -> Table:
    level = f"{result.confidence * 100:.4g}%"
    headings = (f"Difference ({level} interval)", "Win rate", "Steps, where both won", "Coverage")
    table, names = Table(*headings, box=box.SIMPLE_HEAD), [score.policy for score in result.scores]
    for pair in result.pairs:
        rate, coverage = gap(pair.win_rate, "{:+.1%}"), gap(pair.coverage, "{:+.1%}")
        steps = gap(pair.steps_to_win, "{:+,.1f}")
        table.add_row(f"{names[pair.first]} − {names[pair.second]}", rate, steps, coverage)
    return table
