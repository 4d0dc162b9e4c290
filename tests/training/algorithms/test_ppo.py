from copy import deepcopy

import numpy as np
import pytest
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import set_random_seed
from stable_baselines3.common.vec_env import VecExtractDictObs

from rollouts.game.boards import Boards
from rollouts.game.seeds import draw_seeds
from rollouts.game.terms import Rewards, Rules
from rollouts.game.views.ahead import AHEAD
from tests.training.algorithms.small import (
    StopDuring,
    changed,
    games_of,
    learner_of,
    saved,
    train,
    weights,
)
from training.algorithms.ppo.games import TrainingGames
from training.registry import NETWORKS, Part

VALUE_HEAD = {"value_head.weight", "value_head.bias"}


@pytest.fixture(scope="module")
def cloned(tmp_path_factory):
    """For each recipe, a BC learner and its checkpoint."""
    learners = {recipe: learner_of(recipe, "bc") for recipe in ("fast", "standard")}
    for learner in learners.values():
        train(learner)
    folder = tmp_path_factory.mktemp("cloned")
    return {
        recipe: (learner, saved(learner, folder / f"{recipe}.pt")) for recipe, learner in learners.items()
    }


@pytest.mark.parametrize("recipe", ["fast", "standard"])
@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("guided", [False, True])
def test_ppo_starts_with_the_logits_of_bc_and_a_value_of_zero(cloned, recipe, shared, guided):
    bc, parent = cloned[recipe]
    ppo = learner_of(recipe, "ppo", parent, share_features_extractor=shared, guided=guided)
    games, policy = games_of(ppo), ppo.algorithm.policy
    games.boards = Boards.new(Rules(4, 100), range(games.num_envs))
    policy.set_training_mode(False)
    with torch.no_grad():
        logits, values = policy.logits_and_values(policy.obs_to_tensor(games.reset())[0])
    torch.testing.assert_close(logits, bc.policy.logits(games.boards), atol=1e-5, rtol=0)
    assert not values.any()
    assert ("extractor" not in policy.critic) == shared


@pytest.mark.parametrize("recipe", ["fast", "standard"])
def test_a_round_at_learning_rate_zero_has_no_kl(cloned, recipe):
    still, moving = (learner_of(recipe, "ppo", cloned[recipe][1], lr=lr, epochs=2) for lr in (0.0, 1e-3))
    before = weights(still.network)
    assert train(still)[0].values["kl"] == pytest.approx(0, abs=1e-9)
    assert not changed(before, still.network)
    assert train(moving)[0].values["kl"] > 1e-7


PLAIN = {"guided": False, "safety_weight": 0, "lookahead_share": 0, "gamma": 0.99, "gae_lambda": 0.95}
PLAIN |= {"rollout_steps": 32, "environments": 1, "minibatch_size": 16, "epochs": 3, "rollout_max_steps": 9}
PLAIN |= {"optimizer": "adamw", "handover_share": 0}


def stock_ppo(setup, target_kl):
    """With the games and the seed that a first round of ours would draw."""
    random = deepcopy(setup.random)
    seed = int(random.integers(2**32))
    games = VecExtractDictObs(
        TrainingGames(Boards.new(setup.rules(9), draw_seeds(random, 1)), AHEAD, random), "view"
    )
    shape = {"net_arch": [256, 128], "activation_fn": torch.nn.ReLU, "optimizer_class": torch.optim.AdamW}
    stock = PPO("MlpPolicy", games, 1e-3, 32, 16, 3, target_kl=target_kl or None, policy_kwargs=shape)
    stock.set_logger(Logger(None, []))
    return stock, seed


@pytest.mark.parametrize("micro_batch", [32, 5])
@pytest.mark.parametrize("target_kl", [0, 1e-4])
def test_a_cycle_equals_one_of_stock_stable_baselines(micro_batch, target_kl):
    snake = {"micro_batch": micro_batch}
    ours = learner_of("fast", "ppo", size=6, snake=snake, lr=1e-3, target_kl=target_kl, **PLAIN)
    network, (stock, seed) = ours.network, stock_ppo(ours._own, target_kl)
    twins = {
        stock.policy.mlp_extractor.policy_net: network.extractor,
        stock.policy.mlp_extractor.value_net: ours.algorithm.policy.critic.extractor.module,
        stock.policy.action_net: network.policy_head,
        stock.policy.value_net: network.value_head,
    }
    for theirs, own in twins.items():
        theirs.load_state_dict(own.state_dict())
    for optimizer in (stock.policy.optimizer, ours.algorithm.optimizer.adamw):
        optimizer.param_groups[0]["eps"] = 1e-4  # or a rounding error in a tiny gradient becomes a whole step
    before = weights(network)
    train(ours)
    set_random_seed(seed)
    stock.learn(32)
    assert changed(before, network) == set(before)
    for theirs, own in twins.items():
        torch.testing.assert_close(weights(own), weights(theirs), atol=2e-6, rtol=0)


@pytest.mark.parametrize("layer", [torch.nn.Dropout(0.5), torch.nn.BatchNorm1d(8), torch.nn.RReLU()])
def test_a_plug_ins_update_sees_the_network_that_collected(monkeypatch, layer):
    build = lambda: torch.nn.Sequential(torch.nn.LazyLinear(8), deepcopy(layer))  # noqa: E731
    monkeypatch.setitem(NETWORKS, "layered", Part("network", "layered", build, view="ahead"))
    learner = learner_of("fast", "ppo", snake={"network": "layered"}, lr=0.0, lookahead_share=0)
    assert train(learner)[0].values["kl"] == pytest.approx(0, abs=1e-9)


def test_a_plug_ins_batch_norm_takes_a_last_batch_of_one_sample(monkeypatch):
    build = lambda: torch.nn.Sequential(torch.nn.LazyLinear(8), torch.nn.BatchNorm1d(8))  # noqa: E731
    monkeypatch.setitem(NETWORKS, "normed", Part("network", "normed", build, view="ahead"))
    learner = learner_of("fast", "bc", snake={"network": "normed"}, student_samples=0, batch_size=11)
    assert [episode.step_count for episode in train(learner)] == [12, 12]
    assert learner.network.extractor[1].num_batches_tracked == 2


def test_the_target_kl_ends_an_update_early():
    learners = [learner_of("fast", "ppo", epochs=10, lr=0.01, target_kl=limit) for limit in (0, 1e-5)]
    for learner in learners:
        train(learner)
    steps = [int(learner.algorithm.optimizer.state_dict()["optimizer"][0]["step"]) for learner in learners]
    assert steps == [20, 1]


@pytest.mark.parametrize("shared", [False, True])
def test_only_the_value_learns_in_the_warm_up_and_the_frozen_rounds(cloned, shared):
    changes = {
        "freeze_policy_rounds": 1,
        "value_warmup_steps": 20,
        "value_warmup_epochs": 1,
        "freeze_bn": False,
        "target_kl": 0,
    }
    learner = learner_of("standard", "ppo", cloned["standard"][1], share_features_extractor=shared, **changes)
    critic = learner.algorithm.policy.critic
    before, critic_before = weights(learner.network), weights(critic)
    (first,) = train(learner)
    assert (changed(before, learner.network), bool(changed(critic_before, critic))) == (
        VALUE_HEAD,
        not shared,
    )
    (second,) = train(learner)
    assert "policy_head.weight" in changed(before, learner.network)
    assert (first.step_count, second.step_count) == (20 + 16, 16)


def test_the_warm_up_has_its_own_epochs_batch_rate_and_step_cap():
    warm_up = {"steps": 16, "epochs": 3, "batch": 4, "lr": 0.123, "max_steps": 7}
    learner = learner_of("fast", "ppo", **{f"value_warmup_{name}": value for name, value in warm_up.items()})
    seen = []
    learner.algorithm.optimizer.adamw.register_step_pre_hook(
        lambda optimizer, *_: seen.append(
            (optimizer.param_groups[0]["lr"], games_of(learner).boards.rules.max_steps)
        )
    )
    train(learner)
    assert seen == [(0.123, 7)] * 12 + [(learner.spec.settings.ppo.lr, 2048)] * 2


@pytest.mark.parametrize("frozen", [True, False])
def test_frozen_batch_norm_keeps_its_statistics_and_scales(cloned, frozen):
    learner = learner_of("standard", "ppo", cloned["standard"][1], freeze_bn=frozen, target_kl=0)
    layers = [
        module for module in learner.algorithm.policy.modules() if isinstance(module, torch.nn.BatchNorm2d)
    ]
    before = [weights(layer) for layer in layers]
    train(learner)
    moved = set().union(*map(changed, before, layers))
    assert moved == (set() if frozen else set(before[0]))


@pytest.mark.parametrize(
    "change",
    [
        {"clip": 1e-4},
        {"safety_weight": 0},
        {"entropy_weight": 1},
        {"gamma": 0.1},
        {"vf_coef": 5},
        {"max_grad_norm": 0},
    ],
)
def test_each_term_of_the_loss_has_an_effect(change):
    usual, other = learner_of("fast", "ppo"), learner_of("fast", "ppo", **change)
    for learner in (usual, other):
        train(learner)
    assert "policy_head.weight" in changed(weights(usual.network), other.network)


def test_a_round_has_as_many_cycles_as_asked_for_and_is_one_episode():
    (episode,) = train(learner_of("fast", "ppo", episodes_per_train=3))
    assert (episode.episode, episode.step_count, episode.partial) == (1, 48, False)
    assert {"ppo_loss", "reward_mean", "kl", "entropy"} <= set(episode.values)


@pytest.mark.parametrize(("beta", "bootstrapped"), [(50.0, False), (0.0, True)])
def test_the_step_cap_is_either_paid_for_or_bootstrapped(beta, bootstrapped):
    boards = Boards.new(Rules(6, 1, rewards=Rewards(terminal_incomplete_beta=beta)), [0])
    _, rewards, dones, infos = TrainingGames(boards, AHEAD, np.random.default_rng(0)).step(np.array([1]))
    assert dones[0]
    assert (infos[0].get("TimeLimit.truncated", False), rewards[0] > -1) == (bootstrapped, bootstrapped)


@pytest.mark.parametrize("activity", ["collecting", "training"])
def test_a_stop_before_the_first_update_makes_no_episode(activity):
    learner, monitor = learner_of("fast", "ppo", snake={"micro_batch": 2}), StopDuring(activity)
    assert (train(learner, monitor=monitor), monitor.reports_since, learner.counters.episode) == ([], 0, 0)


@pytest.mark.parametrize(("activity", "reports"), [("warming_up", 30), ("collecting", 1), ("training", 1)])
def test_a_stop_ends_the_round_at_once_with_a_partial_episode(activity, reports):
    learner = learner_of("fast", "ppo", snake={"micro_batch": 2}, environments=1, value_warmup_steps=16)
    monitor = StopDuring(activity, reports)
    (episode,) = train(learner, monitor=monitor)
    assert (episode.partial, monitor.reports_since, learner.counters.rounds) == (True, 0, 0)
