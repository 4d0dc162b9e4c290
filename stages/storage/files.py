"""Whole-file reads, and the one atomic writer. Every failure names its file."""

import errno
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from stages.errors import MissingData, WriteFailed
from stages.storage.paths import relative

DRAFT_NAME = re.compile(r"\.(.+?)(\.[0-9a-f]{8})?\.tmp")
# A file system's clock ticks coarsely, so a file that is newer than this may change and keep its stamp.
SETTLED_SECONDS = 2
FILES_REMEMBERED = 8192

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@contextmanager
def changing(path: Path) -> Iterator[None]:
    """Report a failure to change `path` in one line."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise WriteFailed("write_failed", f"Could not write {relative(path)}: {cause}.") from error


@contextmanager
def unless_read_only() -> Iterator[None]:
    """For a change that a read makes in passing, and can do without."""
    try:
        yield
    except WriteFailed as error:
        if getattr(error.__cause__, "errno", None) not in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise


def write_bytes(path: Path, content: bytes | Iterable[bytes], *, durable: bool = True) -> None:
    """Replace `path` at once. A `durable` file also survives a power cut, which costs a wait for the disk."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    with changing(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                for chunk in [content] if isinstance(content, bytes) else content:
                    file.write(chunk)
                if durable:
                    file.flush()
                    sync(file.fileno())
            draft.replace(path)
        except BaseException:
            with suppress(OSError):
                draft.unlink()
            raise
    if durable:
        sync_folder(path.parent)


def sync(descriptor: int) -> None:
    # On macOS, fsync leaves the data in the drive's own cache. Not every file system has the stronger call.
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """A rename is a change to the folder. Some file systems cannot sync one, and need not."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


def draft_of(path: Path) -> Path | None:
    """The file that `path` was to become, if it is a draft."""
    match = DRAFT_NAME.fullmatch(path.name)
    return path.with_name(match[1]) if match and match[1] not in (".", "..") else None


def link_or_copy(source: Path, target: Path) -> None:
    """For a file that is replaced, never changed."""
    make_folder(target.parent)
    try:
        os.link(source, target)
    except OSError:
        write_bytes(target, read_bytes(source), durable=False)


def rename(source: Path, target: Path) -> None:
    with changing(target):
        source.replace(target)
    sync_folder(target.parent)


def make_folder(path: Path) -> None:
    with changing(path):
        path.mkdir(parents=True, exist_ok=True)


def remove(path: Path) -> None:
    """Delete a file or a whole folder, if it is there. A link is deleted, never followed."""
    with changing(path):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def children(folder: Path) -> list[Path]:
    try:
        return [folder / name for name in sorted(os.listdir(folder))]  # noqa: PTH208 (names sort quicker)
    except (FileNotFoundError, NotADirectoryError):
        return []


def damaged(path: Path, cause: str) -> MissingData:
    return MissingData("damaged_file", f"The file {relative(path)} is damaged: {cause}.")


def missing(path: Path) -> MissingData:
    return MissingData("missing_file", f"The file {relative(path)} is missing.")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise missing(path) from None
    except OSError as error:
        raise damaged(path, error.strerror or "it cannot be read") from error


def cached_until_changed(
    read: Callable[Concatenate[Path, Arguments], Result],
) -> Callable[Concatenate[Path, Arguments], Result]:
    """For a costly read of a file that a page asks about at every poll."""

    @lru_cache(FILES_REMEMBERED)
    def remembered(
        stamp: Hashable, path: Path, /, *more: Arguments.args, **named: Arguments.kwargs
    ) -> Result:
        return read(path, *more, **named)

    def cached(path: Path, /, *more: Arguments.args, **named: Arguments.kwargs) -> Result:
        with suppress(OSError, ValueError):  # the latter for a name with a null in it
            stat = path.stat()
            if time.time() - stat.st_ctime > SETTLED_SECONDS:
                return remembered((stat.st_ino, stat.st_ctime_ns), path, *more, **named)  # type: ignore[arg-type]
        return read(path, *more, **named)

    return cached
