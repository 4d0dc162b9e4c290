"""Other starts than the usual one: a user's positions, or a longer snake. The web process reads them too."""

import hashlib
import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from pathlib import Path

from pydantic import Field

from rollouts.game.terms import Heading
from rollouts.schema import Cell
from rollouts.states import State, read_start, whole_if_possible
from stages.errors import BadParameter
from stages.storage.records import Maybe, Record, encode
from stages.terms import as_text

USUAL_LENGTH = 2
MAX_POSITIONS, MAX_BYTES = 10_000, 10_000_000
BETWEEN_POSITIONS = re.compile(r"[\s,\ufeff]*")
DECODER = json.JSONDecoder(parse_float=whole_if_possible)

Given = str | os.PathLike[str] | Sequence[State]


class Position(Record):
    size: int
    snake: list[Cell]
    dir: Heading
    food: Maybe[Cell] = Field(default=None, description="The first. Without it, the seed places that too.")


class StartsLabel(Record):
    """How a result names its starts: by a length, or by the rest."""

    length: Maybe[int] = Field(default=None, description="Of a snake that each game's seed places.")
    file: Maybe[str] = None
    positions: Maybe[int] = None
    digest: Maybe[str] = Field(default=None, description="Equal for equal positions, however they are saved.")

    def __str__(self) -> str:
        if self.length:
            return f"a snake of length {self.length}"
        count = f"{self.positions:,} {'position' if self.positions == 1 else 'positions'}"
        return f"{count} in {self.file}" if self.file else count


class Starts(Record):
    label: StartsLabel
    positions: list[Position] = Field(default_factory=list)

    @property
    def longest(self) -> int:
        return self.label.length or max(len(position.snake) for position in self.positions)

    def check_fit(self, size: int) -> None:
        own = self.positions[0].size if self.positions else size
        if own != size:
            raise _refusal(f"The starts are on {own}×{own}, so the size cannot be {size}.")
        if self.longest >= size**2:
            raise _refusal(f"On {size}×{size} a start's length is at most {size**2 - 1}, not {self.longest}.")

    def as_lines(self) -> bytes:
        return b"".join(encode(position) + b"\n" for position in self.positions)


def starts_of(given: Given | None, length: int | None) -> Starts | None:
    """None for the usual start."""
    if given is not None and length is not None:
        raise _refusal("Give either starts or a start's length, not both.")
    if isinstance(given, str | os.PathLike):
        return parse_starts(_read(Path(given)), Path(given).name)
    if given is not None:
        return listed_starts(given)
    if length is None or length == USUAL_LENGTH:
        return None
    if not isinstance(length, Integral) or length < USUAL_LENGTH:
        raise _refusal(f"A start's length is a whole number, at least {USUAL_LENGTH}, not {length!r:.40}.")
    return Starts(label=StartsLabel(length=int(length)))


def listed_starts(states: object, file: str | None = None) -> Starts:
    if isinstance(states, Mapping) or not isinstance(states, Iterable):
        raise _refusal("The starts must be a file, or a list of states.")
    return _checked(((f"Start {number}", state) for number, state in enumerate(states, 1)), file)


def parse_starts(text: str, file: str | None) -> Starts:
    """From a JSON list, or JSON lines."""
    source = file or "The starts"
    values = _values(io.StringIO(text, newline=None).read().removeprefix("\ufeff"), source)
    placed = (
        (f"{source}, line {line} (position {number})", value)
        for number, (line, value) in enumerate(values, 1)
    )
    return _checked(placed, file)


def _read(path: Path) -> str:
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) <= MAX_BYTES:
            return content.decode(json.detect_encoding(content))
    except (OSError, ValueError, RuntimeError) as error:
        cause = (
            "it is not UTF-8 text" if isinstance(error, UnicodeError) else getattr(error, "strerror", error)
        )
        raise _refusal(f"Cannot read the starts in {path}: {cause}.") from None
    raise _refusal(f"{path} is too large: a file of starts has up to {MAX_BYTES // 10**6} MB.")


def _values(text: str, source: str) -> Iterator[tuple[int, object]]:
    """Each value, with the line on which it begins."""
    is_list, line, counted = text.lstrip().startswith("["), 1, 0
    at, end = 0, len(text)
    try:
        if is_list:
            DECODER.decode(text)  # which checks its commas and brackets
            at, end = text.index("[") + 1, text.rindex("]")
        while True:
            at += len(BETWEEN_POSITIONS.match(text, at)[0])  # type: ignore[index]
            if at >= end:
                return
            line, counted = line + text.count("\n", counted, at), at
            value, at = DECODER.raw_decode(text, at)
            yield line, value
    except json.JSONDecodeError as error:
        # A line that is cut short is noticed only on the next.
        raise _refusal(
            f"{source}, line {error.lineno if is_list else line}: not JSON ({error.msg})."
        ) from None
    except (ValueError, RecursionError):
        raise _refusal(f"{source}, line {line}: a value is too long, or too deeply nested.") from None


def _checked(states: Iterable[tuple[str, object]], file: str | None) -> Starts:
    """Each state comes with the words that say where it is."""
    positions: list[Position] = []
    for where, state in states:
        if len(positions) == MAX_POSITIONS:
            raise _refusal(f"{where}: there may be up to {MAX_POSITIONS:,} starts.")
        try:
            positions.append(Position(**read_start(state)))
        except BadParameter as error:
            raise _refusal(f"{where}: {error.message}") from None
        if positions[-1].size != positions[0].size:
            raise _refusal(f"{where}: its size is {positions[-1].size}, and the first's {positions[0].size}.")
    if not positions:
        raise _refusal(f"{file or 'The list of starts'} holds no position.")
    digest = hashlib.sha256(encode(positions)).hexdigest()[:12]
    label = StartsLabel(file=file and as_text(file), positions=len(positions), digest=digest)
    return Starts(label=label, positions=positions)


def _refusal(message: str) -> BadParameter:
    return BadParameter("bad_starts", message)
