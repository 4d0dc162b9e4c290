"""Stored records: typed classes that pydantic checks. Only this module reads or writes a format's version."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import orjson
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.json_schema import SkipJsonSchema

from stages.errors import MissingData, NewerRelease
from stages.storage import files
from stages.storage.paths import relative

FORMAT_VERSION = 1
UNION_BRANCHES = ("bool", "int", "float", "str", "none")  # pydantic names these as if they were fields

Kind = TypeVar("Kind")
# A field that is left out when it has no value. A plain `… | None` is written as null.
Maybe = Annotated[Kind | SkipJsonSchema[None], Field(exclude_if=lambda value: value is None)]
JsonObject = dict[str, Any]  # for what is handed on as it came, and for output


class Fields(BaseModel):
    """Typed values that can be written as JSON."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def combining(cls, *sources: object, **fields: object) -> Self:
        """Takes the fields that it declares from other objects. A later one overrides an earlier."""
        declared = cls.model_fields
        taken = {name: it for source in sources for name, it in vars(source).items() if name in declared}
        return cls.model_validate(taken | fields)

    def replace(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Record(Fields):
    """Fields that it does not know are kept, and written again with the rest."""

    model_config = ConfigDict(extra="allow")


@cache
def _optional_fields(kind: type[BaseModel]) -> set[str]:
    return {name for name, field in kind.model_fields.items() if field.exclude_if}


def fields_of(value: object) -> JsonObject:
    """One level only: orjson writes the millions of cells in a game far quicker than pydantic copies them."""
    if not isinstance(value, BaseModel):
        raise TypeError(f"A {type(value).__name__} cannot be written as JSON.")
    optional = _optional_fields(type(value))
    fields = {name: field for name, field in vars(value).items() if field is not None or name not in optional}
    return fields | (value.model_extra or {})


def encode(value: object, options: int = 0) -> bytes:
    return orjson.dumps(value, fields_of, options | orjson.OPT_SERIALIZE_NUMPY)


def versioned(record: object) -> JsonObject:
    return {"version": FORMAT_VERSION, **(record if isinstance(record, dict) else fields_of(record))}


def write(path: Path, record: Fields, *, durable: bool = True) -> None:
    with suppress(OSError):
        if is_newer_json(path.read_bytes()):
            raise newer_release(path)
    content = encode(versioned(record), orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    files.write_bytes(path, content, durable=durable)


def read(path: Path, kind: type[Kind]) -> Kind:
    return decode(files.read_bytes(path), kind, path)


def read_if_sound(path: Path, kind: type[Kind]) -> Kind | None:
    try:
        return read(path, kind)
    except MissingData:
        return None


read_cached = files.cached_until_changed(read_if_sound)  # for a record that is polled and seldom changes


def read_polled(path: Path, kind: type[Kind]) -> Kind:
    """As `read`, through that cache."""
    return read_cached(path, kind) or read(path, kind)


def decode(content: bytes, kind: type[Kind], path: Path) -> Kind:
    """`path` is where `content` came from, for an error to name."""
    try:
        document = orjson.loads(content)
    except orjson.JSONDecodeError:
        raise files.damaged(path, "it is not complete JSON") from None
    if is_newer(version := _version_in(document)):
        raise MissingData("newer_release", newer_release(path).message)
    if version != FORMAT_VERSION:
        raise files.damaged(path, f"its format version is {version!r:.20}, not {FORMAT_VERSION}")
    return checked(document, kind, path)


def checked(document: object, kind: type[Kind], path: Path) -> Kind:
    try:
        return _adapter(kind).validate_python(document, strict=True)  # type: ignore[arg-type]
    except ValidationError as error:
        fault = error.errors()[0]
    names = [part for part in fault["loc"] if isinstance(part, str) and part not in UNION_BRANCHES]
    cause = f"{names[-1]!r:.80} is missing or of the wrong type" if names else "a JSON object is missing"
    if fault["type"] == "value_error":
        cause = str(fault["ctx"]["error"]).rstrip(".")
    raise files.damaged(path, cause)


_adapter = cache(TypeAdapter)


def _version_in(document: object) -> object:
    """A rollout file states its version in `meta`. A record that was written by hand may state none."""
    holder = document if isinstance(document, dict) else {}
    if isinstance(meta := holder.get("meta"), dict):
        return meta.get("schema_version", FORMAT_VERSION)
    return holder.get("version", FORMAT_VERSION)


def is_newer(version: object) -> bool:
    return isinstance(version, int) and version > FORMAT_VERSION


def is_newer_json(content: bytes) -> bool:
    try:
        return is_newer(_version_in(orjson.loads(content)))
    except orjson.JSONDecodeError:
        return False


def newer_release(path: Path) -> NewerRelease:
    advice = "so it is left as it is: upgrade Snake Lab"
    return NewerRelease(
        "newer_release", f"The file {relative(path)} was written by a newer release, {advice}."
    )
