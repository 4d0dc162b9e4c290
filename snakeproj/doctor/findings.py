from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Literal

from stages.errors import MissingData, UnknownNetwork
from stages.storage import files, lines, records
from stages.storage.records import Record

Repair = Callable[[], object]


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "problem", "repaired"]
    message: str
    repair: Repair | None = None


def unless_readable(
    repair: Repair | None, read: Callable[..., object], *arguments: object
) -> Iterator[Finding]:
    try:
        read(*arguments)
    except MissingData as error:
        yield Finding("problem", error.message, None if error.reason == "newer_release" else repair)
    except UnknownNetwork as error:
        yield Finding("note", error.message)


def beyond_repair(advice: str, read: Callable[..., object], *arguments: object) -> Iterator[Finding]:
    for found in unless_readable(None, read, *arguments):
        yield Finding("problem", f"{found.message} {advice}") if found.level == "problem" else found


def check_lines(path: Path, kind: type[Record]) -> Iterator[Finding]:
    """A line of a newer release is not ours to judge."""
    found = files.read_bytes(path).splitlines(keepends=True) if path.is_file() else []
    sound = [bool(lines.parse(line, kind)) or records.is_newer_json(line) for line in found]
    if not all(sound):
        more = f", and {count} more" if (count := sound.count(False) - 1) else ""
        message = files.damaged(path, f"line {sound.index(False) + 1} is cut short or foreign{more}").message
        yield Finding("problem", message, lambda: files.write_bytes(path, compress(found, sound)))
