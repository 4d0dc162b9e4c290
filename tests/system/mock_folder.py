"""The mock data, made once and copied for each test.

Stage 10 is completed, with manual rollouts. Stage 20's PPO and Stage 30's BC are paused.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.once import made_once, shared_folder
from tests.system.serving import ROOT, TINY_TRAINING


def _make(folder):
    # With these settings stored, resuming a mock phase is as quick as any other test's training.
    environment = {**os.environ, **TINY_TRAINING, "SNAKE_DATA_DIR": str(folder)}
    command = [sys.executable, ROOT / "manage.py", "mock_data"]
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)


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
