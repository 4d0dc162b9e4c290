"""Operating-system file locks, which a kill frees."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from stages.errors import TrainingBusy
from stages.storage.files import changing, make_folder
from stages.storage.paths import run_dir

PATIENCE_SECONDS = 60


@cache
def _lock_at(path: Path) -> FileLock:
    return FileLock(path, is_singleton=True)


@contextmanager
def short_lock(name: str) -> Iterator[None]:
    """Exclude other threads and processes for a moment. The thread that holds it may take it again."""
    path = run_dir() / f"{name}.lock"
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


@contextmanager
def state_lock() -> Iterator[None]:
    """Held while a state, or an index with more than one writer, is read, changed and written back."""
    with short_lock("state"):
        yield
