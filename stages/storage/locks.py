"""Operating-system file locks, which a kill frees."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from stages.errors import TrainingBusy
from stages.storage.files import changing, make_folder
from stages.storage.paths import run_dir

PATIENCE_SECONDS = 60


@cache
def _lock_at(path: Path) -> FileLock:
    return FileLock(path, is_singleton=True)


@contextmanager
def state_lock() -> Iterator[None]:
    """Held while anything with more than one writer is read, changed and written back. It is re-entrant."""
    path = run_dir() / "state.lock"
    make_folder(path.parent)
    lock = _lock_at(path)
    with changing(path):
        try:
            lock.acquire(timeout=PATIENCE_SECONDS, poll_interval=0.005)
        except Timeout:
            raise TrainingBusy("lock_timeout", f"Another process will not let go of {path}.") from None
    try:
        yield
    finally:
        lock.release()


def hold(path: Path) -> BinaryIO:
    """Lock `path` until the returned file is closed, waiting for whoever has it."""
    import fcntl  # not at the top: Windows can load a policy, though it cannot train

    make_folder(path.parent)
    with changing(path):
        file = path.open("ab")
        fcntl.flock(file, fcntl.LOCK_EX)
    return file


def is_held(path: Path) -> bool:
    """The look takes a shared lock for an instant, so it writes nothing and disturbs no other look."""
    import fcntl

    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def is_in_place(held: BinaryIO) -> bool:
    """False once the lock's file has been deleted, after which nobody else can see the lock."""
    return os.fstat(held.fileno()).st_nlink > 0
