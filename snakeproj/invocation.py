"""Commands spelled so that they run as pasted: from a clone's root, or anywhere once installed."""

import shlex
import sys
from pathlib import Path

PROJECT_ROOT = Path(__file__).resolve().parents[1]


def in_a_clone() -> bool:
    return all((PROJECT_ROOT / name).is_file() for name in ("manage.py", "pyproject.toml"))


def snakelab_command(arguments: str) -> str:
    return f"{'uv run manage.py' if in_a_clone() else 'snakelab'} {arguments}"


def tensorboard_command(folder: Path) -> str:
    # An installer puts only Snake Lab's own command on the PATH.
    program = ["uv", "run", "tensorboard"] if in_a_clone() else [sys.executable, "-m", "tensorboard.main"]
    return shlex.join([*program, "--logdir", str(folder)])
