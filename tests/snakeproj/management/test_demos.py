"""`demos`, and cloning a set."""

import errno
import json
from unittest import mock

import minari
import pytest

from rollouts.export import minari_dataset
from rollouts.recording import read_rollout, steps_window
from rollouts.stored import demos as stored
from rollouts.stored.demos import DemoFolder
from stages.errors import WriteFailed
from stages.formats import checkpoints
from stages.formats.curriculum import StagePhase
from stages.storage import files
from stages.storage.locks import is_held
from stages.storage.paths import run_dir
from tests.support.commands import findings, run, succeed
from tests.support.folders import use_data_dir
from training import load_policy
from training.algorithms.bc.demonstrations import split
from training.evaluation import scoring
from training.evaluation.contest import Contest
from training.learner.spec import RunSpec
from training.learner.start import open_learner
from training.monitoring import Unwatched
from training.policies.policy import TeacherPolicy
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


def test_every_game_of_a_folder_is_taken_and_any_other_file_is_named(games):
    games[0].rename(games[0].with_name("my_best_game.JSON"))
    games[0].with_name("summary.json").write_text('{"steps": 3}')
    games[0].with_name("notes.txt").write_text("mine")
    said = succeed("demos import other games").out
    assert "Added 20 of 20" in said and "games/notes.txt" in said and "games/summary.json" in said


def test_a_game_is_added_outside_the_state_lock_and_with_no_other_game_read(monkeypatch):
    succeed("evaluate bot:random --size 6 --games 1 --record new")
    read_bytes, write_bytes, touched = files.read_bytes, files.write_bytes, set()

    def noting(access):
        def noted(path, *more, **named):
            if path.parent == DemoFolder.named("mine").games:
                touched.add((path, is_held(run_dir() / "state.lock")))
            return access(path, *more, **named)

        return noted

    monkeypatch.setattr(files, "read_bytes", noting(read_bytes))
    monkeypatch.setattr(files, "write_bytes", noting(write_bytes))
    assert succeed("demos import mine new --json").document["game_count"] == 21
    assert [is_locked for _, is_locked in touched] == [False]


def test_only_new_games_count_towards_the_limit_and_a_set_needs_no_index(monkeypatch):
    monkeypatch.setattr(stored, "MAX_GAMES", 20)
    folder = DemoFolder.find("mine")
    listing = folder.listing()
    folder.index.unlink()
    assert folder.listing() == listing
    assert succeed("demos import mine games games --json").document["added"] == 0
    succeed("evaluate bot:random --size 6 --games 1 --record new")
    assert "may have 20 games" in run("demos import mine new").refusal


def test_each_minari_episode_is_written_in_parts_and_replays_from_its_seed_and_options(tmp_path, monkeypatch):
    folder, observed, during = DemoFolder.find("mine"), [], minari_dataset.Boards.during
    folder.trim_game(folder.listing().games[0].id, 5, 20)
    monkeypatch.setattr(minari_dataset, "CELLS_AT_ONCE", 10 * 6**2)
    monkeypatch.setattr(
        minari_dataset.Boards,
        "during",
        lambda game, steps: observed.append(len(steps)) or during(game, steps),
    )
    succeed("demos export mine root --format minari")
    assert max(observed) == 11
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "root"))
    dataset = minari.load_dataset("snakelab/mine-v0")
    env = dataset.recover_environment()
    for episode, about in zip(dataset, dataset.storage.get_episode_metadata(range(20)), strict=True):
        first, _ = env.reset(seed=about["seed"], options=about["options"])
        observations, rewards, terminations, *_ = zip(*map(env.step, episode.actions), strict=True)
        assert (episode.observations == [first, *observations]).all()
        assert episode.rewards == pytest.approx(rewards)
        assert (tuple(episode.terminations), about["total_steps"]) == (terminations, len(rewards))


def test_a_minari_export_that_fails_leaves_nothing_and_can_be_tried_again(tmp_path, monkeypatch):
    parts, before = minari_dataset._parts, set(tmp_path.iterdir())

    def filling_the_disk(*game):
        yield next(parts(*game))
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(minari_dataset, "_parts", filling_the_disk)
        assert "No space left" in run("demos export mine root --format minari").refusal
    assert set(tmp_path.iterdir()) == before
    succeed("demos export mine root --format minari")


def test_an_export_of_rollouts_that_fails_can_be_tried_again(tmp_path):
    last = DemoFolder.find("mine").listing().games[-1].id
    write_bytes = files.write_bytes

    def filling_the_disk(path, *more, **named):
        if last in path.name:
            raise WriteFailed("write_failed", "No space left.")
        write_bytes(path, *more, **named)

    with mock.patch.object(files, "write_bytes", filling_the_disk):
        assert "No space left" in run("demos export mine out").refusal
    assert list((tmp_path / "out").iterdir()) == []
    succeed("demos export mine out")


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


@pytest.mark.slow
def test_a_clone_agrees_keeps_its_data_repeats_and_goes_on_to_ppo_whose_games_are_fresh(
    tmp_path,
):
    (bc,) = succeed(f"train {CLONE} --phase bc --set bc.episodes_per_train=4 --json").document["phases"]
    assert bc["held_out_agreement"] > 0.8
    succeed("demos remove mine")
    original = tmp_path / "datas" / StagePhase(6, "bc").place / "run.json"
    small = "--set ppo.value_warmup_steps=0 --set ppo.rollout_steps=128 --set snake.ranking_games=0"
    succeed(f"train --stage 6 --phase ppo --rounds 1 {small}")
    heir, teacher = load_policy(checkpoints.find(StagePhase(6, "ppo"), "best").file()), TeacherPolicy("tree")
    published = scoring.reporting_seeds(0, 30)
    assert Contest.of([teacher], 6, 10, 0, 1).seeds == published[:10]
    assert Contest.of([teacher, heir], 6, 10, 0, 1).seeds == published[20:]
    use_data_dir(tmp_path / "fresh")
    assert "identical" in succeed("train --from-run", original).out


@pytest.mark.slow
def test_no_teacher_and_no_fatal_or_held_out_move_is_learned_from(script, monkeypatch):
    succeed(f"train {CLONE} --phase bc --set bc.rotations=false --set bc.episodes_per_train=1")
    settings, demos = read_run(StagePhase(6, "bc")).settings, script.opened[0]["spec"].demos
    learner, seen = open_learner(RunSpec(6, "bc", 0, settings, demos=demos)), []
    for asked in ("safe_moves", "best_moves"):
        monkeypatch.setattr(learner._own.teacher, asked, None)
    monkeypatch.setattr(learner.algorithm, "_learn", lambda datasets, log: seen.extend(datasets))
    learner.train_round(Unwatched())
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


def test_all_trials_are_scored_on_the_same_games_which_none_learned_from(script, monkeypatch):
    succeed("evaluate bot:random --size 6 --games 23 --record more")
    succeed("demos import more more")
    play_games, scored = scoring.play_games, []

    def noting_seeds(policy, rules, seeds, **more):
        scored.append(seeds)
        return play_games(policy, rules, seeds, **more)

    monkeypatch.setattr(scoring, "play_games", noting_seeds)
    published = scoring.reporting_seeds(0, 25)
    succeed("experiment run a --stage 6 --recipe fast --rounds 0 --phase bc --games 2 --vary bc.demos=mine")
    assert scored == [published[20:22]]
    succeed("experiment run a --vary bc.demos=more")
    assert scored[1:] == [published[23:]] * 2
