"""A score and a comparison, as a terminal shows them."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich import box
from rich.console import Console, ConsoleOptions, RenderableType
from rich.table import Column, Table

from snakeproj.management.base import percent, tenths
from snakeproj.management.display import caveats, gap, with_interval
from training.scores import A_FEW, ComparisonResult, Place, Score, Standings

RANKS = "In order of wins, but after any policy that is clearly better. `=` marks a tie."
RATE, STEPS = "Win rate (95% interval)", "Steps a win (95% interval)"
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


def comparison_in_parts(result: ComparisonResult) -> Iterator[RenderableType]:
    first, is_ranked = result.scores[0], len(result.scores) > A_FEW
    yield f"{first.games} games each on {_board(first)}, on the same seeds"
    yield _Leaderboard(result)
    if is_ranked:
        yield RANKS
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


@dataclass(frozen=True)
class _Leaderboard:
    """Lays itself out for the terminal's width."""

    result: ComparisonResult

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Table | str]:
        is_wide, is_ranked = options.max_width >= WIDE, len(self.result.scores) > A_FEW
        rows = [self._row(place, is_wide) for place in self.result.leaderboard]
        rank = ["Rank"] * is_ranked
        if is_wide:
            yield _table(rows, *rank, "Policy", "Wins", RATE, STEPS, "Coverage", "A move", "Losses")
            return
        if is_ranked:
            yield _table(rows, *rank, "Policy", "Wins", "Steps a win", "Coverage", "A move", "Losses")
            yield "A wider terminal, or --csv, has the intervals."
        else:
            yield _table(rows, "Policy", "Wins", RATE, STEPS, "Coverage")
            yield _table(rows, "Policy", "A move", "Losses")
        for score in self.result.scores:
            if score.forfeits == score.games:
                yield f"{score.policy}: {score.fault}"

    def _row(self, place: Place, has_room: bool) -> dict[str, str]:
        """One that forfeited every game, as when it cannot be loaded, has the reason in its own row."""
        score = self.result.scores[place.policy]
        is_tied = sum(other.rank == place.rank for other in self.result.leaderboard) > 1
        lost = ", ".join(
            f"{reason} {count}" for reason, count in score.end_reasons.items() if reason != "win"
        )
        return {
            "Rank": f"{place.rank}{'=' * is_tied}",
            "Policy": f"{score.policy} (assisted)" if score.assisted else score.policy,
            "Wins": str(score.wins),
            RATE: with_interval(percent, score.win_rate, score.win_rate_interval),
            STEPS: with_interval(tenths, score.mean_steps_to_win, score.steps_to_win_interval),
            "Steps a win": tenths(score.mean_steps_to_win),
            "Coverage": percent(score.mean_coverage),
            "A move": _time(self.result.time_of(place.policy)),
            "Losses": score.fault if has_room and score.forfeits == score.games else lost or "--",
        }


def _table(rows: list[dict[str, str]], *names: str) -> Table:
    """What is too long is folded, never cut."""
    columns = [Column(name, overflow="fold") for name in names]
    table = Table(*columns, box=box.SIMPLE_HEAD, collapse_padding=True, pad_edge=False)
    for row in rows:
        table.add_row(*(row[name] for name in names))
    return table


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
