"""Commands spelled so that they run as pasted: from a clone's root, or anywhere once installed."""

import shlex
import sys
from pathlib import Path

from stages.storage.paths import in_a_clone


def snakelab_command(arguments: str) -> str:
    return f"{'uv run manage.py' if in_a_clone() else 'snakelab'} {arguments}"


def tensorboard_command(folder: Path) -> str:
    # An installer puts only Snake Lab's own command on the PATH.
    program = ["uv", "run", "tensorboard"] if in_a_clone() else [sys.executable, "-m", "tensorboard.main"]
    return shlex.join([*program, "--logdir", str(folder)])
