"""Turns settings as people type them into a `Settings`: recipe < YAML file < environment < flag."""

import difflib
import math
import operator
import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, fields, replace
from decimal import Decimal, InvalidOperation
from functools import cache, cached_property
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from stages.errors import BadParameter
from stages.terms import check_choice
from training.recipes import DEFAULT_RECIPE, RECIPES
from training.settings import MAX_GAMES, MAX_SAMPLES, Settings, VitSettings

Overrides = Mapping[str, Any]  # `section.name` → a checked value

SECTIONS = tuple(field.name for field in fields(Settings))
TRUTHS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)
LIMITS = {"at_least": operator.ge, "above": operator.gt, "at_most": operator.le}
KINDS = {bool: "true or false", int: "a whole number", float: "a number"}
LARGEST_WHOLE_NUMBER = 2**53
QUOTES = ("''", '""', "‘’", "“”")


@dataclass(frozen=True)
class Setting:
    """What the dataclasses declare about one setting."""

    key: str
    meaning: str
    kind: type | None  # None if only `words` will do
    words: tuple[str, ...]
    limits: Mapping[str, float]

    @cached_property
    def variable(self) -> str:
        return self.key.replace(".", "_").upper()

    @property
    def expected(self) -> str:
        bounds = " and ".join(f"{name.replace('_', ' ')} {bound:,}" for name, bound in self.limits.items())
        typed = [f"{KINDS[self.kind]}, {bounds}".removesuffix(", ")] if self.kind else []
        return (", or " if bounds else " or ").join([*typed, *self.words])

    def value_in(self, settings: Settings) -> Any:
        return operator.attrgetter(self.key)(settings)

    def parse(self, raw: object, source: str) -> Any:
        text = tidy(str(raw)).lower()
        if text in self.words:
            return text
        value = TRUTHS.get(text) if self.kind is bool else _number(text, self.kind)
        if value is None or not all(LIMITS[name](value, bound) for name, bound in self.limits.items()):
            raise BadParameter("bad_setting", f"{source} must be {self.expected}, not {raw!r}.")
        return value


def tidy(text: str) -> str:
    """Drop the spaces and quotes that come along with a value, and narrow full-width characters."""
    return unquoted(unicodedata.normalize("NFKC", text))


def unquoted(text: str) -> str:
    """A file of variables hands on its quotes, its line ends and its byte-order mark."""
    text = text.replace("\ufeff", "").strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] + text[-1] in QUOTES else text


def _number(text: str, kind: type | None) -> int | float | None:
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    if kind is None or not number.is_finite() or not math.isfinite(float(number)):
        return None
    if kind is float:
        return float(number)
    return int(number) if number == int(number) and abs(number) <= LARGEST_WHOLE_NUMBER else None


@cache
def catalogue() -> dict[str, Setting]:
    return {
        setting.key: setting
        for section, holder in get_type_hints(Settings).items()
        for setting in declared(section, holder)
    }


def declared(section: str, holder: type) -> Iterator[Setting]:
    hints = get_type_hints(holder)
    for field in fields(holder):
        hint = hints[field.name]
        options = get_args(hint) if get_origin(hint) is Union else (hint,)
        yield Setting(
            key=f"{section}.{field.name}",
            meaning=field.metadata["meaning"],
            kind=next((option for option in options if option in KINDS), None),
            words=tuple(word for one in options if get_origin(one) is Literal for word in get_args(one)),
            limits={name: field.metadata[name] for name in LIMITS if name in field.metadata},
        )


def find_setting(name: str, source: str) -> Setting:
    """Look a setting up by its key or its variable's name, in any case."""
    by_variable = {setting.variable: setting for setting in catalogue().values()}
    spelled = tidy(name).upper().replace(".", "_").replace("-", "_")
    if spelled in by_variable:
        return by_variable[spelled]
    close = difflib.get_close_matches(spelled, by_variable, n=1, cutoff=0.8)
    hint = f" Did you mean {by_variable[close[0]].key}?" if close else ""
    raise BadParameter("bad_setting", f"{source}: there is no setting {name!r}.{hint}")


def parse_pairs(pairs: Iterable[tuple[str, object]], source: str, *, stored: bool = False) -> dict[str, Any]:
    """A `stored` run may be from before its counts had upper limits."""
    parsed: dict[str, Any] = {}
    for name, raw in pairs:
        setting = find_setting(name, source)
        if stored and setting.limits.get("at_most") in (MAX_GAMES, MAX_SAMPLES):
            setting = replace(setting, limits={"at_least": setting.limits["at_least"]})
        value = setting.parse(raw, f"{source}: {setting.key}")
        if parsed.setdefault(setting.key, value) != value:
            raise BadParameter("bad_setting", f"{source}: {setting.key} is given twice, with two values.")
    return parsed


def parse_variables(environment: Mapping[str, str]) -> dict[str, Any]:
    """An empty variable counts as unset, which is how Compose passes one that is."""
    return {
        setting.key: setting.parse(environment[setting.variable], f"The variable {setting.variable}")
        for setting in catalogue().values()
        if unquoted(environment.get(setting.variable, ""))
    }


def preferred_device() -> str:
    """`snake.device`, for what plays or trains outside a phase, and so has no settings of its own."""
    variable = catalogue()["snake.device"].variable
    return str(parse_variables({variable: os.environ.get(variable, "")}).get("snake.device", "auto"))


def parse_flags(assignments: Iterable[str]) -> dict[str, Any]:
    return parse_pairs((text.partition("=")[::2] for text in assignments), "--set")


def check_recipe(name: object) -> str:
    return check_choice("recipe", name, tuple(RECIPES))


def resolve(recipe: str, overrides: Overrides) -> Settings:
    settings = RECIPES[check_recipe(recipe)]
    changes: dict[str, dict[str, Any]] = {section: {} for section in SECTIONS}
    for key, value in overrides.items():
        section, name = key.split(".")
        changes[section][name] = value
    return Settings(
        **{section: replace(getattr(settings, section), **changes[section]) for section in SECTIONS}
    )


def vit_shape(stored: Mapping[str, object]) -> VitSettings:
    """The shape that a checkpoint states. One that states none has the default, as in earlier releases."""
    return resolve(
        DEFAULT_RECIPE, parse_pairs(((f"vit.{name}", raw) for name, raw in stored.items()), "vit")
    ).vit


def network_settings(settings: Settings) -> dict[str, Any]:
    """Those that a set of weights fixes."""
    shape = asdict(settings.vit) if settings.snake.network == "vit" else {}
    return {"snake.network": settings.snake.network} | {f"vit.{name}": value for name, value in shape.items()}


def flatten(settings: Settings) -> dict[str, Any]:
    return {key: setting.value_in(settings) for key, setting in catalogue().items()}
