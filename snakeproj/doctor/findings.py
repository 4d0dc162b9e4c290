from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from stages.errors import MissingData

Repair = Callable[[], object]


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "problem", "repaired"]
    message: str
    repair: Repair | None = None


def unless_readable(read: Callable[[], object], repair: Repair | None) -> Iterator[Finding]:
    try:
        read()
    except MissingData as error:
        yield Finding("problem", error.message, None if error.reason == "newer_release" else repair)


def beyond_repair(read: Callable[[], object], advice: str) -> Iterator[Finding]:
    return (Finding("problem", f"{found.message} {advice}") for found in unless_readable(read, None))
