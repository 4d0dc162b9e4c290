"""The mock data, made once and copied for each test.

Stage 10 is completed, with manual rollouts. Stage 20's PPO and Stage 30's BC are paused.
"""

import os
import shutil
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from unittest import mock

from django.test import override_settings

from tests.support.commands import succeed
from tests.support.once import made_once, shared_folder
from tests.system.serving import TINY_TRAINING
from training.settings.recipes import parse_variables

import_module("snakeproj.mock_data")  # now, or it could take a test's scripted learner for the real one


@contextmanager
def as_a_server_of(folder):
    """Commands in this process then use that folder, and train as briefly as a test's server does."""
    tiny = override_settings(SNAKE_OVERRIDES=parse_variables(TINY_TRAINING))
    with tiny, mock.patch.dict(os.environ, SNAKE_DATA_DIR=str(folder)):
        yield


def _make(folder):
    with as_a_server_of(folder):
        succeed("mock_data")


def _copy_or_link(source, target):
    """Copying 50 MB for each test is slow. A large file is linked to this worker's own copy instead.

    That copy is made again if a test has written through the link.
    """
    original = Path(source).stat()
    if original.st_size < 20_000:
        return shutil.copy2(source, target)
    spare = shared_folder() / f"spare-{os.getpid()}-{original.st_ino}"
    if not spare.exists() or spare.stat().st_mtime_ns != original.st_mtime_ns:
        spare.unlink(missing_ok=True)
        shutil.copy2(source, spare)
    try:
        return os.link(spare, target)
    except OSError:  # another file system
        return shutil.copy2(source, target)


def copy_data(original, target):
    left_out = shutil.ignore_patterns(".run")
    shutil.copytree(original, target, ignore=left_out, copy_function=_copy_or_link, dirs_exist_ok=True)


def fill_with_mock_data(data_dir):
    clear_stages(data_dir)
    copy_data(made_once("mock", _make), data_dir)


def clear_stages(data_dir):
    shutil.rmtree(data_dir / "stages", ignore_errors=True)
    for path in (data_dir / "index.json", data_dir / "events.jsonl", *data_dir.glob(".run/*runtime.json")):
        path.unlink(missing_ok=True)
