"""What `evaluate` and `compare` share."""

from argparse import ArgumentParser
from collections.abc import Mapping

from rollouts.game.terms import MAX_SIZE
from rollouts.starts import USUAL_LENGTH
from snakeproj.management import base
from stages.terms import as_text
from training.foreground.bars import Bars
from training.monitoring import Activity, Unwatched

LONGEST_NOTE = 30


def add_arguments(parser: ArgumentParser) -> None:
    base.add_games_arguments(parser)
    starts = parser.add_mutually_exclusive_group()
    meaning = "States to start from, in turn, as a JSON list or JSON lines. They give the board's size."
    starts.add_argument("--starts", metavar="FILE", help=meaning)
    starts.add_argument(
        "--start-length",
        type=base.number(int, USUAL_LENGTH, MAX_SIZE**2 - 1),
        metavar="N",
        help=f"The snake's length at the start, where the seed places it. Default: {USUAL_LENGTH}.",
    )


class EntrantsBar(Unwatched):
    """A bar in percent, which names those that are `busy`: it shows who holds a contest up."""

    def __init__(self, shown: Bars, title: str, busy: Mapping[int, str]) -> None:
        self._shown, self._task, self._busy = shown, shown.add_task(title, total=100, note=""), busy

    def report(self, activity: Activity, done: int, total: int) -> None:
        note = ", ".join(list(self._busy.values()))[:LONGEST_NOTE]
        self._shown.update(self._task, completed=100 * done // total, note=as_text(note))
