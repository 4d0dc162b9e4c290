"""Missing, truncated and foreign files of each kind."""

import os
import shutil

import pytest
import torch

from rollouts.models import Rollout
from rollouts.stored import manual
from stages.errors import MissingData, TrainingFailed
from stages.formats import checkpoints
from stages.formats.curriculum import StagePhase
from stages.models import Phase, Stage
from stages.storage.paths import locate
from tests.support.folders import DAMAGES, as_read, contents, edit_json, episodes, names, raw_lines
from tests.support.games import teacher_games
from tests.support.scripted import train
from training.runs.kinds import stage as controls
from training.runs.kinds.stage import probe
from training.runs.phase.description import read_run

BC = StagePhase(10, "bc")
each_damage = pytest.mark.parametrize("damage", DAMAGES.values(), ids=DAMAGES)


@pytest.fixture(autouse=True)
def trained(script):
    script.coverage = lambda episode: 0.9 if episode == 2 else 0.2
    train(2)
    manual.store_set(BC, read_run(BC).run_id, "000000002", teacher_games(10, 6, 10), 1)


@each_damage
def test_lost_indexes_and_state_are_rebuilt_to_what_they_were(data_dir, damage):
    before = as_read()
    for path in [
        data_dir / "stages/10/state.json",
        *(BC.root / kind / "index.json" for kind in ("checkpoints", "evals", "manual")),
    ]:
        damage(path)
        assert as_read() == before
    assert [stage.bc_status for stage in Stage.objects.all()] == ["paused", "not_started", "not_started"]
    train(1)
    assert (as_read()["checkpoints"][0], episodes()) == (("best", "000000002"), [1, 2, 3, 4, 5, 6])


def test_a_lost_state_remembers_that_bc_came_before_ppo(data_dir):
    controls.complete(10)
    train(1, phase="ppo")
    (data_dir / "stages/10/state.json").unlink()
    stage = Stage.objects.load(10)
    assert (stage.bc_status, stage.bc_episode, stage.ppo_status, stage.ppo_episode) == (
        "completed",
        4,
        "paused",
        1,
    )


@each_damage
def test_a_damaged_rollout_checkpoint_or_run_file_is_named(damage):
    game, checkpoint = (
        Rollout.objects.of(StagePhase(10, "bc"), "eval")[1],
        checkpoints.find(StagePhase(10, "bc"), "latest"),
    )
    readers = {game.path: game.read, checkpoint.path: checkpoint.file}
    for path, read in (readers | {"stages/10/bc/run.json": lambda: controls.resume(10)}).items():
        damage(locate(path))
        with pytest.raises(MissingData, match=path):
            read()
    assert (Phase.objects.of(StagePhase(10, "bc")).status, len(Stage.objects.all())) == ("paused", 3)


@each_damage
def test_a_resume_goes_back_to_the_newest_readable_checkpoint_and_drops_later_lines(script, damage):
    damage(BC.checkpoint("latest", "000000004"))
    train(0)
    assert script.opened[-1]["resume"] == BC.checkpoint("latest", "000000002")
    assert (as_read()["episode"], episodes()) == (2, [1, 2])
    assert max(row.episode for row in Rollout.objects.of(StagePhase(10, "bc"), "eval")) == 2
    train(1)
    assert [line["episode"] for line in raw_lines(BC)] == [1, 2, 3, 4]


def test_a_checkpoint_of_another_run_is_set_aside_and_not_resumed(script, tmp_path):
    foreign = shutil.copy(BC.checkpoint("latest", "000000004"), tmp_path)
    controls.reset(10)
    train(2)
    shutil.copy(foreign, BC.checkpoint("latest", "000000004"))
    train(0)
    assert script.opened[-1]["resume"].stem == "000000002"
    assert names(BC.root / "unreadable") == ["checkpoints-latest-000000004.pt"]


def test_with_no_readable_checkpoint_a_resume_names_the_newest_and_deletes_nothing():
    for path in BC.checkpoints.glob("*/*.pt"):
        DAMAGES["truncated"](path)
    before = contents(BC.checkpoints), episodes()
    with pytest.raises(MissingData, match=r"latest/000000004\.pt"):
        train(1)
    assert (contents(BC.checkpoints), episodes()) == before
    assert "000000004.pt" in probe(10).last_error


def test_a_lost_best_file_is_replaced_from_the_latest():
    BC.checkpoint("best", "000000002").unlink()
    train(0)
    assert checkpoints.find(StagePhase(10, "bc"), "best").file() == BC.checkpoint("best", "000000002")


def test_weights_whose_eval_was_cut_off_are_taken_up_with_their_metrics_line(script):
    script.during_eval = lambda learner, monitor: 1 / 0
    with pytest.raises(TrainingFailed):
        train(1)
    assert as_read()["checkpoints"][1] == ("latest", "000000004")
    script.during_eval = lambda learner, monitor: None
    train(0)
    assert (as_read()["checkpoints"][1], episodes()) == (("latest", "000000006"), [1, 2, 3, 4, 5, 6])


@pytest.mark.parametrize("ending", [b"", b"\n", b"\x00\xff\n[3]\n"])
def test_a_torn_last_metrics_line_is_skipped_and_then_restored_from_its_checkpoint(ending):
    whole = raw_lines(BC)
    BC.metrics.write_bytes(BC.metrics.read_bytes()[:-30] + ending)
    assert episodes() == [1, 2, 3]
    train(0)
    assert raw_lines(BC) == whole


def test_loading_a_checkpoint_runs_no_code_from_it(script, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"weights": MakesAFolder()}, BC.checkpoint("latest", "000000004"))
    train(0)
    assert not (tmp_path / "ran").exists()
    assert script.opened[-1]["resume"].stem == "000000002"


@pytest.mark.parametrize("kind", ["checkpoints", "evals", "manual"])
@pytest.mark.parametrize(
    "form", ["{outside}", "../outside/file", "stages/10/bc/{kind}/../../../../../outside/file"]
)
def test_a_path_in_an_index_never_leads_outside_the_data_folder(tmp_path, kind, form):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/file").write_text("private")
    before = as_read()

    def point_outside(index):
        for shelves in (index, *index.get("sets", {}).values()):
            shelves["latest"][0]["path"] = form.format(outside=tmp_path / "outside/file", kind=kind)

    edit_json(BC.root / kind / "index.json", point_outside)
    assert as_read() == before
    train(1)
    controls.reset(10)
    assert (tmp_path / "outside/file").read_text() == "private"


def test_a_link_in_the_data_folder_is_not_followed_out_of_it(tmp_path):
    game, checkpoint = (
        Rollout.objects.of(StagePhase(10, "bc"), "eval")[1],
        checkpoints.find(StagePhase(10, "bc"), "latest"),
    )
    for row, read in ((game, game.read), (checkpoint, checkpoint.file)):
        path = locate(row.path)
        path.symlink_to(shutil.move(path, tmp_path))
        with pytest.raises(MissingData, match="outside the data folder"):
            read()
    controls.reset(10)
    assert (tmp_path / "000000004.pt").is_file()


def test_with_every_score_lost_the_newest_weights_go_on_and_the_best_ones_are_kept(script):
    (BC.checkpoints / "index.json").unlink()
    BC.eval_history.unlink()
    train(1)
    assert (script.opened[-1]["resume"].stem, episodes()) == ("000000004", [1, 2, 3, 4, 5, 6])
    assert names(BC.root / "unreadable") == ["checkpoints-best-000000002.pt"]
