"""A phase's whole run of figures, under the names that its curves, its CSV and TensorBoard share."""

import heapq
import re
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import groupby, islice
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stages.formats import checkpoints
from stages.formats.phase import EVAL_NAMES, NOT_FIGURES, PhaseFolder
from stages.storage import lines, migrations
from stages.storage.lines import EpisodeLine
from stages.storage.records import Record, fields_of
from stages.storage.tables import as_csv

Group = Literal["eval", "training"]
Columns = defaultdict[str, tuple["array[int]", "array[float]"]]

GROUPS: tuple[Group, ...] = ("eval", "training")
FILES_KEPT, ROWS_AT_ONCE, LAST_EPISODE = 64, 1000, 2**53


@lru_cache(maxsize=256)
def _names_a_figure(name: str) -> bool:
    """Plain words only, so that no spreadsheet can take a column's heading for a formula."""
    return name not in NOT_FIGURES and re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) is not None


def figures_of(group: Group, record: Record | None) -> dict[str, float]:
    numbers = (
        {name: it for name, it in fields_of(record).items() if type(it) in (int, float)} if record else {}
    )
    if group == "training":
        return {name: value for name, value in numbers.items() if _names_a_figure(name)}
    numbers = migrations.score(numbers)
    figures = {name: numbers[stored] for stored, name in EVAL_NAMES.items() if stored in numbers}
    if "wins" in figures and figures.get("games"):
        figures["win_rate"] = figures["wins"] / figures["games"]
    return figures


def shown_name(name: str, algorithm: str) -> str:
    """The second phase's loss is stored as `ppo_loss`, and shown under its algorithm's name."""
    return f"{algorithm.lower()}_loss" if name == "ppo_loss" else name


def _path_of(folder: PhaseFolder, group: Group) -> Path:
    return folder.eval_history if group == "eval" else folder.metrics


def _counts(group: Group, record: EpisodeLine, saved: int) -> bool:
    """A record that carries an eval is part of a save, which counts once its checkpoint is indexed."""
    return record.episode <= saved or not (group == "eval" or hasattr(record, "eval"))


class Episode(NamedTuple):
    number: int
    line: Record | None  # episode 0 has none
    score: Record | None  # only an episode that ends a round has one

    @property
    def timestamp_ms(self) -> int:
        stamp = (
            getattr(self.line, "timestamp_ms", 0) if self.line else getattr(self.score, "created_at_ms", 0)
        )
        return stamp if type(stamp) is int else 0

    def figures(self) -> dict[Group, dict[str, float]]:
        return {"eval": figures_of("eval", self.score), "training": figures_of("training", self.line)}

    def scalars(self, algorithm: str) -> tuple[int, float, dict[str, float]]:
        """As TensorBoard takes them: the step, the time, and the values by tag."""
        groups = self.figures().items()
        tagged = {
            f"{group}/{shown_name(name, algorithm).removeprefix('eval_')}": value
            for group, own in groups
            for name, value in own.items()
        }
        return self.number, self.timestamp_ms / 1000, tagged


def read_episodes(folder: PhaseFolder) -> Iterator[Episode]:
    """Every episode that counts, oldest first, read a line at a time."""
    saved = checkpoints.read_index(folder).episode_saved

    def counted(group: Group) -> Iterator[tuple[int, Group, EpisodeLine]]:
        found = lines.read(_path_of(folder, group), EpisodeLine)
        return ((record.episode, group, record) for record in found if _counts(group, record, saved))

    merged = heapq.merge(*map(counted, GROUPS), key=lambda item: item[0])
    for number, items in groupby(merged, key=lambda item: item[0]):
        by_group = {group: record for _, group, record in items}
        yield Episode(number, by_group.get("training"), by_group.get("eval"))


class Curve(NamedTuple):
    name: str
    group: Group
    episodes: NDArray[np.int64]
    values: NDArray[np.float64]


def read_curves(folder: PhaseFolder, up_to: int | None = None) -> list[Curve]:
    saved, curves = checkpoints.read_index(folder).episode_saved, []
    for group in GROUPS:
        with _follower(_path_of(folder, group)).caught_up(partial(_add_line, group, saved)) as columns:
            for name, (at, values) in columns.items():
                if count := len(at) if up_to is None else bisect_right(at, up_to):
                    curves.append(Curve(name, group, np.array(at)[:count], np.array(values)[:count]))
    return curves


@lru_cache(maxsize=FILES_KEPT)
def _follower(path: Path) -> lines.Follower[Columns]:
    return lines.Follower(path, lambda: defaultdict(lambda: (array("q"), array("d"))))


def _add_line(group: Group, saved: int, columns: Columns, line: bytes) -> bool:
    record = lines.parse(line, EpisodeLine)
    if record and 0 <= record.episode <= LAST_EPISODE:
        if not _counts(group, record, saved):
            return False
        for name, value in figures_of(group, record).items():
            episodes, values = columns[name]
            episodes.append(record.episode)
            values.append(value)
    return True


def thin(values: NDArray[np.float64], most: int) -> NDArray[np.intp]:
    """Choose at most `most` indexes: the first, the last, and the lowest and highest of each span."""
    count = len(values)
    if count <= most:
        return np.arange(count)
    # A power of two, so that the points already drawn stay where they are while the run grows.
    width = 1 << (-(-count // (most // 2 - 1)) - 1).bit_length()
    spans = np.pad(values, (0, -count % width), mode="edge").reshape(-1, width)
    starts = np.arange(0, count, width)
    extremes = [starts + spans.argmin(axis=1), starts + spans.argmax(axis=1)]
    return np.unique(np.concatenate([[0, count - 1], *extremes]))


def csv_chunks(folder: PhaseFolder) -> Iterator[bytes]:
    """A row for each episode, and nothing thinned."""
    names = [curve.name for curve in read_curves(folder)]

    def row(episode: Episode) -> list[object]:
        figures = {name: value for own in episode.figures().values() for name, value in own.items()}
        is_partial = int(bool(getattr(episode.line, "partial", False)))
        return [episode.number, episode.timestamp_ms, is_partial, *(figures.get(name, "") for name in names)]

    rows = map(row, read_episodes(folder))
    headings = [shown_name(name, folder.algorithm()) for name in names]
    yield as_csv([["episode", "timestamp_ms", "partial", *headings]])
    while chunk := as_csv(islice(rows, ROWS_AT_ONCE)):
        yield chunk
