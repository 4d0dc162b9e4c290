"""Django models that have files where others have a table."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any, Generic, Literal, TypeVar, get_args, get_origin

from django.core.exceptions import FieldError
from django.db import models
from django.db.models import Model, Q
from pydantic.fields import FieldInfo

from stages.storage.records import Fields

Row = TypeVar("Row", bound=Fields)

COLUMNS: dict[object, Any] = {
    bool: models.BooleanField,
    int: models.BigIntegerField,
    float: models.FloatField,
    str: models.TextField,
}

LOOKUPS: dict[str, Callable[[Any, Any], bool]] = {
    "exact": lambda value, wanted: value == wanted,
    "iexact": lambda value, wanted: str(value).casefold() == str(wanted).casefold(),
    "icontains": lambda value, wanted: value is not None and str(wanted).casefold() in str(value).casefold(),
    "isnull": lambda value, wanted: (value is None) == bool(wanted),
}


class FileManager(models.Manager[Any], Generic[Row]):
    """Reads typed rows from the data folder. Its model gets a column for each of their fields."""

    def __init__(self, row: type[Row], label: str, key: str = "key") -> None:
        super().__init__()
        self._row, self._key, self.label = row, key, label

    def rows(self) -> Iterable[Row]:
        raise NotImplementedError

    def contribute_to_class(self, model: type[Model], name: str) -> None:
        for column, field in self._row.model_fields.items():
            _column(field, primary_key=column == self._key).contribute_to_class(model, column)
        super().contribute_to_class(model, name)

    def get_queryset(self) -> Any:
        return ListQuerySet(self.model, (self.model(**vars(row)) for row in self.rows()))


def _column(field: FieldInfo, primary_key: bool) -> Any:
    hint = field.annotation
    if get_origin(hint) is Literal:
        return models.TextField(choices=[(word, word) for word in get_args(hint)])
    kind, *others = get_args(hint) or [hint]
    return COLUMNS.get(kind, models.JSONField)(primary_key=primary_key, null=bool(others))


class FileModel(Model):
    class Meta:
        abstract, managed = True, False

    def __str__(self) -> str:
        manager = self._meta.default_manager
        assert isinstance(manager, FileManager)
        return manager.label.format(**vars(self))


class ListQuerySet:
    """A list of rows that answers the part of Django's queryset interface that the admin uses."""

    ordered = True

    def __init__(self, model: Any, rows: Iterable[Any]) -> None:
        self.model = model
        self._rows = list(rows)
        # The change list reads these two from the SQL query that a real queryset would have.
        self.query = SimpleNamespace(order_by=(), select_related=True)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int | slice) -> Any:
        return ListQuerySet(self.model, self._rows[index]) if isinstance(index, slice) else self._rows[index]

    def all(self) -> "ListQuerySet":
        return ListQuerySet(self.model, self._rows)

    _clone = all

    def count(self) -> int:
        return len(self._rows)

    def filter(self, *conditions: Q, **lookups: Any) -> "ListQuerySet":
        condition = Q(*conditions, **lookups)
        return ListQuerySet(self.model, (row for row in self._rows if self._matches(row, condition)))

    def get(self, **lookups: Any) -> Any:
        found = self.filter(**lookups)
        if not found:
            raise self.model.DoesNotExist(lookups)
        return found[0]

    def order_by(self, *names: str) -> "ListQuerySet":
        rows = list(self._rows)
        # The sort is stable, so sorting by the last name first leaves the first name in charge.
        for name in reversed(names):
            rows.sort(key=partial(_sort_key, name.removeprefix("-")), reverse=name.startswith("-"))
        return ListQuerySet(self.model, rows)

    def _matches(self, row: Model, condition: Any) -> bool:
        if not isinstance(condition, Q):
            return self._satisfies(row, *condition)
        combine = any if condition.connector == Q.OR else all
        return combine(self._matches(row, child) for child in condition.children) != condition.negated

    def _satisfies(self, row: Model, expression: str, wanted: Any) -> bool:
        name, _, lookup = expression.partition("__")
        lookup = lookup or "exact"
        if lookup not in LOOKUPS:
            raise FieldError(f"Unsupported lookup {expression!r}.")
        if lookup == "exact":
            field: Any = self.model._meta.pk if name == "pk" else self.model._meta.get_field(name)
            wanted = field.to_python(wanted)
        return LOOKUPS[lookup](getattr(row, name), wanted)


def _sort_key(name: str, row: Model) -> tuple[bool, Any]:
    value = getattr(row, name)
    return value is not None, value
