"""A list of rows that answers the part of Django's queryset interface that the admin uses."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any

from django.core.exceptions import FieldError
from django.db.models import Model, Q

LOOKUPS: dict[str, Callable[[Any, Any], bool]] = {
    "exact": lambda value, wanted: value == wanted,
    "iexact": lambda value, wanted: str(value).casefold() == str(wanted).casefold(),
    "icontains": lambda value, wanted: value is not None and str(wanted).casefold() in str(value).casefold(),
    "isnull": lambda value, wanted: (value is None) == bool(wanted),
}


class ListQuerySet:
    """Filters, sorts and slices unsaved model instances. Each operation returns a new queryset."""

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
