import gymnasium
import numpy as np
import pytest
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize

from stages.errors import BadParameter
from training.sb3 import SnakeVecEnv

ID = "rollouts.game:SnakeLab/Snake-v0"
AT_THE_WALL = {
    "size": 6,
    "snake": [[5, 0], [4, 0]],
    "food": [5, 1],
    "dir": "R",
    "t": 7,
    "steps_since_food": 3,
}


@pytest.mark.parametrize(("max_steps", "penalty"), [(3, 50), (3, 0), (100, 50)])
def test_the_first_games_are_those_of_make_vec_env(max_steps, penalty):
    options = {"size": 6, "max_steps": max_steps, "terminal_incomplete_beta": penalty}
    ours, plain = (
        SnakeVecEnv(8, seed=4, **options),
        make_vec_env(lambda: gymnasium.make(ID, **options), 8, seed=4),
    )
    assert (ours.reset() == plain.reset()).all()
    going, random = set(range(8)), np.random.default_rng(0)
    while going:
        actions = random.integers(3, size=8)
        (seen, paid, done, infos), expected = ours.step(actions), plain.step(actions)
        for index in list(going):
            assert (paid[index], done[index]) == (expected[1][index], expected[2][index])
            if not done[index]:
                assert (seen[index] == expected[0][index]).all()
                continue
            going.remove(index)
            info, wanted = infos[index], expected[3][index]
            assert (info["terminal_observation"] == wanted["terminal_observation"]).all()
            assert all(info[key] == wanted[key] for key in ("TimeLimit.truncated", "end_reason", "length"))
            assert info["TimeLimit.truncated"] == (info["end_reason"] == "step_cap" and not penalty)
            assert info["episode"] == pytest.approx({key: wanted["episode"][key] for key in "rl"}, abs=1e-5)


def test_a_game_starts_from_a_state_and_masks_the_moves_that_collide():
    game = gymnasium.make(
        ID, size=6, food_reward=5, death_reward=-2, distance_shaping=0, terminal_incomplete_beta=0
    )
    foods = set()
    for seed in range(5):
        game.reset(seed=seed, options={"state": AT_THE_WALL})
        assert game.unwrapped.state() == AT_THE_WALL
        assert game.unwrapped.action_masks().tolist() == [False, False, True]
        assert game.step(2)[1] == 5
        foods.add(tuple(game.unwrapped.state()["food"]))
        assert game.step(0)[1:3] == (-2, True)
    assert len(foods) > 1
    with pytest.raises(BadParameter, match="size is 8"):
        game.reset(options={"state": AT_THE_WALL | {"size": 8}})
    games = SnakeVecEnv(2, size=6)
    games.set_options({"state": AT_THE_WALL})
    games.reset()
    assert games.env_method("state") == [AT_THE_WALL] * 2


class Straight:
    def predict(self, observations, **options):
        return np.ones(len(observations), int), None


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_evaluate_policy_gives_the_games_own_return_through_a_wrapper():
    rewards = {"food_reward": 0, "distance_shaping": 0, "terminal_incomplete_beta": 0, "death_reward": -77}
    assert evaluate_policy(Straight(), VecNormalize(SnakeVecEnv(2, size=6, **rewards))) == (-77, 0)


def test_an_unknown_option_of_reset_is_refused_by_name():
    slip, ours = {"start_state": AT_THE_WALL}, SnakeVecEnv(2, size=6)
    ours.set_options(slip)
    for games in (gymnasium.make(ID, size=6), gymnasium.make_vec(ID, 2, size=6)):
        with pytest.raises(BadParameter, match="no option 'start_state'"):
            games.reset(options=slip)
    with pytest.raises(BadParameter, match="no option 'start_state'"):
        ours.reset()


@pytest.mark.filterwarnings("ignore")
def test_our_error_comes_back_from_an_environment_in_another_process():
    games = gymnasium.make_vec(ID, 1, vectorization_mode="async", size=6)
    games.reset(seed=0)
    with pytest.raises(BadParameter, match="An action is") as refusal:
        games.step(np.array([3]))
    games.close(terminate=True)
    assert refusal.value.reason == "bad_action"
