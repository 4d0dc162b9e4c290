"""Experiments as the terminal shows them."""

from collections.abc import Iterator

from rich import box
from rich.console import RenderableType
from rich.table import Table

from snakeproj.management.base import percent, tenths
from snakeproj.management.display import gap, with_interval
from stages.terms import duration
from training.evaluation.over_seeds import Means
from training.runs.experiments.report import Report, TrialReport
from training.runs.kinds.experiment import ExperimentSummary
from training.scores import Score

MOST_TRIALS_SHOWN = 60


def _table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD)
    for title in headings:
        table.add_column(title, overflow="fold")  # a name that is cut short could not be typed again
    return table


def listing(summaries: list[ExperimentSummary]) -> RenderableType:
    table = _table("Number", "Name", "Status", "Trials ended", "Note")
    for one in summaries:
        ended = f"{one.trials_ended} of {one.trial_count}"
        table.add_row(str(one.number), one.name, one.status, ended, one.note.partition("\n")[0])
    return table if summaries else "There is no experiment yet."


def heading(summary: ExperimentSummary) -> Iterator[str]:
    failed = f", {summary.trials_failed} of them by failing" if summary.trials_failed else ""
    ended = f"{summary.trials_ended} of {summary.trial_count} trials have ended{failed}"
    yield f"Experiment {summary.number}, '{summary.name}', is {summary.status}: {ended}."
    yield from filter(None, (summary.note, summary.last_error))


def answer(summary: ExperimentSummary, found: Report) -> Iterator[RenderableType]:
    """The verdict comes last, where the eye is when a command ends."""
    yield from heading(summary)
    yield _trials(found) if summary.trial_count <= MOST_TRIALS_SHOWN else "--csv and --json list the trials."
    if design := summary.design:
        size = design.sizes[-1]
        yield f"On {design.games} unseen games on {size}×{size}. The intervals are 95%, over seeds."
    yield _variants(found)
    if found.differences:
        yield _differences(found)
    yield from found.help_in_words()
    yield from (f"Note: {warning}" for variant in found.variants for warning in variant.warnings())
    verdicts = [pair.verdict for pair in found.differences]
    clear = (f"  {verdict.text}" for verdict in verdicts if verdict.better or verdict.key.startswith("only_"))
    yield from (found.verdict.text, *(clear if len(found.differences) > 1 else ()))
    if summary.status in ("paused", "crashed", "failed"):
        yield f"`experiment run {summary.number}` goes on."
    elif summary.status == "completed" and summary.trials_to_retry:
        yield f"`experiment run {summary.number}` tries {summary.trials_to_retry} of the failed again."


def _trials(found: Report) -> Table:
    table = _table("Variant", "Seed", "Status", "Time", "Best checkpoint", "Last checkpoint", "Policy")
    for variant in found.variants:
        for trial in variant.trials:
            time, last = duration(trial.seconds) if trial.seconds else "", _score(trial.last_score)
            policy = trial.policy or (trial.error.message if trial.error else "")
            table.add_row(variant.label, str(trial.seed), trial.status, time, _best(trial), last, policy)
    return table


def _best(trial: TrialReport) -> str:
    if trial.held_out_agreement is not None:
        return f"{_score(trial.score)}, {percent(trial.held_out_agreement)} agreement"
    return _score(trial.score) + (" (the starting weights)" if trial.best_is_start else "")


def _score(score: Score | None) -> str:
    if score is None:
        return ""
    if score.mean_steps_to_win is None:
        return f"0 won, coverage {percent(score.mean_coverage)}"
    return f"{score.wins} won, {score.mean_steps_to_win:,.0f} steps"


def _variants(found: Report) -> Table:
    table = _table("Variant", "Seeds", "Checkpoint", "Win rate", "Coverage", "Steps a win")
    scored = [variant for variant in found.variants if variant.win_rate.seeds]
    for variant in sorted(scored, key=lambda variant: -(variant.win_rate.mean or 0)):
        label = variant.label + (" (confirming)" if variant.games_seed else "")
        table.add_row(label, str(variant.win_rate.seeds), "best", *_means(variant))
        table.add_row("", "", "last", *_means(variant.last))
    return table


def _means(means: Means) -> list[str]:
    shares = (with_interval(percent, it.mean, it.interval) for it in (means.win_rate, means.mean_coverage))
    return [*shares, with_interval(tenths, means.steps_to_win.mean, means.steps_to_win.interval)]


def _differences(found: Report) -> Table:
    title = f"Difference of the best, paired by seed ({found.confidence * 100:.4g}% interval)"
    table = _table(title, "Seeds", "Win rate", "Coverage", "Steps a win")
    for pair in found.differences:
        shares = gap(pair.win_rate, "{:+.1%}"), gap(pair.mean_coverage, "{:+.1%}")
        names = " − ".join(found.variants[number - 1].label for number in (pair.first, pair.second))
        table.add_row(names, str(pair.seeds), *shares, gap(pair.steps_to_win, "{:+,.1f}"))
    return table
