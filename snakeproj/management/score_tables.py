"""A score and a comparison, as a terminal shows them."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterator

from rich import box
from rich.table import Column, Table

from snakeproj.management.base import percent, tenths
from snakeproj.management.display import caveats, gap, with_interval
from training.scores import A_FEW, ComparisonResult, PolicyScore, Score, Standings

RANKS = "In order of wins, but after any policy that is clearly better. `=` marks a tie."
WIDE = 130  # columns. In a narrower terminal, a leaderboard's intervals would wrap every row


def score_in_parts(name: str, score: Score) -> Iterator[Table | str]:
    low, high = map(percent, score.win_rate_interval)
    table = Table.grid(padding=(0, 2))
    table.add_row(
        "Wins", f"{score.wins} of {score.games}: {percent(score.win_rate)} (95% interval {low} to {high})"
    )
    table.add_row("Steps a win", tenths(score.mean_steps_to_win))
    table.add_row("Mean coverage", percent(score.mean_coverage))
    table.add_row("Endings", ", ".join(f"{reason} {count}" for reason, count in score.end_reasons.items()))
    yield f"{name} on {_board(score)}"
    yield table
    yield from caveats(name, score)
    yield from _starts_caveats(score)


def comparison_in_parts(result: ComparisonResult) -> Iterator[Table | str]:
    first, is_ranked = result.scores[0], len(result.scores) > A_FEW
    is_cramped = is_ranked and sys.stderr.isatty() and shutil.get_terminal_size().columns < WIDE
    yield f"{first.games} games each on {_board(first)}, on the same seeds"
    yield _leaderboard(result, is_ranked, with_intervals=not is_cramped)
    if is_ranked:
        yield f"{RANKS} --csv has the intervals." if is_cramped else RANKS
    elif result.pairs:
        yield _differences(result)
    for score in result.scores:
        yield from caveats(score.policy, score) if score.forfeits < score.games else ()
    yield from _starts_caveats(first)
    if result.pairs:
        yield from _verdicts(result, is_ranked)
    if result.not_played:
        yield f"Interrupted, so these are left out: {', '.join(result.not_played)}"


def _board(score: Score) -> str:
    return f"{score.size}×{score.size}" + (f", from {score.starts}" if score.starts else "")


def _starts_caveats(score: Score) -> Iterator[str]:
    positions = score.starts.positions if score.starts else None
    if positions and positions > score.games:
        yield f"Only the first {score.games:,} of the {positions:,} starts were played: raise --games."
    if positions:
        yield "The intervals allow for other food, but not for other starts than these."


def _verdicts(result: Standings, is_ranked: bool) -> Iterator[str]:
    yield result.verdict.text
    if is_ranked:  # why a quicker policy stands below the leader
        leader = result.leaderboard[0].policy
        own = (pair.verdict for pair in result.pairs if leader in (pair.first, pair.second))
        yield from [f"  {verdict.text}" for verdict in own if verdict.key.startswith("only_")][:A_FEW]
    elif len(result.pairs) > 1:
        yield from (f"  {pair.verdict.text}" for pair in result.pairs)


def _leaderboard(result: ComparisonResult, is_ranked: bool, with_intervals: bool) -> Table:
    rows, ranks = [], Counter(place.rank for place in result.leaderboard)
    for place in result.leaderboard:
        score = result.scores[place.policy]
        rank = {"Rank": f"{place.rank}{'=' * (ranks[place.rank] > 1)}"} if is_ranked else {}
        rest = {"A move": _time(result.time_of(place.policy)), "Losses": _losses(score)}
        rows.append(rank | _figures(score, with_intervals) | rest)
    # A name or a reason is folded, never cut, and no figure gives way to one.
    columns = [Column(name, overflow="fold", no_wrap=name not in ("Policy", "Losses")) for name in rows[0]]
    table = Table(*columns, box=box.SIMPLE_HEAD, collapse_padding=True, pad_edge=False)
    for row in rows:
        table.add_row(*row.values())
    return table


def _figures(score: PolicyScore, with_intervals: bool) -> dict[str, str]:
    name = f"{score.policy} (assisted)" if score.assisted else score.policy
    rate = with_interval(percent, score.win_rate, score.win_rate_interval)
    steps = with_interval(tenths, score.mean_steps_to_win, score.steps_to_win_interval)
    middle = {"Win rate\n(95% interval)": rate, "Steps a win\n(95% interval)": steps}
    if not with_intervals:
        middle = {"Steps a win": tenths(score.mean_steps_to_win)}
    return {"Policy": name, "Wins": str(score.wins), **middle, "Coverage": percent(score.mean_coverage)}


def _losses(score: Score) -> str:
    """One that forfeited every game, as when it cannot be loaded, has the reason in its own row."""
    if score.forfeits == score.games:
        return score.fault
    lost = (f"{reason} {count}" for reason, count in score.end_reasons.items() if reason != "win")
    return ", ".join(lost) or "--"


def _time(seconds: float | None) -> str:
    if seconds is None:
        return "--"
    for unit, length in (("s", 1), ("ms", 1e-3)):
        if seconds >= length:
            return f"{seconds / length:,.1f} {unit}"
    return f"{seconds * 1e6:.1f} µs"


def _differences(result: Standings) -> Table:
    level = f"{result.confidence * 100:.4g}%"
    headings = (f"Difference ({level} interval)", "Win rate", "Steps, where both won", "Coverage")
    table, names = Table(*headings, box=box.SIMPLE_HEAD), [score.policy for score in result.scores]
    for pair in result.pairs:
        rate, coverage = gap(pair.win_rate, "{:+.1%}"), gap(pair.coverage, "{:+.1%}")
        steps = gap(pair.steps_to_win, "{:+,.1f}")
        table.add_row(f"{names[pair.first]} − {names[pair.second]}", rate, steps, coverage)
    return table
