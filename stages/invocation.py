"""Commands spelled so that they run as pasted: from a clone's root, or anywhere once installed."""

import shlex
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

from stages.errors import BadParameter
from stages.storage.paths import in_a_clone


def snakelab_command(arguments: str) -> str:
    return f"{'uv run manage.py' if in_a_clone() else 'snakelab'} {arguments}"


def tensorboard_command(folder: Path) -> str:
    # An installer puts only Snake Lab's own command on the PATH.
    program = ["uv", "run", "tensorboard"] if in_a_clone() else [sys.executable, "-m", "tensorboard.main"]
    return shlex.join([*program, "--logdir", str(folder)])


def import_extra(module: str, extra: str) -> ModuleType:
    """A library that serves one feature is installed only on request."""
    try:
        return import_module(module)
    except ModuleNotFoundError:
        line = f"uv sync --extra {extra}" if in_a_clone() else f"uv pip install 'snakelab[{extra}]'"
        raise BadParameter("missing_extra", f"This needs {module.partition('.')[0]}: run `{line}`.") from None
