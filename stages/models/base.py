"""A manager that has files where others have a table."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from django.db import models

from stages.errors import MissingData
from stages.storage.layout import ensure_stage, listed_sizes
from stages.storage.paths import PhaseFolder
from stages.storage.queryset import ListQuerySet
from stages.terms import PHASES, check_choice

Row = TypeVar("Row", bound=models.Model)


class FileManager(models.Manager[Row]):
    def rows(self) -> Iterable[Row]:
        raise NotImplementedError

    def get_queryset(self) -> Any:
        return ListQuerySet(self.model, self.rows())


def check_listed(size: int) -> None:
    if size not in listed_sizes():
        raise MissingData("unknown_stage", f"There is no Stage {size}.")


def open_stage(size: int) -> None:
    """A listed stage gets its folder on first access."""
    check_listed(size)
    ensure_stage(size)


def phase_folder(size: int, phase: str) -> PhaseFolder:
    name = check_choice("phase", phase, PHASES)
    check_listed(size)
    return PhaseFolder(size, name)


def every_phase() -> Iterator[PhaseFolder]:
    return (PhaseFolder(size, phase) for size in listed_sizes() for phase in PHASES)


def choices(values: Iterable[str]) -> list[tuple[str, str]]:
    return [(value, value) for value in values]
