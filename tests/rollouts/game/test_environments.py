import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from rollouts.game.vector_env import SnakeVectorEnv
from stages.errors import BadParameter

ID = "rollouts.game:SnakeLab/Snake-v0"


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize("view", ["grid", "ahead"])
@pytest.mark.parametrize("size", [7, 10])
def test_the_environment_passes_gymnasiums_checker(size, view):
    check_env(gymnasium.make(ID, size=size, view=view).unwrapped)


class OneOfAVector(gymnasium.Env):
    """Gymnasium has no checker for vector environments, so this shows it one game of ours."""

    def __init__(self, vector):
        self.vector = vector
        self.observation_space, self.action_space = (
            vector.single_observation_space,
            vector.single_action_space,
        )

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        observations, info = self.vector.reset(seed=seed, options=options)
        return observations[-1], {"length": int(info["length"][-1])}

    def step(self, action):
        observations, rewards, terminated, truncated, info = self.vector.step([action] * self.vector.num_envs)
        details = {"length": int(info["length"][-1])}
        return observations[-1], float(rewards[-1]), bool(terminated[-1]), bool(truncated[-1]), details


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_a_game_of_the_vector_environment_passes_gymnasiums_checker():
    vector = gymnasium.make_vec(ID, num_envs=3, size=10)
    assert isinstance(vector, SnakeVectorEnv)
    check_env(OneOfAVector(vector), skip_render_check=True)


def test_the_vector_environment_behaves_as_gymnasiums_own_over_the_single_one():
    options = {"num_envs": 1, "size": 6, "max_steps": 9}
    ours, theirs = (
        gymnasium.make_vec(ID, **options),
        gymnasium.make_vec(ID, vectorization_mode="sync", **options),
    )
    np.testing.assert_equal(ours.reset(seed=3), theirs.reset(seed=3))
    endings = set()
    for action in np.random.default_rng(0).integers(3, size=(300, 1)):
        result = ours.step(action)
        np.testing.assert_equal(result, theirs.step(action))
        assert result[0] in ours.observation_space
        endings.update(result[4].get("end_reason", []))
    assert {"wall", "step_cap"} <= endings


def test_gymnasiums_episode_statistics_work_on_the_vector_environment():
    games = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec(ID, num_envs=8, max_steps=1))
    games.reset(seed=0)
    *_, terminated, truncated, info = games.step(np.ones(8, int))
    assert (info["episode"]["l"].tolist(), terminated.any(), truncated.all()) == ([1] * 8, True, True)


def test_the_picture_shows_the_head_where_it_is():
    game = gymnasium.make(ID, size=6, render_mode="rgb_array")
    game.reset(seed=0)
    x, y = game.unwrapped.state()["snake"][0]
    white = (game.render()[::16, ::16] == 255).all(axis=2)
    assert np.argwhere(white).tolist() == [[y, x]]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"size": 3}, "size 3"),
        ({"view": "top"}, "'top'"),
        ({"max_steps": 0}, "max_steps"),
        ({"bonus": 1}, "'bonus'"),
    ],
)
def test_a_bad_option_is_refused_by_name(options, named):
    with pytest.raises(BadParameter, match=named):
        gymnasium.make(ID, **options)


@pytest.mark.parametrize("action", [3, -1, 0.5, "L"])
def test_a_bad_action_is_refused(action):
    game = gymnasium.make(ID).unwrapped
    game.reset(seed=0)
    with pytest.raises(BadParameter, match="action"):
        game.step(action)
