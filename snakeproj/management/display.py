"""Progress bars and log lines, on standard error."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars

from snakeproj.management.base import percent, plain_console
from stages.formats.phase import PhaseFolder
from stages.terms import as_text, duration
from training.monitoring import Activity, Unwatched
from training.policies.outside.user_code import printing_as_text
from training.runs.lifecycle.monitor import RunProgress
from training.scores import Difference, Score


class _LinesAboveBars(logging.Handler):
    def __init__(self, shown: bars.Progress) -> None:
        super().__init__(logging.INFO)
        self._console = shown.console

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno < logging.ERROR:  # an error ends the command, which prints it once
            style = "yellow" if record.levelno == logging.WARNING else None
            self._console.print(as_text(record.getMessage()), style=style, soft_wrap=True)


@contextmanager
def progress_bars(only_from: str = "training") -> Iterator[bars.Progress]:
    """Warnings are always shown, and other lines if their logger's name begins with `only_from`."""
    console = plain_console(sys.stderr)
    shown = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
        bars.TextColumn("{task.fields[note]}", markup=False),
        console=console,
        refresh_per_second=4,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    logger, handler = logging.getLogger("training"), _LinesAboveBars(shown)
    handler.addFilter(lambda record: record.name.startswith(only_from) or record.levelno > logging.INFO)
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    if console.is_terminal:
        shown.start()
    try:
        with printing_as_text():  # anew, since the bars put a stream of their own in its place
            yield shown
    finally:
        logger.removeHandler(handler)
        if console.is_terminal:
            shown.stop()


class PhaseBars:
    """One bar for a phase's rounds, and one below it for what the round is doing."""

    def __init__(self, shown: bars.Progress, folder: PhaseFolder) -> None:
        self._shown = shown
        self._rounds = shown.add_task(str(folder), total=None, note="")
        self._activity = shown.add_task("  starting", total=None, note="")

    def update(self, progress: RunProgress) -> None:
        runtime, score = progress.runtime, progress.last_eval
        note = f"coverage {percent(score.coverage)}, won {score.wins}/{score.games}" if score else ""
        if score and score.steps_to_win:
            note += f", {score.steps_to_win} steps a win"
        if runtime.to_budget and runtime.estimate and runtime.estimate.remaining_seconds:
            note = f"{note}, about {duration(runtime.estimate.remaining_seconds)} left".removeprefix(", ")
        self._shown.update(self._rounds, completed=progress.rounds, total=progress.target_rounds, note=note)
        doing = f"  {(runtime.activity or '').replace('_', ' ')}"
        stopping = "stopping; Ctrl-C again skips the eval" if runtime.status == "stopping" else ""
        self._shown.update(
            self._activity,
            description=doing,
            completed=runtime.done,
            total=runtime.total or None,
            note=stopping,
        )

    def close(self) -> None:
        self._shown.remove_task(self._activity)
        self._shown.stop_task(self._rounds)


class GamesBar(Unwatched):
    """A monitor for games played outside a run."""

    def __init__(self, shown: bars.Progress, title: str) -> None:
        self._shown, self._task = shown, shown.add_task(as_text(title), total=None, note="")

    def report(self, activity: Activity, done: int, total: int) -> None:
        self._shown.update(self._task, completed=done, total=total)


def checkpoint_in_words(checkpoint_id: str) -> str:
    return checkpoint_id if int(checkpoint_id) else f"{checkpoint_id} (the starting weights)"


def with_interval(written: Callable[[float], str], mean: float | None, interval: list[float] | None) -> str:
    if mean is None:
        return "--"
    return f"{written(mean)} ({' to '.join(map(written, interval))})" if interval else written(mean)


def gap(difference: Difference | None, form: str) -> str:
    return with_interval(form.format, difference.mean, difference.interval) if difference else "--"


def caveats(name: str, score: Score) -> Iterator[str]:
    if score.assisted:
        yield f"{name} is assisted: a mask keeps it from the moves that collide."
    if "step_cap" in score.end_reasons:
        cut = f"{score.end_reasons['step_cap']} of {score.games} games"
        yield f"The step cap cut {cut} of {name}: they count as not won, with their coverage at the cut."
    for cause, first in (score.faults or {}).items():
        yield f"{name} forfeited {score.end_reasons[cause]} of {score.games} games ({cause}). {first}"
