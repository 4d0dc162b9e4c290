"""A phase's figures as CSV: a row for each episode, and nothing thinned."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice

from stages.storage.files import Document
from stages.storage.paths import PhaseFolder
from training.runs.history.curves import read_curves
from training.runs.history.figures import Episode, read_episodes

ROWS_AT_ONCE = 1000


def csv_chunks(folder: PhaseFolder) -> Iterator[bytes]:
    columns = ["episode", "timestamp_ms", "partial", *(curve.name for curve in read_curves(folder))]
    rows = ([row.get(name, "") for name in columns] for row in map(_row, read_episodes(folder)))
    yield _written([columns])
    while chunk := _written(islice(rows, ROWS_AT_ONCE)):
        yield chunk


def _row(episode: Episode) -> Document:
    partial = int(bool(episode.line and episode.line.get("partial")))
    figures = {name: value for group in episode.figures().values() for name, value in group.items()}
    return {"episode": episode.number, "timestamp_ms": episode.timestamp_ms, "partial": partial, **figures}


def _written(rows: Iterable[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
