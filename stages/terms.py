"""The curriculum's vocabulary and its fixed numbers."""

import re
import time
import unicodedata
from numbers import Integral
from typing import Literal, TypeVar

from stages.errors import BadParameter

PhaseName = Literal["bc", "ppo"]
Status = Literal["not_started", "running", "paused", "completed"]
Shelf = Literal["best", "latest"]

PHASES: tuple[PhaseName, ...] = ("bc", "ppo")
SHELVES: tuple[Shelf, ...] = ("best", "latest")
INHERIT_CHOICES = (*SHELVES, "none")

DEFAULT_SIZES = (10, 20, 30)
LATEST_KEEP = 10
CHART_EPISODES = 200
MAX_SEED = 2**32 - 1

Choice = TypeVar("Choice", bound=str)
QUOTES = ("''", '""', "‘’", "“”")
COLOURS = re.compile(r"\x1b\[[0-9;]*m")
CONTROLS = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
JOINERS = re.compile(
    r"(?<=[^\0-\x7f])[\u200c\u200d\U000e0020-\U000e007f]"
)  # in emoji, flags and some scripts


def check_choice(name: str, value: object, choices: tuple[Choice, ...]) -> Choice:
    """Return `value` if it is one of `choices`."""
    for choice in choices:
        if value == choice:
            return choice
    raise BadParameter(f"bad_{name}", f"Unknown {name} {value!r}: choose from {', '.join(choices)}.")


def check_seed(seed: object) -> int:
    if isinstance(seed, bool) or not isinstance(seed, Integral) or not 0 <= int(seed) <= MAX_SEED:
        raise BadParameter("bad_seed", f"The seed must be a whole number from 0 to {MAX_SEED}, not {seed!r}.")
    return int(seed)


def episode_id(episode: int) -> str:
    """The id of the checkpoint, eval or teacher batch that belongs to `episode`."""
    return f"{episode:09d}"


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def tidy(text: str) -> str:
    """Drop the spaces and quotes that come along with a value, and narrow full-width characters."""
    return unquoted(unicodedata.normalize("NFKC", text))


def unquoted(text: str) -> str:
    """A file of variables hands on its quotes, its line ends and its byte-order mark."""
    text = text.replace("\ufeff", "").strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] + text[-1] in QUOTES else text


def folded(name: str) -> str:
    """The same for names that differ only in case, spacing or width."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_visible(name: str) -> bool:
    """As `isprintable`, but with joined emoji, and with characters that are newer than this Python."""
    letters = JOINERS.sub("", name)
    return all(letter.isprintable() or unicodedata.category(letter) == "Cn" for letter in letters)


def as_text(text: str) -> str:
    """For a terminal: someone else's colours are dropped, and their control characters spelled out."""
    plain = COLOURS.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return CONTROLS.sub(lambda control: ascii(control[0])[1:-1], plain)


def duration(seconds: float) -> str:
    for unit, length in (("days", 24 * 3600), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"
