"""A bot and its files as one zip, which a pin keeps. It plays from a temporary copy of them."""

import io
import shutil
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from stages.errors import BadParameter
from stages.storage import files, records
from stages.storage.migrations import bot_manifest
from stages.storage.records import Maybe, Record
from training.policies.outside.bot_code import Code, Program

MANIFEST = ".snakelab-bot.json"  # no other hidden file is kept, so none of the bot's has this name
MOST_FILES, MOST_MEGABYTES = 5000, 100
LIMIT = f"{MOST_FILES:,} files and {MOST_MEGABYTES} MB"
FAULTS = (OSError, EOFError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


class Manifest(Record):
    """A program has a `command`, and a Python bot a `source` and an `attribute`."""

    command: Maybe[list[str]] = None
    source: str = ""
    attribute: str = ""
    has_memory: bool = False  # it plays one game at a time


def packed(name: str, code: Code | Program, has_memory: bool, kept: Iterable[tuple[Path, Path]]) -> bytes:
    """`kept` has each file's place in the bot's folder, and where it is now."""
    places, total = dict[Path, Path](), 0
    for place, file in kept:
        places[place], total = file, total + file.stat().st_size
        if _is_too_large(len(places), total):
            message = f"A pin keeps up to {LIMIT} of a bot, and {name} has more: {place} is past that."
            raise BadParameter("bad_policy", message)
    manifest = Manifest.model_validate(code._asdict() | {"has_memory": has_memory}, extra="ignore")
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, records.encode(records.versioned(manifest)))
        for place, file in sorted(places.items()):
            member = zipfile.ZipInfo(str(place))
            member.external_attr = file.stat().st_mode << 16
            archive.writestr(member, files.read_bytes(file), zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _is_too_large(count: int, total_bytes: int) -> bool:
    return count > MOST_FILES or total_bytes > MOST_MEGABYTES * 10**6


@contextmanager
def _opened(bundle: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(bundle) as archive:
            yield archive
    except FAULTS as error:
        cause = getattr(error, "strerror", None) or "it is not a pinned bot's file"
        raise BadParameter("bad_policy", f"Cannot load {bundle}: {cause}.") from error


def kept_in(bundle: Path) -> list[str]:
    with _opened(bundle) as archive:
        return [name for name in archive.namelist() if name != MANIFEST and not name.endswith("/")]


class Unpacked:
    """The folder that holds a bundle's files, for as long as anything refers to this."""

    def __init__(self, bundle: Path) -> None:
        self._bundle, self._folder = bundle, tempfile.mkdtemp(prefix="snakelab-bot-")
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        with _opened(bundle) as archive:
            members = [member for member in archive.infolist() if member.filename != MANIFEST]
            if _is_too_large(len(members), sum(member.file_size for member in members)):
                raise BadParameter("bad_policy", f"Cannot load {bundle}: it holds over {LIMIT}.")
            for member in members:
                path = Path(archive.extract(member, self._folder))
                if member.external_attr >> 16 & 0o100:
                    path.chmod(0o700)

    def __fspath__(self) -> str:
        return self._folder

    def __reduce__(self) -> tuple[object, ...]:
        return Unpacked, (self._bundle,)


def manifest_of(bundle: Path) -> Manifest:
    with _opened(bundle) as archive:
        return records.decode(bot_manifest(archive, MANIFEST), Manifest, bundle)


def code_in(bundle: Path) -> Code | Program:
    manifest, home = manifest_of(bundle), Unpacked(bundle)
    if manifest.command:
        return Program(manifest.command, home)
    return Code(manifest.source, manifest.attribute, home)
