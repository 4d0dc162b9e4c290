"""Progress bars and log lines: on standard error, or below a notebook's cell."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, TextIO

from rich import progress as bars
from rich.console import Console

from stages.formats.phase import PhaseFolder
from stages.terms import as_text, duration
from training.monitoring import Activity, Unwatched
from training.runs.lifecycle.monitor import RunProgress

NOTEBOOK_REFRESH_SECONDS = 1.0


def plain_console(file: TextIO) -> Console:
    """A console that prints paths and names as they are, whatever brackets and colons they hold."""
    file = getattr(file, "unfiltered", file)
    width = None if file.isatty() else 160
    return Console(file=file, markup=False, emoji=False, highlight=False, width=width)


class Bars(bars.Progress):
    def __init__(self, console: Console) -> None:
        super().__init__(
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

    def say(self, line: str, style: str | None = None) -> None:
        self.console.print(as_text(line), style=style, soft_wrap=True)


class NotebookBars(Bars):
    """One output of the cell, redrawn in place. Rich's own way needs ipywidgets."""

    def start(self) -> None:
        from IPython.display import display

        self._output, self._drawn_at = display(self.make_tasks_table(self.tasks), display_id=True), 0.0

    def update(self, *arguments: Any, **changes: Any) -> None:
        super().update(*arguments, **changes)
        if time.monotonic() - self._drawn_at >= NOTEBOOK_REFRESH_SECONDS:
            self.refresh()

    def refresh(self) -> None:
        self._drawn_at = time.monotonic()
        self._output.update(self.make_tasks_table(self.tasks))

    def stop(self) -> None:
        self.refresh()

    def say(self, line: str, style: str | None = None) -> None:
        print(as_text(line))  # the notebook joins such lines into one output, and wraps them


class _LinesAboveBars(logging.Handler):
    def __init__(self, shown: Bars) -> None:
        super().__init__(logging.INFO)
        self._shown = shown

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno < logging.ERROR:  # an error ends the run, and is shown once as it is raised
            self._shown.say(record.getMessage(), "yellow" if record.levelno == logging.WARNING else None)


@contextmanager
def showing_progress(only_from: str = "training") -> Iterator[Bars]:
    """Warnings are always shown, and other lines if their logger's name begins with `only_from`."""
    console = plain_console(sys.stderr)
    shown = NotebookBars(console) if console.is_jupyter else Bars(console)
    if console.is_jupyter:  # which would keep a line for every round
        only_from = "training.runs.course"
    logger, handler = logging.getLogger("training"), _LinesAboveBars(shown)
    handler.addFilter(lambda record: record.name.startswith(only_from) or record.levelno > logging.INFO)
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        with shown if console.is_terminal or console.is_jupyter else nullcontext():
            yield shown
    finally:
        logger.removeHandler(handler)


class PhaseBars:
    """One bar for a phase's rounds, and one below it for what the round is doing."""

    def __init__(self, shown: bars.Progress, folder: PhaseFolder) -> None:
        self._shown = shown
        self._rounds = shown.add_task(str(folder), total=None, note="")
        self._activity = shown.add_task("  starting", total=None, note="")

    def update(self, progress: RunProgress) -> None:
        runtime, score = progress.runtime, progress.last_eval
        note = f"coverage {score.coverage:.1%}, won {score.wins}/{score.games}" if score else ""
        if score and score.steps_to_win:
            note += f", {score.steps_to_win} steps a win"
        if runtime.to_budget and runtime.estimate and runtime.estimate.remaining_seconds:
            note = f"{note}, about {duration(runtime.estimate.remaining_seconds)} left".removeprefix(", ")
        self._shown.update(self._rounds, completed=progress.rounds, total=progress.target_rounds, note=note)
        doing = f"  {(runtime.activity or '').replace('_', ' ')}"
        stopping = "stopping; another interrupt skips the eval" if runtime.status == "stopping" else ""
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
