"""Reads the environment and the YAML file, for every command, worker and request."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any

import yaml

from snakeproj.invocation import PROJECT_ROOT, in_a_clone
from stages.errors import BadParameter
from training.overrides import SECTIONS, Overrides, parse_pairs, parse_variables, tidy, unquoted
from training.recipes import DEFAULT_RECIPE, RECIPES

REDIS_SCHEMES = ("redis://", "rediss://", "unix://")


@dataclass(frozen=True)
class Config:
    data_dir: Path
    redis_url: str | None
    default_recipe: str
    chosen_recipe: str | None  # the default, if the user named it
    server_url: str | None
    allowed_hosts: tuple[str, ...]
    overrides: Overrides


def load_config(environment: Mapping[str, str] = os.environ) -> Config:
    def text(name: str) -> str:
        return unquoted(environment.get(name, ""))

    from_file = read_yaml(_path(text("SNAKE_CONFIG"))) if text("SNAKE_CONFIG") else {}
    recipe = _recipe(text("SNAKE_RECIPE"))
    return Config(
        data_dir=_data_dir(text("SNAKE_DATA_DIR")),
        redis_url=_redis_url(text("REDIS_URL")),
        default_recipe=recipe or DEFAULT_RECIPE,
        chosen_recipe=recipe,
        server_url=text("SNAKE_SERVER_URL").rstrip("/") or None,
        allowed_hosts=tuple(text("SNAKE_ALLOWED_HOSTS").replace(",", " ").split()),
        overrides=MappingProxyType(from_file | parse_variables(environment)),
    )


def child_environment(**changes: str) -> dict[str, str]:
    return {**os.environ, **changes}


def use_project_settings() -> None:
    """Point Django and Celery at this project, whatever other project the shell was set up for."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "snakeproj.settings"
    os.environ.pop("CELERY_RESULT_BACKEND", None)  # it would override the app's own setting


def share_device(overrides: Overrides) -> None:
    """`load_policy` knows no Django, and reads the variable. A device from the YAML file is put there."""
    if "snake.device" in overrides:
        os.environ["SNAKE_DEVICE"] = overrides["snake.device"]


def shorten_idle_spinning() -> None:
    """Call before torch is imported.

    After each operation, torch's threads on Linux keep their cores for some milliseconds more, in case
    another follows. That starves the games' second thread and the server. A tenth as long is enough.
    """
    os.environ.setdefault("GOMP_SPINCOUNT", "30000")


def _path(given: str) -> Path:
    return Path(os.path.expanduser(given))  # noqa: PTH111 (pathlib's raises on a name such as `~runs`)


def _data_dir(given: str) -> Path:
    default = PROJECT_ROOT / "datas" if in_a_clone() else Path("datas")
    path = (_path(given) if given else default).absolute()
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


def read_yaml(path: Path) -> dict[str, Any]:
    """Read `section: {name: value}`, or flat `section.name` or `SECTION_NAME` keys.

    Values stay text until their setting reads them, since YAML's own guesses make `3e-4` a string
    and `010` eight.
    """
    try:
        root = yaml.compose(path.read_bytes(), Loader=yaml.SafeLoader)
    except OSError as error:
        raise BadParameter("bad_setting", f"SNAKE_CONFIG: cannot read {path}: {error.strerror}.") from None
    except yaml.reader.ReaderError:
        raise BadParameter("bad_setting", f"{path} is not text in UTF-8: save it as that.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}," if error.problem_mark else ""
        raise BadParameter("bad_setting", f"{path}{line} is not valid YAML: {error.problem}.") from None
    return {} if root is None or root.value == "" else parse_pairs(_leaves(root, path), str(path))


def _leaves(node: yaml.Node, path: Path, section: str = "") -> Iterator[tuple[str, str]]:
    if not isinstance(node, yaml.MappingNode):
        where = f"{path}, line {node.start_mark.line + 1}"
        raise BadParameter("bad_setting", f"{where}: expected settings, written as `name: value`.")
    for key, value in node.value:
        name = f"{section}{key.value}"
        if isinstance(value, yaml.MappingNode) and not section:
            yield from _leaves(value, path, f"{name}.")
        elif not isinstance(value, yaml.ScalarNode):
            raise BadParameter("bad_setting", f"{path}: {name} must be a single value.")
        elif value.value or name.lower() not in SECTIONS:
            yield name, value.value
