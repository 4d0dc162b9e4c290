"""The RL Loop's settings from YAML, and as the flat mapping that a run stores."""

import difflib
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, is_dataclass, replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, get_type_hints

import yaml

from stages.errors import BadParameter
from training.evolve.settings import LoopSettings
from training.overrides import Setting, declared

ROOT = "rl_loop"
MAX_BYTES = 64 * 1024
YAML_SECTIONS = {"weights": "reward.weights"}  # where a section's place differs from its name
FORBIDDEN, OPTIONS = "environment.forbidden_actions", "environment.options"
ENABLED = Setting("enabled", "", bool, (), {})
ACTION = Setting(FORBIDDEN, "", int, (), {})


@cache
def _sections() -> dict[str, Any]:
    return {name: kind for name, kind in get_type_hints(LoopSettings).items() if is_dataclass(kind)}


@cache
def catalogue() -> dict[str, Setting]:
    sections = (declared(YAML_SECTIONS.get(name, name), kind) for name, kind in _sections().items())
    return {"enabled": ENABLED} | {setting.key: setting for section in sections for setting in section}


def read_config(path: str | PathLike[str]) -> LoopSettings:
    try:
        with Path(path).open("rb") as file:
            return parse_config(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise _refusal(f"Cannot read {path}: {error.strerror}.") from None


def parse_config(text: str | bytes, source: str) -> LoopSettings:
    if len(text) > MAX_BYTES:
        raise _refusal(f"{source} is over {MAX_BYTES // 1024} KB, which no settings are.")
    root = _compose(text, source)
    if root is None:
        return LoopSettings()
    if not isinstance(root, yaml.MappingNode) or [key.value for key, _ in root.value] != [ROOT]:
        raise _refusal(f"{source} must hold one key, `{ROOT}`, with the settings under it.")
    values: dict[str, Any] = {}
    for key, node in _leaves(root.value[0][1], "", source):
        where = f"{source}, line {node.start_mark.line + 1}"
        if key in values:
            raise _refusal(f"{where}: {key} is given twice.")
        values[key] = _parse(key, _plain(key, node, where), where)
    return _assemble(values)


def _compose(text: str | bytes, source: str) -> yaml.Node | None:
    """Values stay text until their setting reads them, since YAML's own guess makes `1e-3` a string."""
    try:
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
            raise _refusal(f"{source} uses a YAML alias; write the value out.")
        return yaml.compose(text, Loader=yaml.SafeLoader)
    except yaml.reader.ReaderError:
        raise _refusal(f"{source} is not text in UTF-8: save it as that.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}," if error.problem_mark else ""
        raise _refusal(f"{source}{line} is not valid YAML: {error.problem}.") from None
    except RecursionError:
        raise _refusal(f"{source} is nested too deeply.") from None


def _leaves(node: yaml.Node, section: str, source: str) -> Iterator[tuple[str, yaml.Node]]:
    if node.value == "":
        return
    if not isinstance(node, yaml.MappingNode):
        where = f"{source}, line {node.start_mark.line + 1}"
        raise _refusal(f"{where}: {section[:-1] or ROOT} must hold settings, written as `name: value`.")
    for name, value in node.value:
        key = f"{section}{name.value}"
        if any(known.startswith(f"{key}.") for known in catalogue()):
            yield from _leaves(value, f"{key}.", source)
        else:
            yield key, value


def _plain(key: str, node: yaml.Node, where: str) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return node.value
    try:
        return json.loads(json.dumps(yaml.safe_load(yaml.serialize(node)), allow_nan=False))
    except (yaml.YAMLError, TypeError, ValueError):
        raise _refusal(f"{where}: {key} may hold only text, numbers, lists and mappings.") from None


def _parse(key: str, raw: Any, where: str) -> Any:
    if key not in catalogue():
        close = difflib.get_close_matches(key, catalogue(), n=1, cutoff=0.5)
        hint = f" Did you mean {close[0]}?" if close else ""
        raise _refusal(f"{where}: there is no setting {key!r}.{hint}")
    if key == FORBIDDEN:
        actions = raw if isinstance(raw, list | tuple) else [raw]
        return tuple(ACTION.parse(action, f"{where}: each of {key}") for action in actions)
    if key == OPTIONS:
        if not isinstance(raw, dict):
            raise _refusal(f"{where}: {key} must be a mapping, such as {{is_slippery: false}}.")
        return raw
    return catalogue()[key].parse(raw, f"{where}: {key}")


def _assemble(values: Mapping[str, Any]) -> LoopSettings:
    settings = LoopSettings(enabled=values.get("enabled", True))
    for name, kind in _sections().items():
        prefix = f"{YAML_SECTIONS.get(name, name)}."
        given = {key.removeprefix(prefix): value for key, value in values.items() if key.startswith(prefix)}
        settings = replace(settings, **{name: kind(**given)})
    return settings


def flatten(settings: LoopSettings) -> dict[str, Any]:
    return {"enabled": settings.enabled} | {
        f"{YAML_SECTIONS.get(section, section)}.{name}": value
        for section in _sections()
        for name, value in asdict(getattr(settings, section)).items()
    }


def unflatten(values: Mapping[str, Any], source: str) -> LoopSettings:
    return _assemble({key: _parse(key, raw, source) for key, raw in values.items()})


def check_enabled(settings: LoopSettings) -> None:
    if not settings.enabled:
        raise BadParameter("loop_disabled", f"The settings turn the RL Loop off: {ROOT}.enabled is false.")


def _refusal(message: str) -> BadParameter:
    return BadParameter("bad_setting", message)
