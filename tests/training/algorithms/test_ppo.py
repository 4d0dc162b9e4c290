import numpy as np
import pytest
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import set_random_seed

from rollouts.game.boards import Boards
from rollouts.game.terms import Rewards, Rules
from rollouts.game.views.ahead import AHEAD
from tests.training.algorithms.small import (
    StopDuring,
    changed,
    learner_of,
    saved,
    spec_of,
    train,
    weights,
)
from training.algorithms.ppo.env import TrainingGames
from training.algorithms.ppo.learner import stock_arguments
from training.algorithms.ppo.update import SnakePpo
from training.policies.networks.base import Network
from training.policies.networks.compact import COMPACT
from training.registry import teacher_for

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
    ppo.games.boards, policy = Boards.new(Rules(4, 100), range(8)), ppo.model.policy
    policy.set_training_mode(False)
    with torch.no_grad():
        logits, values = policy.logits_and_values(torch.tensor(ppo.games.reset()))
    torch.testing.assert_close(logits, bc.policy.logits(ppo.games.boards), atol=1e-5, rtol=0)
    assert not values.any()
    assert (policy.vf_features_extractor is policy.pi_features_extractor) == shared


@pytest.mark.parametrize("recipe", ["fast", "standard"])
def test_a_round_at_learning_rate_zero_has_no_kl(cloned, recipe):
    still, moving = (learner_of(recipe, "ppo", cloned[recipe][1], lr=lr, epochs=2) for lr in (0.0, 1e-3))
    before = weights(still.network)
    assert train(still)[0].values["kl"] == pytest.approx(0, abs=1e-9)
    assert not changed(before, still.network)
    assert train(moving)[0].values["kl"] > 1e-7


def updated_by(algorithm, target_kl, **attributes):
    set_random_seed(0)
    network = Network(COMPACT)
    games = TrainingGames(
        Boards.new(Rules(6, 30), range(4)), AHEAD, teacher_for("tree", 6), np.random.default_rng(0)
    )
    changes = {"rollout_steps": 128, "minibatch_size": 32, "epochs": 3, "lr": 1e-3, "target_kl": target_kl}
    model = algorithm(**stock_arguments(spec_of("fast", "ppo", **changes).settings.ppo, network, games))
    model.set_logger(Logger(None, []))
    vars(model).update(attributes)
    # Adam would turn a rounding error in a near-zero gradient into a whole step.
    model.policy.optimizer.param_groups[0]["eps"] = 1e-4
    return weights(model.learn(256).policy)


@pytest.mark.parametrize("micro_batch", [32, 5])
@pytest.mark.parametrize("target_kl", [0, 1e-4])
def test_the_update_matches_stock_stable_baselines(micro_batch, target_kl):
    ours = updated_by(SnakePpo, target_kl, micro_batch=micro_batch)
    torch.testing.assert_close(ours, updated_by(PPO, target_kl), atol=2e-6, rtol=0)


def test_the_target_kl_ends_an_update_early():
    learners = [learner_of("fast", "ppo", epochs=10, lr=0.01, target_kl=limit) for limit in (0, 1e-5)]
    for learner in learners:
        train(learner)
    steps = [int(learner.optimizer.state[learner.network.policy_head.bias]["step"]) for learner in learners]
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
    critic = learner.model.policy.vf_features_extractor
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
    learner.optimizer.register_step_pre_hook(
        lambda optimizer, *_: seen.append(
            (optimizer.param_groups[0]["lr"], learner.games.boards.rules.max_steps)
        )
    )
    train(learner)
    assert seen == [(0.123, 7)] * 12 + [(learner.settings.lr, 2048)] * 2


@pytest.mark.parametrize("frozen", [True, False])
def test_frozen_batch_norm_keeps_its_statistics_and_scales(cloned, frozen):
    learner = learner_of("standard", "ppo", cloned["standard"][1], freeze_bn=frozen, target_kl=0)
    layers = [module for module in learner.model.policy.modules() if isinstance(module, torch.nn.BatchNorm2d)]
    before = [weights(layer) for layer in layers]
    train(learner)
    moved = set().union(*map(changed, before, layers))
    assert moved == (set() if frozen else set(before[0]))


@pytest.mark.parametrize(
    "change", [{"clip": 1e-4}, {"safety_weight": 0}, {"entropy_weight": 1}, {"gamma": 0.1}]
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
    _, rewards, dones, infos = TrainingGames(
        boards, AHEAD, teacher_for("tree", 6), np.random.default_rng(0)
    ).step(np.array([1]))
    assert dones[0]
    assert (infos[0].get("TimeLimit.truncated", False), rewards[0] > -1) == (bootstrapped, bootstrapped)


@pytest.mark.parametrize("activity", ["collecting", "training"])
def test_a_stop_before_the_first_update_makes_no_episode(activity):
    learner, monitor = learner_of("fast", "ppo", snake={"micro_batch": 2}), StopDuring(activity)
    assert (train(learner, monitor=monitor), monitor.reports_since, learner.counters.episode) == ([], 0, 0)


@pytest.mark.parametrize(("activity", "done"), [("warming_up", 33), ("collecting", 1), ("training", 1)])
def test_a_stop_ends_the_round_at_once_with_a_partial_episode(activity, done):
    learner = learner_of("fast", "ppo", snake={"micro_batch": 2}, environments=1, value_warmup_steps=16)
    monitor = StopDuring(activity, done)
    (episode,) = train(learner, monitor=monitor)
    assert (episode.partial, monitor.reports_since, learner.counters.rounds) == (True, 0, 0)
