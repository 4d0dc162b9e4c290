"""The best and retention rules, which checkpoints, eval games and manual games share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Generic, Self, TypeVar

from stages.storage.files import damaged
from stages.storage.paths import data_root, is_plain_relative, relative
from stages.storage.records import Record
from stages.terms import LATEST_KEEP, Shelf


class Entry(Record):
    id: str
    episode: int
    coverage: float
    created_at_ms: int
    path: str
    is_best: bool = False

    @property
    def rank(self) -> tuple[float, ...]:
        """The greatest is the best."""
        raise NotImplementedError

    @property
    def location(self) -> Path:
        return data_root() / self.path


Item = TypeVar("Item", bound=Entry)


def best_of(entries: Iterable[Item]) -> Item | None:
    """Of equals, the first."""
    return max(entries, key=lambda entry: entry.rank, default=None)


class Index(Record, Generic[Item]):
    """The one best entry, and the latest ten, newest first. Each of the two shelves has files of its own."""

    best: list[Item]
    latest: list[Item]

    @classmethod
    def empty(cls) -> Self:
        return cls(best=[], latest=[])

    @property
    def entries(self) -> list[Item]:
        return self.best + self.latest

    @property
    def ids(self) -> set[str]:
        return {entry.id for entry in self.entries}

    @property
    def episode_saved(self) -> int:
        """That of the newest entry, or -1 if there is none."""
        return max((entry.episode for entry in self.entries), default=-1)

    def on(self, shelf: Shelf) -> list[Item]:
        return self.best if shelf == "best" else self.latest

    def holding(self, best: list[Item], latest: list[Item]) -> Self:
        def marked(entries: list[Item]) -> list[Item]:
            flags = (bool(best) and one.id == best[0].id for one in entries)
            pairs = zip(entries, flags, strict=True)
            return [one if one.is_best == flag else one.replace(is_best=flag) for one, flag in pairs]

        return self.replace(best=marked(best[:1]), latest=marked(latest[:LATEST_KEEP]))

    def checked(self, path: Path) -> Self:
        """The entries of the index at `path` may only name files in its own folder."""
        home = relative(path.parent) + "/"
        for entry in self.entries:
            if not (is_plain_relative(entry.path) and entry.path.startswith(home)):
                raise damaged(path, f"the path {entry.path!r} leads out of its folder")
        return self.holding(self.best, self.latest)

    def challenger(self, newcomers: list[Item]) -> Item | None:
        """Return the newcomer that becomes the best, if one does."""
        winner = best_of(newcomers + self.best)
        return winner if any(winner is newcomer for newcomer in newcomers) else None

    def adding(self, newcomers: list[Item], new_best: Item | None) -> Self:
        fresh = {entry.id for entry in newcomers}
        latest = newcomers + [entry for entry in self.latest if entry.id not in fresh]
        return self.holding([new_best] if new_best else self.best, latest)

    def without(self, unwanted: Iterable[Item]) -> Self:
        paths = {entry.path for entry in unwanted}
        return self.holding(
            *([one for one in it if one.path not in paths] for it in (self.best, self.latest))
        )

    def up_to(self, episode: int) -> Self:
        return self.without(entry for entry in self.entries if entry.episode > episode)
