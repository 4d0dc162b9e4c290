"""`train --from-run`."""

import re
import shutil

import pytest
import torch

from stages.formats.curriculum import StagePhase, read_state
from tests.snakeproj.management.test_real_training import TRAIN, latest
from tests.support.commands import run, succeed
from tests.support.folders import DAMAGES, contents, edit_json, use_data_dir
from tests.support.scripted import finish, train
from training.runs.kinds import stage as controls
from training.runs.phase.description import read_run

PPO = StagePhase(20, "ppo")

pytestmark = pytest.mark.usefixtures("one_thread")


@pytest.fixture
def move_to(settings, tmp_path):
    def move(name):
        use_data_dir(tmp_path / name)
        return tmp_path / name

    return move


@pytest.fixture
def original(script, tmp_path, move_to):
    """Stage 20's PPO of two rounds, as its two downloads. Its own data folder is gone."""
    finish()
    finish(20, ["bc"])
    train(2, 20, "ppo")
    shutil.copy(PPO.run, tmp_path / "x-run.json")
    shutil.copy(PPO.parent_weights, tmp_path / "x-parent.pt")
    move_to("fresh")
    shutil.rmtree(tmp_path / "datas")
    return tmp_path / "x-run.json"


def same_weights(one, other):
    return all(torch.equal(tensor, other["weights"][name]) for name, tensor in one["weights"].items())


@pytest.mark.slow
def test_bc_and_ppo_repeat_to_the_same_weights_whatever_the_environment(move_to, settings):
    succeed(f"{TRAIN} --stage 5,6 --seed 3 --rounds 2")
    folders = [StagePhase(5, "bc"), StagePhase(6, "bc"), StagePhase(6, "ppo")]
    originals = [(folder, folder.run, latest(folder)) for folder in folders]
    assert not same_weights(originals[1][2], originals[2][2])
    settings.SNAKE_OVERRIDES = {"bc.lr": 0.5, "ppo.lr": 0.5}
    torch.set_num_threads(2)
    for number, (folder, path, checkpoint) in enumerate(originals):
        move_to(f"fresh {number}")
        result = succeed("train --json --from-run", path)
        assert same_weights(latest(folder), checkpoint)
        assert (result.document["repeat_of"]["matched"], read_run(folder).threads) == (True, 1)
        assert "bc.lr was 0.002, now 0.5" in result.err
    assert torch.get_num_threads() == 2
    edit_json(originals[0][1], lambda document: document.update(seed=4))
    move_to("another seed")
    assert "the weights differ from the original's" in succeed("train --from-run", originals[0][1]).out


def test_a_later_stages_ppo_repeats_alone_and_is_then_a_phase_like_any_other(original):
    result = succeed("train --stage 20 --recipe fast --from-run", original)
    assert "At round 2 (episode 2), the weights are identical" in result.out
    assert (read_state(10).current_phase, read_state(20).ppo_episode) == (None, 2)
    names = [one.policy_name for one in read_run(PPO).ancestry()]
    assert names == ["20/bc/000000002", "10/ppo/000000001", "10/bc/000000002"]
    succeed("train --stage 20 --rounds 1")
    controls.complete(20)
    assert controls.is_completed(20)
    succeed("doctor")


def test_run_again_it_finishes_the_originals_rounds_but_cannot_vouch_for_them(original):
    succeed("train --rounds 1 --from-run", original)
    assert "were not compared" in succeed("train --from-run", original).out
    assert read_state(20).ppo_episode == 2


def test_an_edited_copy_is_not_taken_for_the_repeat_that_is_under_way(original, tmp_path):
    succeed("train --rounds 1 --from-run", original)
    for edit in (lambda run: run.update(seed=4), lambda run: run["settings"]["ppo"].update(lr=0.5)):
        edit_json(copy := shutil.copy(original, tmp_path / "copy.json"), edit)
        assert "Set SNAKE_DATA_DIR to a fresh folder" in run("train --from-run", copy).refusal
    assert read_state(20).ppo_episode == 1


def test_the_round_that_a_stop_cut_short_is_left_out(script, move_to):
    script.during_round = lambda learner, monitor: learner.counters.episode == 4 and monitor.request_stop()
    train(5)
    path = StagePhase(10, "bc").run
    assert read_state(10).bc_episode == 5
    move_to("fresh")
    assert "At round 2 (episode 4), the weights are identical" in succeed("train --from-run", path).out


def test_it_says_why_the_weights_may_differ(original):
    edit_json(original, lambda run: run.update(rounds=3, versions=run["versions"] | {"torch": "1.0"}))
    result = succeed("train --json --from-run", original)
    assert "torch was 1.0, now" in result.err
    assert "resumed after round 2" in result.err
    assert (result.document["phases"][0]["rounds"], len(result.document["caveats"])) == (3, 2)


def test_the_parent_must_be_the_very_weights(original, tmp_path):
    parent = (tmp_path / "x-parent.pt").rename(tmp_path / "elsewhere.pt")
    assert "started from 20/bc/000000002, which is not beside" in run("train --from-run", original).refusal
    other = torch.load(parent)
    other["weights"]["policy_head.bias"] += 1e-6
    torch.save(other, tmp_path / "other.pt")
    causes = {"other.pt": "its weights are others", "none.pt": "no checkpoint", original: "damaged"}
    for name, cause in causes.items():
        assert cause in run("train --from-run", original, "--parent", tmp_path / name).refusal
    assert not (tmp_path / "fresh").exists()
    succeed("train --from-run", original, "--parent", parent)


def test_a_parent_that_its_own_phase_has_lost_is_still_found(script, move_to):
    finish()
    train(1, 20)
    controls.reopen(10)
    controls.reset(10)
    path = StagePhase(20, "bc").run
    move_to("fresh")
    assert "identical" in succeed("train --from-run", path).out


def test_a_run_that_recorded_no_more_than_its_start_repeats_to_its_budget(script, move_to):
    finish()
    folder = StagePhase(10, "ppo")
    folder.parent_weights.unlink()
    edit_json(
        folder.run, lambda run: [run.pop("rounds"), run.pop("unbroken"), run["parent"].pop("weights_sha256")]
    )
    path, wrong = folder.run, folder.checkpoint("latest", "000000001")
    move_to("fresh")
    assert "another run or episode" in run("train --from-run", path, "--parent", wrong).refusal
    assert "no weights to compare" in succeed("train --from-run", path).out
    assert read_state(10).ppo_episode == 3


def test_flags_that_contradict_the_file_are_refused(original, tmp_path):
    causes = {
        "--seed 5": "seed was 0, now 5",
        "--stage 10": "stage was 20, now 10",
        "--phase bc": "phase was ppo",
        "--recipe standard": "recipe was fast",
        "--set ppo.lr=1": "ppo.lr was",
        "--inherit none": "--parent",
    }
    for flags, cause in causes.items():
        assert cause in run(f"train {flags} --from-run", original).refusal
    assert "goes with --from-run" in run("train --stage 10 --parent x.pt").refusal
    assert "Give --stage" in run("train").refusal
    assert not (tmp_path / "fresh").exists()


def test_a_phase_that_has_begun_is_never_overwritten_and_a_bad_file_is_named(
    script, data_dir, tmp_path, move_to
):
    train(1)
    path, before = StagePhase(10, "bc").run, contents(data_dir)
    assert "Set SNAKE_DATA_DIR to a fresh folder" in run("train --from-run", path).refusal
    assert contents(data_dir) == before
    move_to("fresh")
    assert "leave --parent out" in run("train --parent pretrained:10 --from-run", path).refusal
    edits = [
        {"stage_id": 3},
        {"phase": "sft"},
        {"seed": -1},
        {"threads": 0},
        {"version": 2},
    ]
    rewrites = (lambda copy, edit=edit: edit_json(copy, lambda run: run.update(edit)) for edit in edits)
    for damage in (*DAMAGES.values(), *rewrites):
        damage(shutil.copy(path, tmp_path / "copy.json"))
        assert re.search("copy.json (is|was) ", run("train --from-run", tmp_path / "copy.json").refusal)
    assert not (tmp_path / "fresh").exists()
