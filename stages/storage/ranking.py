"""The best and retention rules, which checkpoints, eval games and manual games share."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from stages.storage.files import Document, Shape, damaged, shape_fault
from stages.storage.paths import is_plain_relative, relative
from stages.terms import LATEST_KEEP, SHELVES, Shelf


def merit(entry: Document) -> tuple[float, int, int]:
    """More coverage wins, then fewer steps, then the newer entry."""
    steps = entry["step_count"] if "step_count" in entry else entry["steps"]
    return entry["coverage"], -steps, entry["created_at_ms"]


def best_of(entries: Iterable[Document]) -> Document | None:
    """Return the entry of most merit; of equals, the first."""
    return max(entries, key=merit, default=None)


@dataclass(frozen=True)
class Shelves:
    """The one best entry, and the latest ten, newest first. Each shelf has files of its own."""

    best: list[Document] = field(default_factory=list)
    latest: list[Document] = field(default_factory=list)

    @classmethod
    def parse(cls, document: Any, shape: Shape, index: Path) -> "Shelves":
        """Check the shelves read from `index`, whose entries may only name files in its own folder."""
        if fault := shape_fault(document, dict.fromkeys(SHELVES, list)):
            raise damaged(index, fault)
        home = relative(index.parent) + "/"
        for entry in document["best"] + document["latest"]:
            if fault := shape_fault(entry, shape):
                raise damaged(index, f"in an entry, {fault}")
            if not (is_plain_relative(entry["path"]) and entry["path"].startswith(home)):
                raise damaged(index, f"the path {entry['path']!r} leads out of its folder")
        return cls(document["best"][:1], document["latest"][:LATEST_KEEP])

    @property
    def entries(self) -> list[Document]:
        return self.best + self.latest

    @property
    def ids(self) -> set[str]:
        return {entry["id"] for entry in self.entries}

    def on(self, shelf: Shelf) -> list[Document]:
        return self.best if shelf == "best" else self.latest

    def is_best(self, entry: Document) -> bool:
        return any(best["id"] == entry["id"] for best in self.best)

    def challenger(self, newcomers: list[Document]) -> Document | None:
        """Return the newcomer that takes the best shelf, if one does."""
        winner = best_of(newcomers + self.best)
        return winner if any(winner is newcomer for newcomer in newcomers) else None

    def shelve(self, newcomers: list[Document], new_best: Document | None) -> "Shelves":
        fresh = {entry["id"] for entry in newcomers}
        latest = newcomers + [entry for entry in self.latest if entry["id"] not in fresh]
        return Shelves([new_best] if new_best else self.best, latest[:LATEST_KEEP])

    def up_to(self, episode: int) -> "Shelves":
        return Shelves(*([entry for entry in self.on(s) if entry["episode"] <= episode] for s in SHELVES))

    def document(self) -> Document:
        return {s: [{**entry, "is_best": self.is_best(entry)} for entry in self.on(s)] for s in SHELVES}
