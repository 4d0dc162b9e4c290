"""We delete only what we wrote, never the last good copy, and nothing of a newer release's."""

import os
import random
import shutil
from contextlib import suppress
from types import SimpleNamespace

import pytest
import torch

from snakeproj.doctor.data_folder import check_records
from stages.errors import NewerRelease, SnakeLabError, StateConflict, TrainingFailed
from stages.formats.curriculum import StagePhase
from stages.models import Checkpoint, Phase
from stages.storage import files, records
from stages.storage.headers import is_whole
from tests.support.commands import findings, run
from tests.support.folders import DAMAGES, contents, edit_json, names, stage_dir, state_path
from tests.support.scripted import ScriptedLearner, identity, run_launch, train
from training.policies.checkpoints import read_checkpoint
from training.runs.kinds import stage as controls
from training.runs.kinds.stage import probe

BC = StagePhase(10, "bc")
FOREIGN_NAMES = ("my-champion.pt", ".notes.tmp", "rollout_000000002-1 copy.json", "backup/000000002.pt")


@pytest.fixture(autouse=True)
def trained(script):
    script.coverage = lambda episode: 0.9 if episode == 2 else 0.2
    train(2)


def best_file(shelf="best"):
    return BC.checkpoint(shelf, "000000002")


def plant(folder, name):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("mine")
    return folder / name


def repair():
    for finding in check_records():
        if finding.repair:
            finding.repair()


def test_a_reset_deletes_all_that_a_run_wrote():
    controls.reset(10)
    assert contents(BC.root).keys() == {
        BC.root / path.relative_to(stage_dir(20) / "bc") for path in contents(stage_dir(20) / "bc")
    }


def test_a_users_files_outlast_trimming_repairs_and_resets():
    folders = [path for path in (stage_dir(10), *stage_dir(10).rglob("*")) if path.is_dir()]
    mine = [plant(folder, name) for folder in folders for name in FOREIGN_NAMES]
    train(12)
    assert findings("doctor --repair", "repaired") == []
    controls.reset(10)
    controls.reset(10)
    train(1)
    assert [path for path in mine if not path.exists()] == []


@pytest.mark.parametrize("while_training", [False, True])
def test_a_damaged_best_is_restored_from_its_copy(script, while_training, caplog):
    whole = best_file().read_bytes()
    if while_training:
        script.during_round = lambda learner, _: (
            learner.counters.episode == 6 and best_file().write_bytes(b"torn")
        )
    else:
        best_file().write_bytes(whole[:1000])
    train(12)
    assert (best_file().read_bytes() == whole, best_file("latest").exists()) == (True, False)
    assert "is restored from stages/10/bc/checkpoints/latest/000000002.pt" in caplog.text


@pytest.mark.parametrize("mend", [repair, lambda: None])
@pytest.mark.parametrize("older_best_remains", [False, True])
def test_a_best_that_lost_its_score_is_set_aside(mend, older_best_remains):
    whole = best_file().read_bytes()
    if older_best_remains:
        shutil.copy(BC.checkpoint("latest", "000000000"), best_file().parent)
    (BC.checkpoints / "index.json").unlink()
    BC.eval_history.write_bytes(BC.eval_history.read_bytes().replace(b'"id":"000000002"', b"torn"))
    mend()
    train(12)
    assert (BC.root / "unreadable" / "checkpoints-best-000000002.pt").read_bytes() == whole


def test_a_file_that_is_set_aside_does_not_replace_an_earlier_one():
    for content in (b"first", b"second"):
        best_file().write_bytes(content)
        train(0)
    assert sorted(path.read_bytes() for path in (BC.root / "unreadable").iterdir()) == [b"first", b"second"]


@pytest.mark.parametrize(
    "name",
    ["state.json", "stage.json", "bc/run.json", "bc/evals/index.json", "bc/checkpoints/latest/000000004.pt"],
)
def test_a_stage_of_a_newer_release_is_refused_and_left_as_it_is(name):
    path = stage_dir(10) / name
    if path.suffix == ".pt":
        torch.save(read_checkpoint(path) | {"format_version": 2}, path)
    else:
        edit_json(path, lambda document: document.update(version=2))
    before = contents(stage_dir(10))
    for command in ("train --stage 10", "stage complete 10", "stage reset 10 --yes"):
        assert f"{name} was written by a newer release" in run(command).refusal
    assert [name in problem for problem in findings("doctor --repair", "problem")] == [True]
    assert contents(stage_dir(10)) == before


def test_no_record_of_a_newer_release_is_overwritten(data_dir):
    for path in (state_path(10), data_dir / "index.json"):
        edit_json(path, lambda document: document.update(version=2))
        with pytest.raises(NewerRelease):
            records.write(path, records.Record())


def test_weights_that_are_not_finite_are_never_saved_and_doctor_names_any_that_were(monkeypatch):
    spoiled = read_checkpoint(best_file())
    spoiled["weights"]["policy_head.bias"][0] = torch.inf
    monkeypatch.setattr(ScriptedLearner, "snapshot", lambda learner: spoiled)
    with pytest.raises(TrainingFailed):
        train(1)
    assert "no longer finite" in probe(10).last_error
    assert names(best_file("latest").parent) == ["000000000.pt", "000000002.pt", "000000004.pt"]
    torch.save(spoiled, best_file())
    assert "not all finite" in findings("doctor", "problem")[0]


def test_a_durable_write_syncs_the_file_and_then_its_folder(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr("stages.storage.files.sys", SimpleNamespace(platform="linux"))
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    files.write_bytes(tmp_path / "file", b"kept")
    assert synced == [(tmp_path / "file").stat().st_ino, tmp_path.stat().st_ino]
    monkeypatch.setattr("stages.storage.files.sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr("fcntl.F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr("fcntl.fcntl", lambda descriptor, command: synced.append(command))
    files.write_bytes(tmp_path / "file", b"kept")
    assert synced[2:] == [51, 51]


def test_a_reset_applies_only_to_the_phase_and_run_that_were_shown():
    controls.complete(10)
    train(1, phase="ppo")
    shown = Phase.objects.of(StagePhase(10, "ppo")).run_id
    controls.reset(10, "ppo", shown)
    for again in (("ppo", shown), ("ppo", None), (None, shown), ("none", None)):
        with pytest.raises(StateConflict):
            controls.reset(10, *again)
    assert Phase.objects.of(StagePhase(10, "bc")).status == "completed"


class Story:
    """Random use of Stage 10's BC, with an account of what must be left."""

    def __init__(self, seed, script):
        self.random, self.mine = random.Random(seed), []
        self.best = identity(best_file())
        self.scores = {2: 0.9}
        script.coverage = lambda episode: self.scores.setdefault(episode, self.random.random())

    def rounds(self):
        with suppress(SnakeLabError):
            train(self.random.choice([0, 1, 3, 11]))
        for best in Checkpoint.objects.of(StagePhase(10, "bc"), "best"):
            path = BC.checkpoint("best", best.id)
            if is_whole(path) and (self.best is None or best.coverage > self.scores[self.best[1]]):
                self.best = identity(path)

    def control(self):
        with suppress(SnakeLabError):
            scoring = controls.complete(10)
            if scoring:
                run_launch(scoring)
            controls.reopen(10)

    def reset(self):
        controls.reset(10)
        self.best, self.scores = None, {}
        self.rounds()

    def foreign_file(self):
        folder = self.random.choice(sorted(path for path in BC.root.rglob("*") if path.is_dir()))
        self.mine.append(plant(folder, self.random.choice(FOREIGN_NAMES)))

    def damage(self):
        found = sorted(path for path in BC.own_files() if path.is_file())
        near = [path for path in found if {"checkpoints", "metrics"} & set(path.parts)]
        self.random.choice(list(DAMAGES.values()))(self.random.choice(self.random.choice([found, near])))
        if not self.copies():
            self.best = None  # the test's own doing

    def repair(self):
        repair()

    def copies(self):
        """The whole files of the best weights, wherever they now lie."""
        named = BC.root.rglob(f"*{self.best[1]:09d}*.pt") if self.best else []
        return [path for path in named if is_whole(path) and identity(path) == self.best]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_whatever_happens_the_best_and_the_users_files_are_kept(script, seed):
    story = Story(seed, script)
    steps = [story.rounds, story.damage] * 3 + [story.control, story.reset, story.foreign_file, story.repair]
    for _ in range(25):
        step = story.random.choice(steps)
        step()
        assert story.best is None or story.copies(), step.__name__
        assert all(path.exists() for path in story.mine), step.__name__
