"""Settings are declared as frozen dataclasses. A `Schema` reads them as people type them."""

import difflib
import math
import operator
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from decimal import Decimal, InvalidOperation
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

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

TRUTHS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)
LIMITS = {"at_least": operator.ge, "above": operator.gt, "at_most": operator.le}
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


@dataclass(frozen=True)
class Setting:
    """What a dataclass declares about one setting."""

    key: str
    attribute: str  # dotted, from the root
    meaning: str
    kind: type | None  # None if only `words` will do
    words: Collection[str]
    limits: Mapping[str, float]

    @cached_property
    def variable(self) -> str:
        return self.key.replace(".", "_").upper()

    @property
    def expected(self) -> str:
        bounds = " and ".join(f"{name.replace('_', ' ')} {bound:,}" for name, bound in self.limits.items())
        typed = [f"{KINDS[self.kind]}, {bounds}".removesuffix(", ")] if self.kind else []
        return (", or " if bounds else " or ").join([*typed, *self.words])

    def value_in(self, settings: object) -> Any:
        return operator.attrgetter(self.attribute)(settings)

    def parse(self, raw: object, source: str) -> Any:
        """`source` names the setting and where it was given."""
        if self.kind is dict and isinstance(raw, dict):
            return raw
        if self.kind is tuple:
            each, where = replace(self, kind=int), source.replace(self.key, f"each of {self.key}")
            return tuple(each.parse(one, where) for one in (raw if isinstance(raw, list | tuple) else [raw]))
        text = tidy(str(raw)).lower()
        if text in self.words:
            return text
        if self.kind is str and isinstance(raw, str) and is_visible(raw.strip()) and len(raw) <= MAX_NAME:
            return unquoted(raw)
        value = TRUTHS.get(text) if self.kind is bool else _number(text, self.kind)
        if value is None or not all(LIMITS[name](value, bound) for name, bound in self.limits.items()):
            raise bad_setting(f"{source} must be {self.expected}, not {raw!r:.80}.")
        return value


def _number(text: str, kind: type | None) -> int | float | None:
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    if kind not in (int, float) or not number.is_finite() or not math.isfinite(float(number)):
        return None
    if kind is float:
        return float(number)
    return int(number) if number == int(number) and abs(number) <= MAX_WHOLE_NUMBER else None


def _declared(holder: type, key: str = "", attribute: str = "") -> Iterator[Setting]:
    hints = get_type_hints(holder)
    for one in fields(holder):
        hint, about = hints[one.name], one.metadata
        own_key, own_attribute = key + about.get("key", one.name), attribute + one.name
        if isinstance(hint, type) and is_dataclass(hint):
            yield from _declared(hint, f"{own_key}.", f"{own_attribute}.")
            continue
        options = get_args(hint) if get_origin(hint) is Union else (hint,)
        kinds = (get_origin(it) or it for it in options if it is not str or about.get("or_text"))
        kind = next((kind for kind in kinds if kind in KINDS), None)
        words = tuple(word for it in options if get_origin(it) is Literal for word in get_args(it))
        limits = {name: about[name] for name in LIMITS if name in about}
        yield Setting(own_key, own_attribute, about["meaning"], kind, about.get("choices") or words, limits)


class Schema(Generic[Root]):
    """The settings under one root dataclass, whose fields are settings or sections of settings."""

    def __init__(self, root: type[Root]) -> None:
        self.catalogue = {one.key: one for one in _declared(root)}
        self._by_variable = {one.variable: one for one in self.catalogue.values()}

    def get(self, name: str) -> Setting | None:
        """By its key or its variable's name, in any case."""
        return self._by_variable.get(_as_variable(name))

    def is_section(self, name: str) -> bool:
        return any(key.startswith(f"{name.lower()}.") for key in self.catalogue)

    def find(self, name: str, source: str) -> Setting:
        if found := self.catalogue.get(name) or self.get(name):
            return found
        close = difflib.get_close_matches(_as_variable(name[:80]), self._by_variable, n=1, cutoff=0.8)
        hint = f" Did you mean {self._by_variable[close[0]].key}?" if close else ""
        raise bad_setting(f"{source}: there is no setting {name!r:.80}.{hint}")

    def parse(
        self,
        pairs: Iterable[tuple[str, object]],
        source: str,
        earlier: Overrides | None = None,
        *,
        stored: bool = False,
    ) -> Overrides:
        """A `stored` run may name a plug-in that is not loaded."""
        parsed = dict(earlier or {})
        for name, raw in pairs:
            found = self.find(name, source)
            if stored and isinstance(found.words, Mapping):
                found = replace(found, kind=str)
            value = found.parse(raw, f"{source}: {found.key}")
            if parsed.setdefault(found.key, value) != value:
                raise bad_setting(f"{source}: {found.key} is given twice, with two values.")
        return parsed

    def apply(self, overrides: Mapping[str, Any], settings: Root) -> Root:
        changes: defaultdict[str, Overrides] = defaultdict(dict)
        for key, value in overrides.items():
            section, _, name = self.catalogue[key].attribute.rpartition(".")
            changes[section][name] = value
        own = changes.pop("", {})
        sections = {name: replace(getattr(settings, name), **values) for name, values in changes.items()}
        return replace(settings, **own, **sections)

    def flatten(self, settings: Root) -> Overrides:
        return {key: one.value_in(settings) for key, one in self.catalogue.items()}


def _as_variable(name: str) -> str:
    return tidy(name).upper().replace(".", "_").replace("-", "_")


def changes(stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> list[str]:
    """In words, each value that is wanted and differs from the stored one."""
    return [
        f"{name} was {stored[name]}, now {value}"
        for name, value in wanted.items()
        if value is not None and stored.get(name, value) != value
    ]
