"""Settings are declared as frozen dataclasses. A `Schema` reads them as people type them, with pydantic."""

import difflib
import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass, replace
from decimal import Decimal
from functools import cache, cached_property
from operator import attrgetter
from types import UnionType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Generic,
    Literal,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from pydantic import AfterValidator, Field, FiniteFloat, TypeAdapter, ValidationError

from stages.errors import BadParameter
from stages.terms import is_visible, tidy, unquoted

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Auto = Literal["auto"]
Overrides = dict[str, Any]  # `section.name` → a checked value
Root = TypeVar("Root", bound="DataclassInstance")

# What is held in memory at once. Both are far above real use.
MAX_GAMES, MAX_SAMPLES = 100_000, 100_000_000
MAX_WHOLE_NUMBER, MAX_DEPTH, MAX_NAME = 2**53, 16, 1000

LIMITS = {"at_least": "ge", "above": "gt", "at_most": "le"}  # and pydantic's names for them
KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "a name",
    tuple: "a list of whole numbers",
    dict: "a mapping, such as {is_slippery: false}",
}


def setting(default: Any, meaning: str, choices: Collection[str] | None = None, **limits: float) -> Any:
    """`limits` are `at_least`, `above` and `at_most`. With `or_text`, any name will do besides `choices`."""
    return field(default=default, metadata={"meaning": meaning, "choices": choices, **limits})


def share(default: float, meaning: str) -> Any:
    return setting(default, meaning, at_least=0, at_most=1)


def bad_setting(message: str) -> BadParameter:
    return BadParameter("bad_setting", message)


def is_plain(value: object, depth: int = MAX_DEPTH) -> bool:
    """Whether JSON can hold `value` as it is, within our limits."""
    if isinstance(value, dict):
        return all(isinstance(key, str) for key in value) and is_plain([*value, *value.values()], depth)
    if isinstance(value, list | tuple):
        return depth > 0 and all(is_plain(item, depth - 1) for item in value)
    if isinstance(value, str):
        return not re.search("[\ud800-\udfff]", value)
    if isinstance(value, int):
        return abs(value) <= MAX_WHOLE_NUMBER
    return value is None or (isinstance(value, float) and math.isfinite(value))


@cache
def _checker(kind: type, **limits: float) -> TypeAdapter[Any]:
    """A whole number is read as a decimal, so that it may be written 1e6."""
    bounds: dict[str, Any] = {LIMITS[name]: bound for name, bound in limits.items()}
    if kind is int:
        bounds = {"ge": -MAX_WHOLE_NUMBER, "le": MAX_WHOLE_NUMBER, **bounds}
        return TypeAdapter(Annotated[Decimal, Field(decimal_places=0, **bounds), AfterValidator(int)])
    return TypeAdapter(Annotated[FiniteFloat, Field(**bounds)] if kind is float else kind)


@dataclass(frozen=True)
class Setting:
    """What is declared about one setting."""

    key: str
    default: Any
    meaning: str
    kind: type | None  # None if only `words` will do
    words: Collection[str]
    limits: Mapping[str, float]

    @classmethod
    def declared(cls, key: str, hint: Any, default: Any, about: Mapping[str, Any]) -> "Setting":
        """`about` is what `setting` was told."""
        options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        kinds = (get_origin(option) or option for option in options)
        kind = next((kind for kind in kinds if kind in KINDS), None)
        if about.get("choices") is not None and not about.get("or_text"):
            kind = None
        words = [word for option in options if get_origin(option) is Literal for word in get_args(option)]
        limits = {name: about[name] for name in LIMITS if name in about}
        return cls(key, default, about.get("meaning", ""), kind, about.get("choices") or words, limits)

    @cached_property
    def variable(self) -> str:
        return _as_variable(self.key)

    @property
    def expected(self) -> str:
        bounds = " and ".join(f"{name.replace('_', ' ')} {bound:,}" for name, bound in self.limits.items())
        typed = [f"{KINDS[self.kind]}, {bounds}".removesuffix(", ")] if self.kind else []
        return (", or " if bounds else " or ").join([*typed, *self.words])

    def parse(self, raw: object, source: str) -> Any:
        """`source` names the setting and where it was given."""
        if self.kind is dict and isinstance(raw, dict):
            return raw
        if self.kind is tuple:
            each, where = replace(self, kind=int), source.replace(self.key, f"each of {self.key}")
            items = raw if isinstance(raw, list | tuple) else [raw]
            return tuple(each.parse(item, where) for item in items)
        text = tidy(str(raw)).lower()
        if text in self.words:
            return text
        if self.kind is str and isinstance(raw, str) and is_visible(raw.strip()) and len(raw) <= MAX_NAME:
            return unquoted(raw)
        if self.kind in (bool, int, float):
            with suppress(ValidationError, ArithmeticError):
                return _checker(self.kind, **self.limits).validate_python(text)
        raise bad_setting(f"{source} must be {self.expected}, not {raw!r:.80}.")


def _declared(holder: type, key: str = "", path: str = "") -> Iterator[tuple[Setting, str]]:
    """Each setting, with its dotted attribute."""
    hints = get_type_hints(holder)
    for member in fields(holder):
        hint, about = hints[member.name], member.metadata
        own_key, own_path = key + about.get("key", member.name), path + member.name
        if isinstance(hint, type) and is_dataclass(hint):
            yield from _declared(hint, f"{own_key}.", f"{own_path}.")
        elif "meaning" in about:
            yield Setting.declared(own_key, hint, member.default, about), own_path


class Schema(Generic[Root]):
    """The settings under one root dataclass, whose fields are settings or sections of settings.

    `added` gives those of the plug-ins that are loaded now. The root keeps their values flat, in `plug_ins`.
    """

    def __init__(self, root: type[Root], added: Callable[[], Iterable[Setting]] | None = None) -> None:
        declared = list(_declared(root))
        self.own, self._added = {found.key: found for found, _ in declared}, added
        self._paths = {found.key: path for found, path in declared}
        self._sections = {key.partition(".")[0] for key in self.own}

    @property
    def catalogue(self) -> dict[str, Setting]:
        return self.own | {found.key: found for found in self._added()} if self._added else self.own

    def get(self, name: str) -> Setting | None:
        """By its key or its variable's name, in any case."""
        return self.own.get(name) or self._by_variable().get(_as_variable(name))

    def _by_variable(self) -> dict[str, Setting]:
        return {found.variable: found for found in self.catalogue.values()}

    def is_section(self, name: str) -> bool:
        return any(key.startswith(f"{name.lower()}.") for key in self.catalogue)

    def find(self, name: str, source: str) -> Setting:
        found = self.get(name)
        if found:
            return found
        known = self._by_variable()
        close = difflib.get_close_matches(_as_variable(name[:80]), known, n=1, cutoff=0.8)
        hint = f" Did you mean {known[close[0]].key}?" if close else ""
        raise bad_setting(f"{source}: there is no setting {name!r:.80}.{hint}")

    def parse(
        self,
        pairs: Iterable[tuple[str, object]],
        source: str,
        earlier: Overrides | None = None,
        *,
        stored: bool = False,
    ) -> Overrides:
        """A `stored` run may name a plug-in that is not loaded, or has changed, and hold its settings."""
        parsed = dict(earlier or {})
        for name, raw in pairs:
            if stored and self._is_of_a_plug_in(name) and isinstance(raw, bool | int | float | str):
                parsed[name] = raw
                continue
            found = self.find(name, source)
            if stored and isinstance(found.words, Mapping):
                found = replace(found, kind=str)
            value = found.parse(raw, f"{source}: {found.key}")
            if parsed.setdefault(found.key, value) != value:
                raise bad_setting(f"{source}: {found.key} is given twice, with two values.")
        return parsed

    def _is_of_a_plug_in(self, key: str) -> bool:
        return self._added is not None and "." in key and key.partition(".")[0] not in self._sections

    def apply(self, overrides: Mapping[str, Any], settings: Root) -> Root:
        changes: defaultdict[str, Overrides] = defaultdict(dict)
        for key, value in overrides.items():
            if self._is_of_a_plug_in(key):
                changes[""].setdefault("plug_ins", dict(vars(settings)["plug_ins"]))[key] = value
            else:
                section, _, name = self._paths[key].rpartition(".")
                changes[section][name] = value
        own = changes.pop("", {})
        sections = {name: replace(getattr(settings, name), **values) for name, values in changes.items()}
        return replace(settings, **own, **sections)

    def flatten(self, settings: Root) -> Overrides:
        own = {key: attrgetter(path)(settings) for key, path in self._paths.items()}
        return own | vars(settings).get("plug_ins", {})


def _as_variable(name: str) -> str:
    return tidy(name).upper().replace(".", "_").replace("-", "_")


def changes(stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> list[str]:
    """In words, each value that is wanted and differs from the stored one."""
    return [
        f"{name} was {stored[name]}, now {value}"
        for name, value in wanted.items()
        if value is not None and stored.get(name, value) != value
    ]
