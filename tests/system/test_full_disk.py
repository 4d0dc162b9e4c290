"""A real full disk: a small tmpfs, mounted where only this test's `serve` sees it."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.system.serving import Server
from training.policies.checkpoints import read_checkpoint

MOUNT = 'mount -t tmpfs -o size=256m tmpfs "$0" && exec "$@"'


def on_small_disk(folder):
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT, str(folder)]


@pytest.fixture
def cramped(data_dir):
    """The server, and the way into its disk from outside."""
    data_dir.mkdir()
    if not shutil.which("unshare") or subprocess.run([*on_small_disk(data_dir), "true"]).returncode:
        pytest.skip("needs Linux's mount namespaces")
    server = Server(data_dir)
    try:
        server.start(wrapper=on_small_disk(data_dir))
        yield server, Path(f"/proc/{server.process.pid}/root{data_dir}")
    finally:
        server.kill_everything()
        print(server.log())


def fill(path):
    with path.open("ab", buffering=0) as file, pytest.raises(OSError, match="No space left"):
        while True:
            file.write(bytes(1 << 20))


def test_a_full_disk_pauses_the_run_with_the_reason_and_loses_nothing(cramped):
    server, disk = cramped
    server.post("stages/10/bc/start")
    saved = server.wait_for_save(10, "bc")["last_eval"]["episode"]
    # Again and again, since the run frees a little as it trims.
    paused = server.wait_for_stage(
        10, lambda stage: not stage["probe"]["alive"] or fill_beside_run(server, disk), "the run to end"
    )
    assert paused["bc_status"] == "paused"
    assert "No space left on device" in paused["probe"]["last_error"]
    checkpoints = server.get("checkpoints", stage_id=10, phase="bc")
    assert max(it["episode"] for it in checkpoints) >= saved
    for it in checkpoints:
        read_checkpoint(disk / it["path"])
    fill(disk / "filler")
    refused = server.request("POST", "stages/10/resume")
    assert (refused.status_code, refused.json()["error"]["reason"]) == (500, "write_failed")
    assert server.stage(10)["bc_status"] == "paused"
    (disk / "filler").unlink()
    server.post("stages/10/resume")
    server.wait_for_save(10, "bc", paused["bc_episode"])
    assert server.stop() == 0


def fill_beside_run(server, disk):
    """Fill the disk, but never the room that a pausing run has just freed for itself."""
    with server.frozen("training-worker", data_dir=disk):
        if (disk / ".run" / "reserve").exists():
            fill(disk / "filler")
