"""`demos`, and cloning a set."""

import json

import minari
import pytest

from rollouts.recording import read_rollout, steps_window
from rollouts.stored.demos import DemoFolder
from stages.formats.curriculum import StagePhase
from tests.support.commands import findings, run, succeed
from tests.support.folders import use_data_dir
from training.algorithms.cloning import split
from training.algorithms.contracts import RunSpec
from training.algorithms.opening import open_learner
from training.monitoring import Unwatched
from training.runs.phase.description import read_run

CLONE = "--stage 6 --recipe fast --rounds 1 --set bc.demos=mine --set snake.ranking_games=0"


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    succeed("evaluate bot:greedy --size 6 --games 20 --record games")
    succeed("demos import mine games")
    return sorted((tmp_path / "games").iterdir())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_bare_steps_as_windows_saves_them_are_the_same_game(games, encoding, tmp_path):
    game = {"meta": {"size": 6.0}, "steps": steps_window(read_rollout(games[0]), 0, 2048)}
    (tmp_path / "Game.JSON").write_text(json.dumps(game, indent=2), encoding, newline="\r\n")
    assert "1 were there already" in succeed("demos import MINE Game.JSON").out


def test_one_bad_file_is_named_and_nothing_is_added(games, tmp_path):
    succeed("evaluate bot:greedy --size 8 --games 1 --record larger")
    (tmp_path / "cut.json").write_text("{")
    for bad, cause in [
        ("cut.json", "cut.json is not JSON"),
        ("larger", "on 8×8"),
        ("absent.json", "missing"),
    ]:
        assert cause in run("demos import other", games[0], bad).refusal
    assert [one["name"] for one in succeed("demos list --json").document] == ["mine"]


def test_a_set_is_exported_as_rollouts_and_for_minari(games, tmp_path, monkeypatch):
    succeed("demos export mine out")
    assert succeed("demos import mine out --json").document["added"] == 0
    assert "already holds" in run("demos export mine out").refusal
    name = succeed("demos export mine root --format minari --json").document["dataset_id"]
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "root"))
    dataset = minari.load_dataset(name)
    summary = read_rollout(tmp_path / "games/rollout_000000000-1.json")["summary"]
    assert dataset.total_steps == DemoFolder.find("mine").summary().steps
    assert dataset[0].observations.shape == (summary["steps"] + 1, 11, 6, 6)
    assert dataset[0].rewards.sum() == pytest.approx(summary["reward_total"])
    assert dataset[0].terminations.nonzero()[0].tolist() == [summary["steps"] - 1]
    assert dataset.recover_environment().reset()[0].shape == (11, 6, 6)


def test_a_damaged_game_is_counted_refused_and_set_aside():
    DemoFolder.find("mine").game_files()[0].write_text("{")
    assert "19, and 1 damaged" in succeed("demos list").out
    assert "is damaged" in run(f"train {CLONE}").refusal
    assert len(findings("doctor --repair", "repaired")) == 1
    assert DemoFolder.find("mine").summary().damaged == 0


def test_a_clone_agrees_with_its_player_keeps_its_data_repeats_and_goes_on_to_ppo(tmp_path):
    (bc,) = succeed(f"train {CLONE} --phase bc --set bc.episodes_per_train=4 --json").document["phases"]
    assert bc["held_out_agreement"] > 0.8
    succeed("demos remove mine")
    original = tmp_path / "datas" / StagePhase(6, "bc").place / "run.json"
    small = "--set ppo.value_warmup_steps=0 --set ppo.rollout_steps=128 --set snake.ranking_games=0"
    succeed(f"train --stage 6 --phase ppo --rounds 1 {small}")
    use_data_dir(tmp_path / "fresh")
    assert "identical" in succeed("train --from-run", original).out


def test_no_teacher_and_no_fatal_or_held_out_move_is_learned_from(script, monkeypatch):
    succeed(f"train {CLONE} --phase bc --set bc.rotations=false --set bc.episodes_per_train=1")
    settings, demos = read_run(StagePhase(6, "bc")).settings, script.opened[0]["spec"].demos
    learner, seen = open_learner(RunSpec(6, "bc", 0, settings, demos=demos)), []
    learner.teacher = None
    monkeypatch.setattr(learner, "_make_pass", lambda datasets, monitor: seen.extend(datasets))
    list(learner.train_round(Unwatched()))
    learned, held_out = split(demos, settings.bc)
    assert (len(learned), len(held_out)) == (18, 2)
    assert learner.counters.env_steps == sum(game.steps - 1 for game in learned)
    seen[0].boards.step(seen[0].best)
    assert not seen[0].boards.finished.any()


def test_an_experiment_keeps_its_own_copy_and_the_board_must_be_the_sets(script):
    assert "on 6×6" in run(f"train {CLONE.replace('6', '4')}").refusal
    succeed(f"experiment run a {CLONE.replace('6', '6,8')} --phase bc --games 1")
    succeed("demos remove mine")
    succeed("experiment run a --seeds 1")
    assert [len(one["spec"].demos) for one in script.opened] == [20, 0, 20, 0]
