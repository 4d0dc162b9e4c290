"""A failure at each file operation in turn, a full disk, and a reader who never rests."""

import itertools
import json
import os
import shutil
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path

import pytest

from rollouts.stored import manual
from stages.errors import WriteFailed
from stages.formats import checkpoints
from stages.formats.curriculum import StagePhase
from stages.models import Stage
from tests.support.faults import FailingOperation, FullDisk, on_disk
from tests.support.folders import as_read, names, raw_lines
from tests.support.games import teacher_games
from tests.support.scripted import finish, in_background, launch, run_launch, train
from training.runs.kinds import stage as controls
from training.runs.kinds.stage import probe, repair_interrupted
from training.runs.lifecycle.monitor import Limits
from training.runs.phase.description import read_run

BC, PPO = StagePhase(10, "bc"), StagePhase(10, "ppo")

pytestmark = pytest.mark.usefixtures("script")
both_ways = pytest.mark.parametrize("crash", [False, True], ids=["one failure", "a crash"])


def store_manual(folder, checkpoint_id, first_seed=0):
    games = teacher_games(10, 6, 10, first_seed)
    manual.store_set(folder, read_run(folder).run_id, checkpoint_id, games, 1)


def each_failure(data_dir, change, crash):
    """Yield once for each file operation of `change`, with the folder as a failure there leaves it."""
    pristine = copy_folder(data_dir, data_dir.with_name("pristine"))
    for number in itertools.count(1):
        with on_disk(FailingOperation(number, crash)) as disk, suppress(WriteFailed):
            change()
        if not disk.fired:
            return
        yield number
        restore(data_dir, pristine)


def restore(folder, pristine):
    """Undo only what differs, since making every folder anew is slow."""
    wanted = {entry.name: entry for entry in os.scandir(pristine)}
    for entry in list(os.scandir(folder)):
        original = wanted.get(entry.name)
        if original and entry.is_dir() and original.is_dir():
            restore(entry.path, wanted.pop(entry.name).path)
        elif original and Path(entry).samefile(original):
            del wanted[entry.name]
        else:
            (shutil.rmtree if entry.is_dir() else os.unlink)(entry.path)
    for name, original in wanted.items():
        copy = copy_folder if original.is_dir() else link_if_never_changed
        copy(original.path, Path(folder, name))


def copy_folder(source, target):
    return shutil.copytree(source, target, copy_function=link_if_never_changed)


def link_if_never_changed(source, target):
    (shutil.copy if source.endswith((".jsonl", ".log", ".lock")) else os.link)(source, target)


def resume_after_crash(expected_episode):
    repair_interrupted()
    train(0, phase="ppo")
    assert checkpoints.find(StagePhase(10, "ppo"), "latest").episode == expected_episode
    assert [line["episode"] for line in raw_lines(PPO)] == list(range(1, expected_episode + 1))
    assert not list(PPO.root.rglob("*.tmp"))


@pytest.mark.slow
@both_ways
def test_a_failed_save_reads_as_the_old_round_or_the_new_and_resumes_without_a_gap(data_dir, crash):
    finish(phases=["bc"], rounds=0)
    train(9, phase="ppo")
    store_manual(PPO, "000000000")  # the next save trims this checkpoint, and takes the best shelves
    old, seen = as_read(phase="ppo"), []
    launched = controls.resume(10)
    for _ in each_failure(data_dir, lambda: run_launch(launched, limits=Limits(rounds=1)), crash):
        seen.append(as_read(phase="ppo"))
        if crash:
            resume_after_crash(expected_episode=10 if PPO.checkpoint("latest", "000000010").exists() else 9)
        else:
            assert Stage.objects.load(10).ppo_status == "paused" or probe(10).stale_running
    new = as_read(phase="ppo")
    assert (old["episode"], len(old["manual"]), new["episode"], new["manual"]) == (9, 10, 10, [])
    assert (seen.count(old) > 20, seen.count(new) > 10) == (True, True)
    assert [view for view in seen if view not in (old, new)] == []


@pytest.mark.slow
@both_ways
def test_a_failed_reset_reads_as_the_whole_phase_or_none_of_it(data_dir, crash):
    train(0)
    old, seen = ("paused", as_read()), []
    for _ in each_failure(data_dir, lambda: controls.reset(10), crash):
        seen.append((Stage.objects.load(10).bc_status, as_read()))
        if crash and seen[-1] != old:
            launch()
            assert (as_read()["checkpoints"], as_read()["eval"], names(BC.evals / "latest")) == ([], [], [])
    new = ("not_started", as_read())
    assert new[1]["checkpoints"] == []
    assert (seen.count(old) > 2, seen.count(new) > 20) == (True, True)
    assert [view for view in seen if view not in (old, new)] == []


@pytest.mark.slow
@both_ways
def test_a_failed_manual_replacement_reads_as_the_old_set_or_the_new(data_dir, crash):
    train(0)
    store_manual(BC, "000000000")
    old = as_read()
    seen = [as_read() for _ in each_failure(data_dir, lambda: store_manual(BC, "000000000", 50), crash)]
    new = as_read()
    assert sorted(seed for _, _, seed in new["manual"]) == list(range(50, 60))
    assert (seen.count(old) > 20, seen.count(new) > 10) == (True, True)
    assert [view for view in seen if view not in (old, new)] == []


def test_a_full_disk_pauses_the_phase_with_the_reason_and_loses_no_checkpoint(script, data_dir):
    train(2)
    saved, disk = as_read()["checkpoints"], FullDisk(data_dir)
    launched = launch()
    script.during_round = lambda learner, monitor: disk.capacity == float("inf") and disk.fill()
    with on_disk(disk), pytest.raises(WriteFailed):
        run_launch(launched)
    assert (Stage.objects.load(10).bc_status, probe(10).status) == ("paused", "failed")
    assert "No space left on device" in probe(10).last_error
    assert as_read()["checkpoints"] == saved
    train(1)
    assert [line["episode"] for line in raw_lines(BC)] == [1, 2, 3, 4, 5, 6]


def test_a_start_on_a_full_disk_is_refused_and_leaves_the_slot_free(data_dir):
    train(0)
    with on_disk(FullDisk(data_dir)) as disk:
        disk.fill()
        with pytest.raises(WriteFailed, match="No space left"):
            controls.resume(10)
    assert controls.actions(10)["resume"] is None


@pytest.mark.slow
def test_a_reader_of_the_raw_files_never_meets_half_a_file_or_an_entry_without_one(data_dir):
    finish(phases=["bc"], rounds=0)
    seen = set()
    with in_background(launch(phase="ppo"), limits=Limits(rounds=80)) as run:
        while not wait([run], timeout=0.002).done:
            json.loads((data_dir / "stages/10/state.json").read_bytes())
            seen |= check_entries(
                data_dir, PPO.checkpoints / "index.json", lambda pt: b"PK\x05\x06" in pt[-99:]
            )
            check_entries(data_dir, PPO.evals / "index.json", lambda content: json.loads(content)["trace"])
    assert run.result().rounds == 80
    assert len(seen) > 1


def check_entries(data_dir, index, is_whole):
    listed = json.loads(index.read_bytes())
    for entry in listed["best"] + listed["latest"][:1] + listed["latest"][-1:]:
        try:
            assert is_whole((data_dir / entry["path"]).read_bytes())
        except FileNotFoundError:
            # This reader slept through two saves; the index as it is now must not name the file.
            now = json.loads(index.read_bytes())
            assert entry["path"] not in [one["path"] for one in now["best"] + now["latest"]]
    return {entry["id"] for entry in listed["latest"][:1]}
