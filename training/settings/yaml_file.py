"""Settings in YAML: `section: {name: value}`, or flat `section.name` or `SECTION_NAME` keys.

A value stays text until its setting reads it, since YAML's own guesses make `3e-4` a string and `010` eight.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

import yaml

from stages.errors import BadParameter
from training.settings.schema import MAX_DEPTH, Overrides, Schema, bad_setting, is_plain

MAX_BYTES, MAX_VALUES = 64 * 1024, 10_000


def read_settings_file(path: str | PathLike[str], source: str = "") -> bytes:
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise bad_setting(f"{source}Cannot read {path}: {error.strerror}.") from None


def parse_yaml(schema: Schema[Any], text: str | bytes, source: str, under: str | None = None) -> Overrides:
    """With `under`, the settings must stand under that one key."""
    root = _compose(text, source)
    if root is None:
        return {}
    if under:
        if not isinstance(root, yaml.MappingNode) or [key.value for key, _ in root.value] != [under]:
            raise bad_setting(f"{source} must hold one key, `{under}`, with the settings under it.")
        root = root.value[0][1]
    parsed: Overrides = {}
    for name, node in _leaves(schema, root, "", source):
        where = _place(node, source)
        parsed = schema.parse([(name, _value(name, node, where))], where, parsed)
    return parsed


def _compose(text: str | bytes, source: str) -> yaml.Node | None:
    if len(text) > MAX_BYTES:
        raise bad_setting(f"{source} is over {MAX_BYTES // 1024} KB, which no settings are.")
    try:
        _check_extent(yaml.parse(text, yaml.SafeLoader), source)
        return yaml.compose(text, yaml.SafeLoader)
    except yaml.reader.ReaderError:
        raise bad_setting(f"{source} is not text in UTF-8: save it as that.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}," if error.problem_mark else ""
        raise bad_setting(f"{source}{line} is not valid YAML: {error.problem}.") from None
    except BadParameter:
        raise
    except (ValueError, OverflowError):  # an escape beyond Unicode
        raise bad_setting(f"{source} is not valid YAML: it names a character that does not exist.") from None


def _check_extent(events: Iterable[yaml.Event], source: str) -> None:
    """Refuse as soon as the limits are passed: deep nesting, or aliases of aliases, take minutes to read."""
    values, sizes = 0, dict[str | None, int]()
    open_collections: list[tuple[str | None, int]] = []  # each one's anchor, and the values before it
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
            sizes[event.anchor] = MAX_VALUES  # an alias inside what it names has no end
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_collections.pop()
            sizes[anchor] = values - before
        values += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(open_collections) > MAX_DEPTH:
            raise bad_setting(f"{source} is nested more than {MAX_DEPTH} deep.")
        if values > MAX_VALUES:
            raise bad_setting(f"{source} holds over {MAX_VALUES:,} values, with each alias written out.")


def _leaves(
    schema: Schema[Any], node: yaml.Node, section: str, source: str
) -> Iterator[tuple[str, yaml.Node]]:
    if node.value == "":
        return
    if not isinstance(node, yaml.MappingNode) or not all(isinstance(key.value, str) for key, _ in node.value):
        expected = f"{section} must hold settings" if section else "expected settings"
        raise bad_setting(f"{_place(node, source)}: {expected}, written as `name: value`.")
    for key, value in node.value:
        name = f"{section}.{key.value}".removeprefix(".")
        unknown_section = isinstance(value, yaml.MappingNode) and not section and not schema.get(name)
        if schema.is_section(name) or unknown_section:
            yield from _leaves(schema, value, name, source)
        else:
            yield name, value


def _value(name: str, node: yaml.Node, where: str) -> object:
    if isinstance(node, yaml.ScalarNode):
        return node.value
    # The constructors of YAML's tags fail in many ways.
    with suppress(Exception):
        if is_plain(value := yaml.constructor.SafeConstructor().construct_document(node)):
            return value
    raise bad_setting(f"{where}: {name} may hold only text, numbers up to 2^53, lists and mappings.")


def _place(node: yaml.Node, source: str) -> str:
    return f"{source}, line {node.start_mark.line + 1}"
