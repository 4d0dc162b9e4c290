"""A disk that fails on cue, beneath the product's own file handling."""

import errno
import os
from contextlib import contextmanager
from pathlib import Path

import pytest

SYSTEM_CALLS = ("replace", "unlink", "rmdir", "mkdir", "truncate")


def no_space():
    return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


class FailingOperation:
    """Fails the `number`-th change under `stages/`. As a `crash`, every later one fails too."""

    def __init__(self, number, crash):
        self.number, self.crash, self.seen = number, crash, 0

    @property
    def fired(self):
        return self.seen >= self.number

    def refuses(self, path, size=0):
        if ".run" in Path(path).parts or Path(path).name == "events.jsonl":
            return False
        self.seen += 1
        return self.seen == self.number or (self.crash and self.fired)


class FullDisk:
    """Refuses the writes that would take `root` over `capacity`, so that deleting a file makes room."""

    def __init__(self, root):
        self.root, self.capacity = root, float("inf")

    def fill(self):
        self.capacity = self._used()

    def _used(self):
        total = 0
        for folder, _, names in os.walk(self.root):
            for name in names:
                try:
                    total += 0 if name == "train.log" else Path(folder, name).stat().st_size
                except FileNotFoundError:
                    continue
        return total

    def refuses(self, path, size=0):
        return size > 0 and self._used() + size > self.capacity


class _TornFile:
    """A refused write leaves half of its bytes behind."""

    def __init__(self, file, disk):
        self._file, self._disk = file, disk

    def __getattr__(self, name):
        return getattr(self._file, name)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._file.close()

    def write(self, content):
        if self._disk.refuses(self._file.name, len(content)):
            self._file.write(content[: min(len(content) // 2, 40)])
            raise no_space()
        return self._file.write(content)


def _guarded(disk, call):
    def guarded(path, *arguments, **options):
        if not (call.__name__ == "mkdir" and Path(path).exists()) and disk.refuses(path):
            raise no_space()
        return call(path, *arguments, **options)

    return guarded


@contextmanager
def on_disk(disk):
    real_open = Path.open

    def guarded_open(path, mode="r", *arguments, **options):
        if mode.startswith("r"):
            return real_open(path, mode, *arguments, **options)
        return _TornFile(_guarded(disk, real_open)(path, mode, *arguments, **options), disk)

    with pytest.MonkeyPatch.context() as patch:
        for name in SYSTEM_CALLS:
            patch.setattr(os, name, _guarded(disk, getattr(os, name)))
        patch.setattr(Path, "open", guarded_open)
        yield disk
