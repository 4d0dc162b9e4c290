"""The one training slot.

A start writes a claim, which holds the slot until a process takes it up. That process then holds an
operating-system lock, so a kill frees the slot, and a reused process id fools nobody.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from stages.errors import MissingData
from stages.storage import files
from stages.storage.files import Shape
from stages.storage.locks import short_lock, state_lock
from stages.storage.paths import PhaseFolder, run_dir
from stages.terms import PHASES, PhaseName, now_ms
from stages.transitions import SLOT_FREE
from training.runs.evolving.folders import LoopFolder, RunFolder

CLAIM_SECONDS = 30
CLAIM: Shape = {"size": int | None, "phase": str | None, "run": int | None, "token": str, "deadline_ms": int}


class Launch(NamedTuple):
    """One start or resume. A task or a stop flag with any other token does nothing."""

    size: int
    phase: PhaseName
    token: str

    @property
    def folder(self) -> PhaseFolder:
        return PhaseFolder(self.size, self.phase)


class LoopLaunch(NamedTuple):
    """The same for a run of the RL Loop."""

    run: int
    token: str

    @property
    def folder(self) -> LoopFolder:
        return LoopFolder(self.run)


AnyLaunch = Launch | LoopLaunch


def _claim_path() -> Path:
    return run_dir() / "claim.json"


def _holder_path() -> Path:
    return run_dir() / "holder.json"


def _read(path: Path) -> tuple[AnyLaunch | None, int]:
    """The launch that `path` names, and its deadline."""
    try:
        stored = files.read_json(path, CLAIM)
    except MissingData:
        return None, 0
    if stored.get("run") and stored["token"].isalnum():
        return LoopLaunch(stored["run"], stored["token"]), stored["deadline_ms"]
    if stored.get("phase") not in PHASES or not stored.get("size") or not stored["token"].isalnum():
        return None, 0
    return Launch(stored["size"], stored["phase"], stored["token"]), stored["deadline_ms"]


def claim(folder: PhaseFolder) -> Launch:
    launch = Launch(folder.size, folder.phase, secrets.token_hex(16))
    _write_claim(launch)
    return launch


def claim_for_loop(folder: LoopFolder) -> LoopLaunch:
    launch = LoopLaunch(folder.number, secrets.token_hex(16))
    _write_claim(launch)
    return launch


def _write_claim(launch: AnyLaunch) -> None:
    deadline_ms = now_ms() + CLAIM_SECONDS * 1000
    files.write_json(_claim_path(), {**launch._asdict(), "deadline_ms": deadline_ms}, durable=False)


def withdraw(folder: RunFolder) -> None:
    """Void the phase's claim, so that its task does nothing if it ever arrives."""
    launch, _ = _read(_claim_path())
    if launch and launch.folder == folder:
        files.remove(_claim_path())


def queued() -> AnyLaunch | None:
    launch, deadline_ms = _read(_claim_path())
    return launch if now_ms() < deadline_ms else None


def working() -> AnyLaunch | None:
    launch, _ = _read(_holder_path())
    return launch if launch and is_locked() else None


def live_launch(folder: PhaseFolder) -> Launch | None:
    # In this order, since a claim becomes the holder and never the reverse.
    launch = queued() or working()
    return launch if isinstance(launch, Launch) and launch.folder == folder else None


def is_busy() -> bool:
    return queued() is not None or is_locked()


@contextmanager
def kept_idle() -> Iterator[None]:
    """Refuse if a run is training, and let none start meanwhile."""
    with state_lock():
        if is_busy():
            raise SLOT_FREE.error(SLOT_FREE.reason, SLOT_FREE.message)
        yield


def _try_lock() -> FileLock | None:
    lock = FileLock(run_dir() / "slot.lock", thread_local=False)
    with files.changing(Path(lock.lock_file)):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
    return lock


def is_locked() -> bool:
    # Looking means holding the lock for an instant. The gate keeps that from others who look or take.
    with short_lock("gate"):
        lock = _try_lock()
        if lock:
            lock.release()
    return lock is None


def take(launch: AnyLaunch) -> FileLock | None:
    """Take up `launch`'s claim, or return None if the claim is no longer its own."""
    with state_lock(), short_lock("gate"):
        lock = _try_lock() if _read(_claim_path())[0] == launch else None
        if lock:
            with files.changing(_holder_path()):
                _claim_path().replace(_holder_path())
    return lock


def free(lock: FileLock) -> None:
    try:
        files.remove(_holder_path())
    finally:
        lock.release()
