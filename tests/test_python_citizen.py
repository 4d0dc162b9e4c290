"""What Python programs and their users expect of any package."""

import os
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest

from snakeproj.cli import main
from stages.errors import BadParameter
from tests.system.serving import PATIENCE, ROOT
from training import load_policy
from training.evolve.config import read_config

SNAKE = "rollouts.game:SnakeLab/Snake-v0"
MANAGE = [sys.executable, ROOT / "manage.py"]


def through_pickle(thing):
    return pickle.loads(pickle.dumps(thing))


@pytest.mark.parametrize("view", ["grid", "ahead"])
def test_a_pickled_environment_plays_on_as_the_original_does(view):
    for env, move in (
        (gymnasium.make(SNAKE, view=view), 2),
        (gymnasium.make_vec(SNAKE, 2, view=view), [2, 0]),
    ):
        env.reset(seed=1)
        twin = through_pickle(env)
        np.testing.assert_equal(twin.step(move), env.step(move))
        np.testing.assert_equal(twin.reset(), env.reset())


@pytest.mark.parametrize("name", ["pretrained:10", "pretrained:vision-10", "teacher:tree"])
def test_a_pickled_policy_makes_the_same_moves(name):
    games = gymnasium.make_vec(SNAKE, 20).unwrapped
    states, policy = [games.boards.state(index) for index in range(20)], load_policy(name)
    assert through_pickle(policy).act(states) == policy.act(states)


def test_a_vector_environment_takes_gymnasiums_own_step_limit():
    games = gymnasium.make_vec(SNAKE, 2, size=20, max_episode_steps=5)
    games.reset(seed=[1, 2])
    assert [games.step([2, 2])[3].tolist() for _ in range(5)] == [[False, False]] * 4 + [[True, True]]


def test_a_list_of_seeds_starts_each_game_as_a_single_environment_would():
    games, seeds = gymnasium.make_vec(SNAKE, 3), [1, 2, 3]
    singles = [gymnasium.make(SNAKE).reset(seed=seed)[0] for seed in seeds]
    np.testing.assert_equal(games.reset(seed=seeds)[0], singles)
    later = games.reset()[0]
    games.reset(seed=seeds)
    np.testing.assert_equal(games.reset()[0], later)
    with pytest.raises(BadParameter, match="Expected 3 seeds"):
        games.reset(seed=[1, 2])


def test_a_path_may_be_text():
    path = ROOT / "docs" / "rl-loop.yaml"
    assert read_config(str(path)) == read_config(path)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME moves the cache on Linux only")
@pytest.mark.parametrize("damaged", ["*.nbi", "*.nbc"])
def test_a_damaged_compile_cache_is_made_again(tmp_path, damaged):
    script = "from rollouts.game.state import turned; print(turned(3, 2), len(turned.stats.cache_hits))"
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}

    def result_and_hits():
        return subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).split()

    result_and_hits()
    [file] = tmp_path.rglob(damaged)
    file.write_bytes(b"")
    assert [result_and_hits(), result_and_hits()] == [["0", "0"], ["0", "1"]]


@pytest.mark.slow
def test_the_help_prints_whatever_the_terminals_encoding():
    environment = os.environ | {"PYTHONIOENCODING": "latin-1"}
    assert "COMMAND …" in subprocess.check_output([*MANAGE, "--help"], env=environment, encoding="utf-8")


@pytest.mark.slow
def test_a_reader_that_has_gone_ends_a_command_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    command = [*MANAGE, "stage", "list", "--json"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, timeout=PATIENCE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_windows_is_told_of_wsl(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(SystemExit, match="WSL 2"):
        main()


@pytest.mark.slow
def test_another_projects_result_backend_does_not_matter():
    script = (
        "from snakeproj.config import use_project_settings as use; use(); import django; django.setup();"
        "from snakeproj.celery import build_app; print(type(build_app().backend).__name__)"
    )
    environment = os.environ | {"CELERY_RESULT_BACKEND": "django-db"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"DisabledBackend\n"
