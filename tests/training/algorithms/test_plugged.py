"""Plug-ins at work in a learner: views, rewards, losses, teachers and algorithms."""

from copy import deepcopy

import numpy as np
import onnxruntime
import pytest
import sb3_contrib
import stable_baselines3
import torch
from torch import nn

import training
from rollouts.fields import Positions
from rollouts.game.boards import Boards
from rollouts.game.terms import Rules
from rollouts.game.views.grid import GRID
from scripts.benchmarks.plug_ins import planes
from stages.errors import BadParameter, UnknownNetwork
from stages.storage.headers import read_header
from tests.training.algorithms.small import StopDuring, changed, collected, games_of, saved, train, weights
from training.learner.spec import RunSpec
from training.learner.start import open_learner
from training.learner.try_out import try_out
from training.policies.checkpoints import read_checkpoint
from training.policies.export.onnx_model import onnx_model
from training.registry import teacher_for
from training.settings.recipes import parse_flags
from training.settings.resolving import resolve

SMALL = "snake.ranking_games=0 ppo.episodes_per_train=1 ppo.rollout_steps=64"


def settings_of(flags, recipe="scratch", phase="ppo"):
    return resolve(recipe, 4, phase, parse_flags(SMALL.split()) | parse_flags(flags.split()))


def learner_with(flags, recipe="scratch", phase="ppo", **start):
    return open_learner(RunSpec(4, phase, 0, settings_of(flags, recipe, phase)), **start)


def near(games, scale=1.0):
    return scale * np.hstack([games.collides, games.food - games.head])


class Reinforce:
    """It keeps state of every kind, and draws from every generator."""

    def __init__(self, lab, lr=0.01):
        self.lab, self.games, self.updates, self.returns = lab, [lab.games(8)], 0, np.zeros(8)
        self.optimizer, self.slow = torch.optim.Adam(lab.network.parameters(), lr), deepcopy(lab.network)
        self.baseline = torch.zeros(())

    def update(self):
        (games,), self.updates = self.games, self.updates + 1
        moves = torch.distributions.Categorical(logits=self.lab.network(games.observations))
        step = games.step(moves.sample())
        self.returns = 0.5 * self.returns + step.rewards.numpy() + np.random.rand() + self.lab.random.random()
        self.baseline = 0.9 * self.baseline + self.returns.mean() / self.updates
        loss = -(moves.log_prob(step.actions) * (torch.tensor(self.returns) - self.baseline)).mean()
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()
        return {"loss": loss, "paid": step.rewards.mean()}


def test_the_planes_in_numpy_and_the_named_fields_equal_the_compiled_game():
    boards, random = Boards.new(Rules(4, 90, starving=False), np.arange(24)), np.random.default_rng(0)
    for _ in range(90):
        games, alive = Positions(boards), ~boards.finished
        assert np.allclose(planes(games), GRID.observe(boards), atol=1e-6)
        can_live = alive & ~games.collides.all(axis=1)
        assert (games.collides == ~boards.action_masks())[can_live].all()
        moves = teacher_for("tree", 4).best_moves(boards)
        boards.step(np.where(np.arange(24) < 8, random.integers(3, size=24), moves))
    assert {16, 2} <= {*games.length}


@pytest.mark.parametrize("phase", ["bc", "ppo"])
def test_a_view_is_trained_on_named_by_its_checkpoint_and_exported(phase, tmp_path):
    training.register_view("near", near)
    flags = (
        "snake.view=near near.scale=2 bc.student_samples=32 bc.episodes_per_train=1 ppo.value_warmup_steps=0"
    )
    learner = learner_with(f"{flags} ppo.lookahead_share=0", "fast", phase)
    train(learner)
    header = read_header(path := saved(learner, tmp_path / "near.pt"))
    assert (header.network, header.view, header.algorithm) == ("plain", "near", phase.upper())
    boards = Boards.new(Rules(6, 99), np.arange(9))
    session = onnxruntime.InferenceSession(onnx_model(read_checkpoint(path), 6).SerializeToString())
    (logits,) = session.run(["logits"], {"observation": near(Positions(boards), 2).astype(np.float32)})
    assert np.allclose(logits, training.load_policy(path).logits(boards), atol=1e-5)
    with pytest.raises(BadParameter, match=r"trained with near\.scale=2\.0"):
        learner_with("snake.view=near", parent=path)
    training.register_view("near", lambda games: games.head)
    with pytest.raises(UnknownNetwork, match="`near` view"):
        read_checkpoint(path)


def test_a_reward_is_paid_for_every_move_even_a_forced_one_that_is_skipped():
    training.register_reward("toll", lambda step: np.full(len(step.action), -1.0))
    learner = learner_with("snake.reward=toll ppo.shaping=false", "fast")
    collected(learner, 1)
    games = games_of(learner)
    games.begin(30, [])
    paid = sum(games.step(games.reset()["allowed"].argmax(axis=1))[1].sum() for _ in range(30))
    assert -paid == games.steps_played > 30 * 8


def test_a_reward_is_told_what_happened():
    seen = []
    training.register_reward("spy", lambda step: seen.append(step) or step.reward)
    training.register_algorithm("mine", Reinforce)
    train(learner_with("snake.algorithm=mine snake.reward=spy snake.food_reward=3 ppo.rollout_steps=256"))
    ate, died, paid = (
        np.concatenate([getattr(step, name) for step in seen]) for name in ("ate", "died", "reward")
    )
    assert ate.any() and died.any() and ((paid > 2) == ate).all() and ((paid < -1) == died).all()
    assert all((step.died == step.before.collides[np.arange(8), step.action]).all() for step in seen)


@pytest.mark.parametrize(("phase", "weight"), [("bc", "bc_weight"), ("ppo", "weight")])
def test_a_loss_is_learned_and_reported_only_in_the_phase_that_weighs_it(phase, weight):
    def turning(batch):
        assert np.allclose(near(batch.games), batch.observations)
        return -batch.logits.log_softmax(dim=1)[:, 1].mean()

    training.register_view("near", near)
    training.register_loss("turning", turning)
    flags = (
        "snake.view=near snake.teacher=tree bc.student_samples=32 bc.episodes_per_train=2 bc.safety_weight=0"
    )
    flags += " ppo.epochs=4 bc.optimizer=adamw ppo.optimizer=adamw"
    first, *_, last = train(learner_with(f"{flags} turning.{weight}=50", phase=phase), rounds=4)
    assert last.values["turning_loss"] < first.values["turning_loss"] / 2
    other = {"bc": "ppo", "ppo": "bc"}[phase]
    assert "turning_loss" not in train(learner_with(f"{flags} turning.{weight}=50", phase=other))[0].values


def test_a_teacher_is_cloned_guides_ppo_and_advises_a_reward():
    training.register_teacher("turner", lambda games, move=0: np.full(len(games), move))
    training.register_reward("copy", lambda step, teacher: step.action == teacher.best_moves(step.before))
    flags = (
        "snake.teacher=turner turner.move=2 bc.student_samples=64 bc.episodes_per_train=4 bc.safety_weight=0"
    )
    student = learner_with(flags, "fast", "bc")
    train(student)
    assert (student.policy.decide(Boards.new(Rules(4, 9), np.arange(9)))[0] == 2).all()
    assert train(learner_with(f"{flags} snake.reward=copy ppo.value_warmup_steps=0", "fast"))[0].env_steps


def test_an_algorithm_resumes_as_if_it_had_never_paused(tmp_path):
    training.register_algorithm("Mine", Reinforce)
    unbroken, paused = (learner_with("snake.algorithm=mine") for _ in range(2))
    episodes = train(unbroken, 3)
    assert [episode.env_steps for episode in episodes] == [64, 128, 192]
    assert {"ppo_loss", "paid", "reward_mean"} == {*episodes[0].values}
    train(paused)
    resumed = learner_with("snake.algorithm=mine", resume=saved(paused, tmp_path / "paused.pt"))
    train(resumed, 2)
    assert not changed(weights(unbroken.network), resumed.network)
    assert read_header(tmp_path / "paused.pt").algorithm == "Mine"


def test_a_stop_cuts_a_round_short_and_the_next_finishes_it():
    training.register_algorithm("mine", Reinforce)
    learner = learner_with("snake.algorithm=mine")
    (cut,), (rest,) = train(learner, monitor=StopDuring("training", 3)), train(learner)
    assert (cut.partial, cut.env_steps, rest.partial, rest.env_steps) == (True, 16, False, 64)


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        (stable_baselines3.A2C, {}),
        (stable_baselines3.DQN, {"learning_starts": 0, "buffer_size": 99}),
        (stable_baselines3.PPO, {"n_steps": 8, "n_epochs": 1}),
        (sb3_contrib.ARS, {"n_delta": 2, "environments": 1}),
        (sb3_contrib.MaskablePPO, {"n_steps": 8, "n_epochs": 1}),
        (sb3_contrib.QRDQN, {"learning_starts": 0, "buffer_size": 99, "policy_kwargs": {"n_quantiles": 3}}),
        (sb3_contrib.TRPO, {"n_steps": 8, "n_critic_updates": 1}),
    ],
)
def test_a_stable_baselines3_algorithm_trains_the_labs_network_and_resumes(
    algorithm, options, tmp_path, monkeypatch
):
    monkeypatch.setattr("training.algorithms.plugged.sb3.STEPS_AN_UPDATE", 128)
    training.register_view("near", near)
    training.register_algorithm("theirs", algorithm, **options)
    learner = learner_with(flags := "snake.algorithm=theirs snake.view=near")
    before = weights(learner.network)
    train(learner)
    assert "policy_head.weight" in changed(before, learner.network)
    resumed = learner_with(flags, resume=saved(learner, tmp_path / "theirs.pt"))
    model, boards = resumed.algorithm.method.model, Boards.new(Rules(4, 9), np.arange(64))
    assert model.num_timesteps == learner.counters.env_steps
    moves, _ = model.predict(near(Positions(boards)).astype(np.float32), deterministic=True)
    assert (moves == learner.policy.decide(boards)[0]).all()
    assert train(resumed)[0].env_steps > learner.counters.env_steps


class Idle:
    def __init__(self, lab, returns=None):
        self.returns = returns

    def update(self):
        return self.returns


def failing(games):
    return 1 / 0


@pytest.mark.parametrize(
    ("kind", "code", "keywords", "said"),
    [
        ("view", lambda games: games.head.T, {}, "must give the shape (7, …) for 7 games, not (2, 7)"),
        ("view", lambda games: games.head * np.nan, {}, "gave NaN"),
        ("view", lambda games: None, {}, "must give an array of numbers, not None"),
        ("view", failing, {}, "failed with ZeroDivisionError: division by zero (test_plugged.py, line"),
        ("reward", lambda step: step.reward[:, None], {}, "must give the shape (7,) for 7 games, not (7, 1)"),
        ("reward", lambda step: np.where(step.died, np.inf, 0), {}, "an infinity"),
        ("teacher", lambda games: games.length + 1, {}, "whole numbers from 0 to 2"),
        ("loss", lambda batch: batch.logits, {}, "must give one number"),
        ("loss", lambda batch: batch.logits.sum() * np.nan, {}, "gave NaN"),
        ("algorithm", Idle, {"returns": [3]}, "must return a dictionary"),
        ("algorithm", Idle, {"returns": {"loss": np.nan}}, "its loss is nan"),
        ("algorithm", Idle, {"returns": {"coverage": 1}}, "the lab's own figures"),
        ("algorithm", Idle, {"returns": {"wins": 1}}, "the lab's own figures"),
        ("algorithm", Idle, {"returns": {"ε": 1}}, "must begin with a letter"),
        ("algorithm", Idle, {"returns": {"train/td error": np.nan}}, "its train_td_error is nan"),
        ("algorithm", sb3_contrib.RecurrentPPO, {}, "with a memory"),
        ("algorithm", stable_baselines3.DQN, {"policy_kwargs": {"net_arch": [8]}}, "takes no net_arch"),
        ("network", lambda: nn.Linear(5, 5), {}, "is given the `grid` view"),
    ],
)
def test_a_mistake_is_refused_at_the_start_by_name_file_and_line(kind, code, keywords, said):
    getattr(training, f"register_{kind}")("bad", code, **keywords)
    settings = settings_of("bad.weight=1" if kind == "loss" else f"snake.{kind}=bad")
    with pytest.raises(BadParameter, match=rf"The {kind} 'bad' \(test_plugged\.py, line \d+\)") as refusal:
        try_out(settings, "ppo", [4])
    assert said in refusal.value.message


def test_a_skill_makes_the_move_that_is_chosen_and_its_mistake_is_told_by_its_name():
    def right(games):
        return np.full(len(games), 2)

    training.register_algorithm("chooser", Reinforce, skills=[right, lambda games: games.direction % 2])
    policy, boards = learner_with("snake.algorithm=chooser").policy, Boards.new(Rules(4, 9), np.arange(9))
    for favoured, moves in enumerate([2, boards.games["direction"] % 2]):
        policy.network.policy_head.bias.data = 99 * torch.eye(2)[favoured]
        assert (policy.decide(boards)[0] == moves).all()
        assert (policy.decide(boards)[1].argmax(axis=1) == moves).all()
    training.register_algorithm("chooser", stable_baselines3.A2C, skills=[right, failing])
    with pytest.raises(BadParameter, match=r"The skill 'failing' \(test_plugged\.py, line"):
        try_out(settings_of("snake.algorithm=chooser"), "ppo", [4])


def test_an_algorithm_that_plays_nothing_or_ignores_a_board_is_stopped():
    training.register_algorithm("idle", Idle)
    with pytest.raises(BadParameter, match="played no step"):
        train(learner_with("snake.algorithm=idle"))
    with pytest.raises(BadParameter, match=r"leave snake\.more_sizes out"):
        learner_with("snake.algorithm=idle snake.more_sizes=6")
