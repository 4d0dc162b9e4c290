"""Stable-Baselines3 and sb3-contrib models play as SB3's own loop plays them."""

import pickle
import shutil
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.wrappers import FlattenObservation
from sb3_contrib import ARS, QRDQN, TRPO, MaskablePPO, RecurrentPPO
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecNormalize

import training
from rollouts.game.playing import RolloutBatch
from rollouts.observations import observe
from stages.errors import BadParameter
from tests.support.commands import run, succeed
from tests.training.policies.test_outside import STATE, positions
from training.policies.outside.sb3_files import saw_normalized
from training.sb3 import SnakeVecEnv

pytestmark = pytest.mark.filterwarnings("ignore")
OPTIONS = {DQN: {"buffer_size": 64}, QRDQN: {"buffer_size": 64}, ARS: {"n_delta": 1, "zero_policy": False}}


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def trained(algorithm, games, **more):
    policy = "MlpLstmPolicy" if algorithm is RecurrentPPO else "MlpPolicy"
    model = algorithm(policy, games, seed=0, **OPTIONS.get(algorithm, {"n_steps": 16}), **more).learn(16)
    for weights in model.policy.parameters():  # so that its moves turn on what it sees
        torch.nn.init.normal_(weights, std=0.3 * (weights.dim() > 1))
    return model


def predicted(model, states, view):
    seen, normalizer = observe(states, view), model.get_vec_normalize_env()
    moves = model.predict(normalizer.normalize_obs(seen) if normalizer else seen, deterministic=True)[0]
    return ["LSR"[move] for move in moves]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("algorithm", "view"),
    [(PPO, "grid"), (A2C, "ahead"), (DQN, "grid"), (MaskablePPO, "ahead"), (TRPO, "ahead2"), (ARS, "ahead")],
)
def test_a_model_plays_as_it_predicts(algorithm, view):
    model = trained(algorithm, SnakeVecEnv(1, size=6, view=view))
    model.save("model")
    VecNormalize(SnakeVecEnv(1, size=6, view=view), clip_obs=0).save("vecnormalize.pkl")  # another model's
    policy, states = pickle.loads(pickle.dumps(training.load_policy("model.zip"))), positions()
    is_masked = algorithm is MaskablePPO
    if is_masked:
        assert policy.probabilities([STATE])[0, 1] == 0
        assert "is assisted" in succeed("evaluate model.zip --games 2").out
    else:
        assert policy.act(states) == predicted(model, states, view)
    score = training.evaluate(model, 6, games=5)
    assert score | {"policy": "model.zip"} == succeed("evaluate model.zip --size 6 --games 5 --json").document
    assert score.get("assisted", False) == is_masked
    refusal = run("evaluate model.zip --size 8 --games 1").refusal or ""
    assert ("made for 6×6" in refusal) == (view == "grid")


@pytest.mark.parametrize(
    ("algorithm", "view", "saved_as", "statistics"),
    [
        (PPO, "grid", "model.zip", "vecnormalize.pkl"),
        (DQN, "ahead", "model.zip", "vec_normalize.pkl"),
        (QRDQN, "ahead2", "rl_model_16_steps.zip", "rl_model_vecnormalize_16_steps.pkl"),
        (ARS, "ahead", "best_model.zip", "Snake-v0/vecnormalize.pkl"),
    ],
)
def test_a_model_plays_with_its_vec_normalize_and_never_without(algorithm, view, saved_as, statistics):
    games = VecNormalize(SnakeVecEnv(1, size=6, view=view))
    model, states = trained(algorithm, games), positions()
    model.save(saved_as)
    VecNormalize(games.venv, clip_obs=0).save("rl_model_vecnormalize_8_steps.pkl")
    assert "trained under VecNormalize" in run("evaluate", saved_as).refusal
    Path("Snake-v0").mkdir()
    Path("Snake-v0/args.yml").touch()
    games.save(statistics)
    succeed("pin add", saved_as, "mine")
    assert training.load_policy(saved_as).act(states) == predicted(model, states, view)
    Path(statistics).unlink()
    assert pickle.loads(pickle.dumps(training.load_policy("mine"))).act(states) == predicted(
        model, states, view
    )
    assert training.evaluate(model, 6, 9) | {"policy": "mine"} == training.evaluate("mine", 6, 9)


def test_every_raw_observation_holds_the_1_by_which_scaled_ones_are_told():
    for view in ("grid", "ahead", "ahead2"):
        games = SnakeVecEnv(64, seed=0, size=5, view=view)
        games.reset()
        for moves in np.random.default_rng(0).integers(3, size=(20, 64)):
            assert (games.step(moves)[0].reshape(64, -1) == 1).any(axis=1).all()


WRAPPED = {
    "recurrent": (RecurrentPPO, "ahead", lambda games: games),
    "as RL Zoo stacks": (PPO, "grid", lambda games: VecFrameStack(VecNormalize(games), 3)),
    "stacked first": (A2C, "ahead", lambda games: VecNormalize(VecFrameStack(games, 2))),
    "flattened": (A2C, "grid", lambda games: DummyVecEnv([lambda: FlattenObservation(games.envs[0])])),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", WRAPPED)
def test_a_model_with_a_memory_or_wrappers_plays_whole_games_as_in_sb3(case):
    algorithm, view, wrap = WRAPPED[case]
    game = gymnasium.make("rollouts.game:SnakeLab/Snake-v0", size=6, view=view)
    model = trained(algorithm, wrap(DummyVecEnv([lambda: game])))
    model.save("model")
    normalizer = model.get_vec_normalize_env()
    if normalizer:
        normalizer.training = False
        normalizer.save("model.pkl")
    policy = training.load_policy("model.zip")
    batch, player = RolloutBatch(policy.whole_game_rules(6), range(8), record=8), policy.player()
    while not batch.over:
        batch.play_on(player)
    for played in batch.outcomes().recorded:
        start = {"size": 6, "snake": played.start.tolist(), "dir": "URDL"[played.start_direction]}
        model.env.set_options(
            {"state": start | {"food": played.foods[0].tolist()}, "foods": played.foods[1:]}
        )
        seen, memory = model.env.reset(), None
        for move in played.actions:
            moves, memory = model.predict(seen, memory, deterministic=True)
            assert moves[0] == move
            seen = model.env.step(moves)[0]
    if case != "flattened":
        with pytest.raises(BadParameter, match="whole games only"):
            policy.act([STATE])


def test_a_pin_keeps_a_models_own_classes_and_needs_nothing_that_only_training_did(monkeypatch):
    Path("run").mkdir()
    Path("run/nets.py").write_text("import torch\nclass Odd(torch.nn.Tanh):\n pass")
    Path("zoo.py").write_text("def schedule(progress):\n return 0.001")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "path", [*sys.path, str(Path("run").absolute()), str(Path.cwd())])
        own = {
            "learning_rate": __import__("zoo").schedule,
            "policy_kwargs": {"activation_fn": __import__("nets").Odd},
        }
        model = trained(A2C, SnakeVecEnv(1, size=6, view="ahead"), **own)
        model.save("run/model")
    del sys.modules["nets"], sys.modules["zoo"]
    Path("zoo.py").unlink()
    succeed("pin add run/model.zip mine")
    shutil.rmtree("run")
    assert training.load_policy("mine").act(positions()) == predicted(model, positions(), "ahead")


def test_a_model_of_another_environment_or_under_a_checkpoints_name_is_refused():
    PPO("MlpPolicy", "Acrobot-v1").save("other")
    assert "shape (6,)" in run("evaluate other.zip").refusal
    assert "name it .zip" in run("evaluate", Path("other.zip").rename("lr_0.1")).refusal


def test_statistics_are_known_to_be_needed_though_observations_were_clipped_at_1():
    games = VecNormalize(SnakeVecEnv(16, seed=0, size=6), clip_obs=1.0)
    seen, raw = games.reset(), games.get_original_obs()
    assert 1 in seen and saw_normalized({"_last_obs": seen, "_last_original_obs": raw})
    assert not saw_normalized({"_last_obs": raw, "_last_original_obs": raw})
