"""The mock data, made once and copied for each test.

Stage 10 is completed, with manual rollouts. Stage 20's PPO and Stage 30's BC are paused.
"""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.system.serving import ROOT, TINY_TRAINING


@cache
def _original():
    folder = TemporaryDirectory(prefix="snakelab-mock-")
    # With these settings stored, resuming a mock phase is as quick as any other test's training.
    environment = {**os.environ, **TINY_TRAINING, "SNAKE_DATA_DIR": folder.name}
    command = [sys.executable, ROOT / "manage.py", "mock_data"]
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    return folder


def fill_with_mock_data(data_dir):
    clear_stages(data_dir)
    original = Path(_original().name)
    shutil.copytree(original, data_dir, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".run"))


def clear_stages(data_dir):
    shutil.rmtree(data_dir / "stages", ignore_errors=True)
    for path in (data_dir / "index.json", data_dir / "events.jsonl", *data_dir.glob(".run/*runtime.json")):
        path.unlink(missing_ok=True)
