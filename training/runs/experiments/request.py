"""What a user asks of an experiment, checked as far as can be done without the data folder."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf, prod
from typing import NamedTuple

from rollouts.game.terms import check_size
from stages.errors import BadParameter
from stages.formats.phase import Value
from stages.terms import PHASES, PhaseName, check_choice, check_seed, is_visible, tidy
from training.scores import FEWEST_SEEDS
from training.settings.phase import PHASE_SETTINGS
from training.settings.recipes import check_recipe
from training.settings.schema import MAX_GAMES, Overrides, bad_setting

MAX_TRIALS, MAX_JOBS, MAX_ROUNDS = 500, 64, 1_000_000
MAX_NAME_LENGTH, MAX_NOTE_LENGTH = 100, 10_000
DEFAULT_SEARCH_TRIALS, DEFAULT_CONFIRM_SEEDS = 20, 5
LIMITS = {
    "rounds": (0, MAX_ROUNDS),
    "games": (1, MAX_GAMES),
    "jobs": (1, MAX_JOBS),
    "trials": (1, MAX_TRIALS),
    "confirm_seeds": (FEWEST_SEEDS, MAX_TRIALS),
}
BOTH = "both"
CHOICES = ("recipe", "inherit", "phase")  # what may be varied besides the settings


@dataclass(frozen=True)
class Request:
    """What is left out is the default, or for an experiment that exists and with no `sizes`, its own."""

    name: str
    note: str | None = None
    sizes: Sequence[int] = ()
    phase: PhaseName | None = None
    recipe: str | None = None
    inherit: str | None = None
    rounds: int | None = None
    games: int | None = None
    settings: Overrides = field(default_factory=dict)
    seeds: Sequence[int] = ()
    vary: Mapping[str, list[Value]] = field(default_factory=dict)
    jobs: int | None = None
    over: Mapping[str, str] = field(default_factory=dict)
    trials: int | None = None
    confirm_seeds: int | None = None
    trusted: bool = False  # from the command line, so a teacher may be a file or a module

    def __post_init__(self) -> None:
        name = " ".join(self.name.split())
        if not (1 <= len(name) <= MAX_NAME_LENGTH and is_visible(name)):
            raise BadParameter("bad_name", f"A name has 1 to {MAX_NAME_LENGTH} visible characters.")
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "sizes", sorted(set(map(check_size, self.sizes))))
        check_note(self.note or "")
        for number, (least, most) in LIMITS.items():
            given = getattr(self, number)
            if given is not None and not least <= given <= most:
                raise BadParameter(
                    "bad_parameter", f"{number} must be from {least} to {most:,}, not {given}."
                )
        fixed = {*self.settings, *(one for one in CHOICES if getattr(self, one))}
        if both := sorted(fixed & {*self.vary, *self.over}):
            raise BadParameter("conflicting_flags", f"{both[0]} is both fixed and varied: choose one.")
        if self.over and (self.vary or len(self.seeds) > 1):
            raise BadParameter("conflicting_flags", "A search has one seed, and varies only its ranges.")


def check_note(note: str) -> str:
    if len(note) > MAX_NOTE_LENGTH or re.search("[\0\ud800-\udfff]", note):
        raise BadParameter("bad_note", f"A note is text of up to {MAX_NOTE_LENGTH:,} characters.")
    return note


def check_count(trials: int) -> None:
    if trials > MAX_TRIALS:
        message = f"That makes {trials:,} trials, and an experiment may have {MAX_TRIALS}."
        raise BadParameter("too_many_trials", message)


def split_list(text: str) -> list[str]:
    """A value with a comma in it, as a pin's name may have, is written in double quotes."""
    parts = re.findall(r'\s*"[^"]*"(?=\s*(?:,|$))|[^,]+', text if '"' in tidy(text) else tidy(text))
    return [part for part in map(tidy, parts) if part]


def _joined(values: Iterable[object]) -> str:
    return ",".join(f'"{value}"' if "," in str(value) else str(value) for value in values)


def parse_seeds(text: str) -> list[int]:
    """Such as `0,1,2` or `0..9`."""
    seeds: list[int] = []
    for part in split_list(text) or [text]:
        if not (match := re.fullmatch(r"([0-9]{1,10})(?:\s*(?:\.\.|-)\s*([0-9]{1,10}))?", part)):
            raise BadParameter("bad_seed", f"Seeds are written as 0,1,2 or 0..9, not {text!r:.80}.")
        first, last = sorted(check_seed(int(end)) for end in (match[1], match[2] or match[1]))
        check_count(len(seeds) + last - first + 1)
        seeds += range(first, last + 1)
    return seeds


def parse_vary(pairs: Iterable[tuple[str, object]], source: str) -> dict[str, list[Value]]:
    """Each key's values are a list, or text with commas between them."""
    vary: dict[str, list[Value]] = {}
    for name, given in pairs:
        raw_values = given if isinstance(given, list) else split_list(str(given))
        check_count(len(raw_values))
        key = tidy(name).lower()
        key = key if key in CHOICES else PHASE_SETTINGS.find(name, source).key
        if not raw_values:
            raise bad_setting(f"{source}: {key} needs values, written as {key}=A,B.")
        values = [*vary.get(key, []), *(_value(key, raw, source) for raw in raw_values)]
        vary[key] = list(dict.fromkeys(values))
    return vary


def _value(key: str, raw: object, source: str) -> Value:
    if key == "recipe":
        return check_recipe(tidy(str(raw)).lower())
    if key == "phase":
        return check_choice("phase", tidy(str(raw)).lower(), (*PHASES, BOTH))
    return str(raw) if key == "inherit" else PHASE_SETTINGS.catalogue[key].parse(raw, f"{source}: {key}")


class Range(NamedTuple):
    low: float
    high: float
    log: bool

    def __str__(self) -> str:
        return f"{self.low}..{self.high}{':log' * self.log}"


def parse_space(key: str, text: str, source: str = "The search") -> Range | list[Value]:
    """`LOW..HIGH`, `LOW..HIGH:log`, or choices with commas between them."""
    first, dots, rest = tidy(text).lower().partition("..")
    if not dots:
        if len(choices := parse_vary([(key, text)], source)[key]) < 2:
            raise bad_setting(f"{source}: write {key}=LOW..HIGH, LOW..HIGH:log or A,B,C.")
        return choices
    last, colon, scale = rest.partition(":")
    low, high = (_value(key, end, source) for end in (first, last))
    if isinstance(low, str | bool) or isinstance(high, str | bool) or low >= high:
        raise bad_setting(f"{source}: the range of {key} must rise from one number to another.")
    if colon and (scale.strip() != "log" or low <= 0):
        raise bad_setting(
            f"{source}: only `:log` may follow the range of {key}, which must then begin above 0."
        )
    return Range(low, high, bool(colon))


def count_combinations(over: Mapping[str, str]) -> float:
    """How many different trials a search can make. Its values may name a plug-in that is not loaded."""

    def count(text: str) -> float:
        ends = re.fullmatch(r"(\d+)\.\.(\d+)(:log)?", text)
        if ends:
            return float(ends[2]) - float(ends[1]) + 1
        return inf if ".." in text else len(split_list(text))

    return prod(map(count, over.values()))


def parse_over(pairs: Iterable[tuple[str, object]], source: str) -> dict[str, str]:
    """Each in one spelling, so that the same search is known again however it was typed."""
    over: dict[str, str] = {}
    for name, given in pairs:
        key = PHASE_SETTINGS.find(name, source).key
        space = parse_space(key, _joined(given) if isinstance(given, list) else str(given), source)
        spelled = str(space) if isinstance(space, Range) else _joined(space)
        if over.setdefault(key, spelled) != spelled:
            raise bad_setting(f"{source}: {key} is given twice, with two ranges.")
    return over
