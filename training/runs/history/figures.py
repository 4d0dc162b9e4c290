"""The figures in a phase's two metrics files, under the names that curves, tables and TensorBoard share."""

import heapq
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from stages.storage import checkpoints
from stages.storage.files import Document, Shape
from stages.storage.lines import read_records
from stages.storage.paths import PhaseFolder

Figures = dict[str, float]

RECORD: Shape = {"episode": int}
EVAL_NAMES = {
    "coverage": "coverage",
    "wins": "wins",
    "games": "games",
    "step_count": "eval_steps",
    "reward_total": "eval_reward",
    "length_max": "length_max",
}
# A line's `coverage` only repeats the latest eval's.
NOT_FIGURES = {"version", "stage_id", "episode", "timestamp_ms", "partial", "win_rate", *EVAL_NAMES.values()}


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


@lru_cache(maxsize=256)
def _names_a_figure(name: str) -> bool:
    """Plain words only, so that no spreadsheet can take a column's heading for a formula."""
    return name not in NOT_FIGURES and re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) is not None


def training_figures(line: Document) -> Figures:
    return {name: value for name, value in line.items() if _is_number(value) and _names_a_figure(name)}


def eval_figures(score: Document) -> Figures:
    figures = {name: score[stored] for stored, name in EVAL_NAMES.items() if _is_number(score.get(stored))}
    if "wins" in figures and figures.get("games"):
        figures["win_rate"] = figures["wins"] / figures["games"]
    return figures


@dataclass(frozen=True)
class Group:
    name: str
    path_in: Callable[[PhaseFolder], Path]
    figures_of: Callable[[Document], Figures]

    def awaits_save(self, record: Document) -> bool:
        """Such a record is part of a save, which counts once its checkpoint is indexed."""
        return self.name == "eval" or "eval" in record


EVAL = Group("eval", attrgetter("eval_history"), eval_figures)
TRAINING = Group("training", attrgetter("metrics"), training_figures)
GROUPS = (EVAL, TRAINING)


class Episode(NamedTuple):
    number: int
    line: Document | None  # episode 0 has none
    score: Document | None  # only an episode that ends a round has one

    @property
    def timestamp_ms(self) -> int:
        stamp = self.line.get("timestamp_ms") if self.line else (self.score or {}).get("created_at_ms")
        return stamp if type(stamp) is int else 0

    def figures(self) -> dict[str, Figures]:
        """By group."""
        return {EVAL.name: eval_figures(self.score or {}), TRAINING.name: training_figures(self.line or {})}


def last_saved(folder: PhaseFolder) -> int:
    return checkpoints.saved_episode(checkpoints.read_index(folder))


def read_episodes(folder: PhaseFolder) -> Iterator[Episode]:
    """Every episode that counts, oldest first, read a line at a time."""
    saved = last_saved(folder)

    def counted(group: Group) -> Iterator[tuple[int, str, Document]]:
        for record in read_records(group.path_in(folder), RECORD):
            if record["episode"] <= saved or not group.awaits_save(record):
                yield record["episode"], group.name, record

    merged = heapq.merge(*map(counted, GROUPS), key=lambda item: item[0])
    for number, items in groupby(merged, key=lambda item: item[0]):
        records = {name: record for _, name, record in items}
        yield Episode(number, records.get(TRAINING.name), records.get(EVAL.name))
