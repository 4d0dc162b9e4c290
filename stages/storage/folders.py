"""A folder, and which of its files are this release's to delete. A user's, or a newer release's, never is."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count, islice
from pathlib import Path
from typing import ClassVar, Self, TypeVar

from stages.errors import MissingData, WriteFailed
from stages.storage import files, headers, lines, records
from stages.storage.locks import state_lock
from stages.storage.paths import data_root, run_dir
from stages.storage.records import Record

Result = TypeVar("Result")

# A list of hundreds is polled, and making its paths cost more than reading its files.
_joined = lru_cache(files.FILES_REMEMBERED)(Path.joinpath)


class Inside:
    """Declares a path inside a folder."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, folder: "Folder", kind: type) -> Path:
        return _joined(folder.root, self._name)


@dataclass(frozen=True)
class Folder:
    place: str  # from the data folder, or else absolute
    FILES: ClassVar[tuple[str, ...]] = ()  # a pattern for each file that we write, from the folder on
    run = Inside("run.json")
    log = Inside("train.log")

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        """What the names of its policies and games begin with."""
        return self.place

    @property
    def key(self) -> str:
        return self.name.replace("/", "-")

    @property
    def root(self) -> Path:
        return _joined(data_root(), self.place)

    @property
    def runtime(self) -> Path:
        """Where the run that works on it says how it stands."""
        return _joined(run_dir(), f"{self.key}-runtime.json")

    def exists(self) -> bool:
        """A folder in which only a user's files are left no longer counts."""
        return any(self.own_files())

    def is_own_folder(self, path: Path) -> bool:
        return self._matches(_patterns(self.FILES)[0], path)

    def own_files(self, under: Path | None = None) -> Iterator[Path]:
        """Those that have our names, drafts included. A link is never followed."""
        path = under or self.root
        if self._may_enter(path):
            for child in files.children(path):
                yield from self.own_files(child)
        elif path != self.root and os.path.lexists(path):
            is_file = self._matches(_patterns(self.FILES)[1], files.draft_of(path) or path)
            yield from [path] if is_file or self.is_own_folder(path) else []

    def remove_own(self, under: Path | None = None, *, kept: Collection[Path] = ()) -> None:
        """Delete our files, and then those of our folders that are empty. What is `kept` is not entered."""
        path = under or self.root
        if self._may_enter(path):
            for child in files.children(path):
                if child not in kept:
                    self.remove_own(child, kept=kept)
            if not files.children(path) and path not in kept:
                files.remove(path)
        elif any(self.own_files(path)) and not is_newer(path):
            files.remove(path)

    def check_none_newer(self) -> None:
        """Refuse to change a folder that a newer release has worked on. Its games are not opened for this."""
        for path in self.own_files():
            if not path.name.startswith("rollout_") and is_newer(path):
                raise records.newer_release(path)

    def set_aside(self, path: Path) -> None:
        """Move a file that cannot be used out of the way, to where nothing deletes or replaces it."""
        if is_newer(path):
            raise records.newer_release(path)
        first = self.root / "unreadable" / "-".join(path.relative_to(self.root).parts)
        names = (first.with_stem(f"{first.stem}-{number}") if number > 1 else first for number in count(1))
        target = next(name for name in names if not name.exists())
        if path.exists() or path.is_symlink():
            files.make_folder(target.parent)
            files.rename(path, target)

    def _may_enter(self, path: Path) -> bool:
        return self.is_own_folder(path) and path.is_dir() and (path == self.root or not path.is_symlink())

    def _matches(self, pattern: re.Pattern[str], path: Path) -> bool:
        return pattern.fullmatch(str(path).removeprefix(str(self.root))) is not None


class KeptFolder(Folder):
    """One of many of its kind, which lie side by side under their ids."""

    HOME: ClassVar[str]
    ID: ClassVar[str]  # a pattern

    @classmethod
    def of_id(cls, folder_id: object) -> Self:
        return cls(f"{cls.HOME}/{folder_id}")

    @classmethod
    def every(cls) -> list[Self]:
        names = (path.name for path in files.children(data_root() / cls.HOME))
        return [cls.of_id(name) for name in names if re.fullmatch(cls.ID, name)]

    @classmethod
    def read_each(cls, read: Callable[[Self], Result]) -> Iterator[Result]:
        """One that is damaged must not take a list down, and is left for `doctor` to report."""
        for folder in cls.every():
            with suppress(MissingData):
                yield read(folder)

    @property
    def id(self) -> str:
        return self.place.rpartition("/")[2]

    @classmethod
    def drafts(cls) -> dict[Self, Self]:
        """What killed commands left of `made_anew`: each hidden folder, and the one that it stood for."""
        found = filter(None, map(files.draft_of, files.children(data_root() / cls.HOME)))
        folders = [cls.of_id(path.name) for path in found if re.fullmatch(cls.ID, path.name)]
        return {folder._draft: folder for folder in folders if os.path.lexists(folder._draft.root)}

    @classmethod
    def clear_drafts(cls) -> None:
        with state_lock():
            for folder in cls.drafts().values():
                folder._clear_draft()
                folder._take_draft()

    @contextmanager
    def made_anew(self) -> Iterator[Self]:
        """Yield a hidden stand-in with none of our files, which then takes this folder's place.

        The folder goes by one rename and comes by another, so a kill never leaves half of one.
        """
        with state_lock():
            self.check_none_newer()
            self.clear_drafts()
            if os.path.lexists(self.root):
                files.rename(self.root, self._draft.root)
                self._clear_draft()
            try:
                yield self._draft
            except BaseException:
                self.clear_drafts()
                raise
            self._take_draft()

    def remove(self) -> None:
        with self.made_anew():
            pass

    @property
    def _draft(self) -> Self:
        return self.of_id(f".{self.id}.tmp")

    def _clear_draft(self) -> None:
        self._draft.remove_own()

    def _take_draft(self) -> None:
        """A user's own files come back with it."""
        if self._draft.root.exists() and not self.root.exists():
            files.rename(self._draft.root, self.root)


class Numbering(Record):
    last_removed: int


class NumberedFolder(KeptFolder):
    """A number is never used twice, so that a name such as `evolve/3/best` never means another policy."""

    ID = "[1-9][0-9]{0,8}"

    @classmethod
    def every(cls) -> list[Self]:
        """The newest first."""
        return sorted((one for one in super().every() if one.exists()), key=lambda one: -one.number)

    @classmethod
    def new(cls) -> Self:
        taken = [folder.number for folder in (*super().every(), *cls.drafts().values())]
        return cls.of_id(max([cls._numbering().last_removed, *taken]) + 1)

    @classmethod
    def _numbering(cls) -> Numbering:
        stored = records.read_if_sound(data_root() / cls.HOME / "index.json", Numbering)
        return stored or Numbering(last_removed=0)

    @property
    def number(self) -> int:
        return int(self.id)

    def _clear_draft(self) -> None:
        """On a full disk the files must go first. Until the number is on record, their folder holds it."""
        draft, numbering = self._draft, self._numbering()
        draft.remove_own(kept={draft.root})
        numbering = numbering.replace(last_removed=max(numbering.last_removed, self.number))
        with suppress(WriteFailed):
            records.write(self.root.with_name("index.json"), numbering)
            draft.remove_own()


@cache
def _patterns(own: tuple[str, ...]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For the folders on the way to the files, and for the files."""
    paths = [f"/{pattern}".split("/") for pattern in own]
    folders = {"/".join(parts[:depth]) for parts in paths for depth in range(1, len(parts))}
    return re.compile("|".join(folders)), re.compile("|".join(map("/".join, paths)))


def is_newer(path: Path) -> bool:
    with suppress(MissingData):
        if path.suffix == ".pt":
            stated = headers.plain_values(path)
            return records.is_newer(stated.get("format_version", stated.get("version")))
        if path.suffix == ".jsonl":
            return any(records.is_newer_json(line) for _, line in islice(lines.backwards(path), 1))
        return path.suffix == ".json" and records.is_newer_json(files.read_bytes(path))
    return False
