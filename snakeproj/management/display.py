"""How the commands show their progress and their scores."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from training.foreground.bars import Bars, showing_progress
from training.foreground.bars import GamesBar as GamesBar
from training.policies.outside.user_code import printing_as_text
from training.scores import Difference, Score


@contextmanager
def progress_bars(only_from: str = "training") -> Iterator[Bars]:
    # What is printed is filtered anew, since the bars put a stream of their own in place of standard error.
    with showing_progress(only_from) as shown, printing_as_text():
        yield shown


def with_interval(written: Callable[[float], str], mean: float | None, interval: list[float] | None) -> str:
    if mean is None:
        return "--"
    return f"{written(mean)} ({' to '.join(map(written, interval))})" if interval else written(mean)


def gap(difference: Difference | None, form: str) -> str:
    return with_interval(form.format, difference.mean, difference.interval) if difference else "--"


def caveats(name: str, score: Score) -> Iterator[str]:
    if score.assisted:
        yield f"{name} is assisted: a mask keeps it from colliding, or hand-written skills make its moves."
    if "step_cap" in score.end_reasons:
        cut = f"{score.end_reasons['step_cap']} of {score.games} games"
        yield f"The step cap cut {cut} of {name}: they count as not won, with their coverage at the cut."
    for cause, first in (score.faults or {}).items():
        yield f"{name} forfeited {score.end_reasons[cause]} of {score.games} games ({cause}). {first}"
