"""What is costly to make is made once, by the first worker that needs it, while the others wait."""

import os
import shutil
from pathlib import Path

from filelock import FileLock

VARIABLE = "SNAKE_TEST_SHARED"  # the folder that the workers of one run share


def shared_folder():
    return Path(os.environ[VARIABLE])


def made_once(name, make):
    """Return a folder that `make` has filled. Tests copy from it, and never change it."""
    folder, done = shared_folder() / name, shared_folder() / f"{name}.done"
    with FileLock(shared_folder() / f"{name}.lock"):
        if not done.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            done.touch()
    return folder
