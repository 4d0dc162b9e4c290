"""The one training slot. A claim holds it until a process takes the run up, and then that one's lock does."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stages.storage import files, locks, records
from stages.storage.paths import run_dir
from stages.storage.records import Record
from stages.terms import now_ms
from stages.transitions import SLOT_FREE

RESERVE_BYTES = 128 * 1024


class Claim(Record):
    token: str
    deadline_ms: int


def lock_path() -> Path:
    return run_dir() / "slot.lock"


def _claim() -> Claim | None:
    return records.read_if_sound(run_dir() / "claim.json", Claim)


def claim(token: str, deadline_ms: int) -> None:
    # The room that pausing needs, in case the disk fills. Random, so that it cannot be compressed.
    files.write_bytes(run_dir() / "reserve", os.urandom(RESERVE_BYTES), durable=False)
    records.write(run_dir() / "claim.json", Claim(token=token, deadline_ms=deadline_ms), durable=False)


def is_claimed_by(token: str) -> bool:
    return (found := _claim()) is not None and found.token == token


def withdraw(token: str) -> None:
    if is_claimed_by(token):
        files.remove(run_dir() / "claim.json")


def release(token: str) -> None:
    withdraw(token)
    if not is_busy():
        files.remove(run_dir() / "reserve")


def is_busy() -> bool:
    # In this order, since a claim becomes a lock and never the reverse.
    return ((found := _claim()) is not None and now_ms() < found.deadline_ms) or locks.is_held(lock_path())


def check_idle() -> None:
    if is_busy():
        raise SLOT_FREE.error(SLOT_FREE.reason, SLOT_FREE.message)


@contextmanager
def kept_idle() -> Iterator[None]:
    """Refuse if a run is training, and let none start meanwhile."""
    with locks.state_lock():
        check_idle()
        yield
