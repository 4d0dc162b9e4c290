"""What the variables and the YAML file ask of every run, be it a command's, a worker's or a program's."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any

from stages.errors import BadParameter
from stages.storage.paths import data_dir_from
from stages.terms import tidy, unquoted
from training.policies.outside.plugins import load_plugins
from training.settings.phase import PHASE_SETTINGS
from training.settings.recipes import RECIPES, parse_variables
from training.settings.schema import Overrides
from training.settings.yaml_file import parse_yaml, read_settings_file

REDIS_SCHEMES = ("redis://", "rediss://", "unix://")


@dataclass(frozen=True)
class Environment:
    data_dir: Path
    redis_url: str | None
    chosen_recipe: str | None  # the default, if the user named it
    overrides: Mapping[str, Any]


_adopted: Environment | None = None


def current() -> Environment:
    """It is read once, so that a file that is edited meanwhile changes nothing under a run."""
    return _adopted or adopt(read())


def adopt(environment: Environment) -> Environment:
    global _adopted
    _adopted = environment
    return environment


def read(variables: Mapping[str, str] = os.environ) -> Environment:
    def text(name: str) -> str:
        return unquoted(variables.get(name, ""))

    load_plugins()  # first, since a setting may name one
    from_file = _from_file(text("SNAKE_CONFIG")) if text("SNAKE_CONFIG") else {}
    return Environment(
        data_dir=_data_dir(text("SNAKE_DATA_DIR")),
        redis_url=_redis_url(text("REDIS_URL")),
        chosen_recipe=_recipe(text("SNAKE_RECIPE")),
        overrides=MappingProxyType(from_file | parse_variables(variables)),
    )


def share_device(overrides: Mapping[str, Any]) -> None:
    """`load_policy` knows no Django, and reads the variable. A device from the YAML file is put there."""
    if "snake.device" in overrides:
        os.environ["SNAKE_DEVICE"] = overrides["snake.device"]


def shorten_idle_spinning() -> None:
    """Call before torch is imported.

    After each operation, torch's threads on Linux keep their cores for some milliseconds more, in case
    another follows. That starves the games' second thread and the server. A tenth as long is enough.
    """
    os.environ.setdefault("GOMP_SPINCOUNT", "30000")


def _from_file(given: str) -> Overrides:
    path = os.path.expanduser(given)  # noqa: PTH111 (pathlib's raises on a name such as `~runs`)
    return parse_yaml(PHASE_SETTINGS, read_settings_file(path, "SNAKE_CONFIG: "), path)


def _data_dir(given: str) -> Path:
    path = data_dir_from(given).absolute()
    try:
        nearest = next(part for part in (path, *path.parents) if part.exists())
    except OSError as error:
        raise BadParameter("bad_setting", f"SNAKE_DATA_DIR: cannot use {path}: {error.strerror}.") from None
    if not nearest.is_dir():
        raise BadParameter("bad_setting", f"SNAKE_DATA_DIR must be a folder, and {nearest} is a file.")
    return path


def _recipe(given: str) -> str | None:
    recipe = tidy(given).lower()
    if recipe and recipe not in RECIPES:
        raise BadParameter("bad_setting", f"SNAKE_RECIPE must be {' or '.join(RECIPES)}, not {given!r}.")
    return recipe or None


def _redis_url(given: str) -> str | None:
    if given and not given.startswith(REDIS_SCHEMES):
        raise BadParameter("bad_setting", f"REDIS_URL must begin with one of {', '.join(REDIS_SCHEMES)}.")
    return given or None
