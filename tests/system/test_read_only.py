"""Reads need no write."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.commands import succeed
from tests.system.mock_folder import fill_with_mock_data
from tests.system.serving import ROOT

READS = (
    *("stage list --json", "stage show 20 --json", "pin list --json", "/api/stages", "/api/stages/20"),
    *("/api/checkpoints", "/api/policies", "/api/pins", "/api/stats", "/api/evolve", "/api/comparisons"),
    *("/api/stages/20/ppo/history", "/api/rollouts/000000024-1?stage_id=20&phase=ppo&source=eval"),
)
READER = """
import json, sys
from tests.support.commands import run
from django.test import Client

def answer(asked):
    if asked.startswith("/"):
        return Client(headers={"Host": "localhost"}).get(asked).status_code
    return run(asked).refusal

print(json.dumps([answer(asked) for asked in sys.argv[1:]]))
"""


def bound_by_permissions():
    """Root may write anywhere, unless it gives that right up."""
    if os.geteuid() != 0:
        return []
    if shutil.which("setpriv") is None:
        pytest.skip("As root, this test needs setpriv on PATH.")
    return ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]


def test_a_read_only_folder_can_be_read_and_a_change_is_refused_in_one_line(data_dir, tmp_path):
    fill_with_mock_data(data_dir)
    succeed("pin add 10/ppo/best mine")
    succeed("evaluate bot:greedy --size 4 --games 1 --record", tmp_path / "played")
    succeed("demos import set", tmp_path / "played")
    shutil.rmtree(data_dir / ".run")
    shutil.rmtree(data_dir / "stages" / "30")  # a read would make it again, if it could
    exports = [f"export 20/ppo/eval/best --steps {tmp_path}/game", f"demos export set {tmp_path}/games"]
    reads = [*READS, *exports]
    command = [*bound_by_permissions(), sys.executable, "-c", READER, *reads, "stage add 12"]
    subprocess.run(["chmod", "-R", "a-w", data_dir], check=True)
    try:
        *answers, change = json.loads(subprocess.check_output(command, cwd=ROOT))
    finally:
        subprocess.run(["chmod", "-R", "u+w", data_dir], check=True)
    assert answers == [200 if asked.startswith("/") else None for asked in reads]
    assert change == "Error: Could not write .run: Permission denied."
