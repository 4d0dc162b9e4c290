from functools import partial

import numpy as np
import pytest
import torch

from rollouts.game.boards import Boards
from rollouts.game.terms import WIN, Rewards, Rules
from rollouts.game.views.ahead import AHEAD
from tests.rollouts.game.positions import position
from tests.training.algorithms.small import changed, collected, games_of, learner_of, train, weights
from training.algorithms.ppo.collector import PerFoodBuffer
from training.algorithms.ppo.games import TrainingGames
from training.algorithms.rewards import RouteShaping
from training.algorithms.sampling.masks import ActionMask
from training.kernels.cores import on_every_core
from training.kernels.routes import survey
from training.policies.critic import route_hints
from training.registry import teacher_for

FOOD_ONLY = Rules(6, 2048, rewards=Rewards(0.0, 0, 0.0, 0.0, 0.0))
TREE = teacher_for("tree", 6)


def guided_games(count, skip_forced_share=0.75):
    boards, random = Boards.new(FOOD_ONLY, range(count)), np.random.default_rng(0)
    mask = ActionMask(TREE, skip_forced_share, random)
    return TrainingGames(
        boards, AHEAD, random, mask=mask, shaping=RouteShaping(TREE), hints=partial(route_hints, TREE)
    )


def test_routes_follow_the_one_way_streets():
    # The food is next to the head, but reaching it takes three moves clockwise round their block.
    boards = position([[2, 2], [1, 2]], food=[2, 3])
    outlook, distances = survey(boards, TREE), TREE.distances(boards)[0]
    assert outlook.to_food[0] == 3
    assert outlook.to_any_cell[0] == pytest.approx(np.delete(distances, [2 * 6 + 2, 2 * 6 + 1]).mean())


def test_the_charges_add_up_to_the_steps_of_a_game_less_its_luck():
    games = guided_games(1000, skip_forced_share=0)
    first_route = survey(games.boards, TREE).to_food
    playing, charged, steps = np.ones(1000, bool), np.zeros(1000), np.zeros(1000)
    while playing.any():
        before, route = games.boards.games.copy(), survey(games.boards, TREE).to_food
        _, rewards, finished, _ = games.step(TREE.best_moves(games.boards))
        steps += playing * finished * route  # a won game has been restarted, so its last steps are not seen
        playing &= ~finished
        charged += playing * 12 * (games.boards.games["length"] - before["length"] - rewards)
        steps += playing * (games.boards.games["steps"] - before["steps"])
    assert (charged + first_route).mean() == pytest.approx(steps.mean(), rel=0.01)
    assert charged.std() < 0.7 * steps.std()


def test_only_forced_moves_are_skipped():
    skipping, plain = Boards.new(FOOD_ONLY, range(50)), Boards.new(FOOD_ONLY, range(50))
    calls = 0
    while not skipping.finished.all():
        ActionMask(TREE, 1.0, np.random.default_rng(0)).step(skipping, TREE.best_moves(skipping))
        calls += 1
    while not plain.finished.all():
        plain.step(TREE.best_moves(plain))
    assert (skipping.games["ending"] == WIN).all()
    assert skipping.games["steps"].tolist() == plain.games["steps"].tolist()
    assert calls < plain.games["steps"].max() / 2


def test_returns_are_discounted_at_food_and_cut_at_the_end_of_a_game():
    games = guided_games(1)
    buffer = PerFoodBuffer(
        games, 4, games.observation_space, games.action_space, "cpu", gae_lambda=1.0, gamma=0.5
    )
    games.meals = [np.array([ate]) for ate in (False, True, False, True)]
    buffer.rewards[:, 0], buffer.episode_starts[:, 0] = [1, 2, 4, 8], [0, 0, 0, 1]
    buffer.compute_returns_and_advantage(torch.tensor([16.0]), np.array([False]))
    assert buffer.returns[:, 0].tolist() == [1 + 2 + 0.5 * 4, 2 + 0.5 * 4, 4, 8 + 0.5 * 16]


def test_the_value_at_the_step_cap_is_not_discounted_as_if_a_food_were_eaten():
    def rewards_if_the_value_is(value):
        learner = learner_of("fast", "ppo", size=6, environments=1, rollout_max_steps=1, lr=0.0)
        torch.nn.init.constant_(learner.network.value_head.bias, value)
        return collected(learner, 16).returns

    assert rewards_if_the_value_is(10) - rewards_if_the_value_is(0) == pytest.approx(10)


def test_even_an_untrained_policy_takes_only_safe_moves_while_collecting():
    def all_are_safe(masking):
        steps = collected(learner_of("fast", "ppo", size=6, guided=False, masking=masking), 256)
        return np.take_along_axis(steps.targets[0][1], steps.actions, axis=1).all()

    assert all_are_safe(masking=True)
    assert not all_are_safe(masking=False)


@pytest.mark.parametrize("part", ["masking", "shaping", "discount_by_food", "privileged_critic"])
def test_each_part_of_the_guidance_can_be_had_alone_or_left_out_alone(part):
    def trained(**changes):
        learner = learner_of("fast", "ppo", lookahead_share=0, episodes_per_train=2, **changes)
        train(learner)
        return learner.network

    for guided in (False, True):
        assert changed(weights(trained(guided=guided)), trained(guided=guided, **{part: not guided}))


def test_the_teachers_hints_reach_the_value_and_never_the_logits():
    learner = learner_of("fast", "ppo")
    train(learner)
    hinted, _ = learner.algorithm.policy.obs_to_tensor(games_of(learner).reset())
    misled = hinted | {"hints": hinted["hints"] + 1}
    (logits, values), (misled_logits, misled_values) = map(
        learner.algorithm.policy.logits_and_values, (hinted, misled)
    )
    assert torch.equal(logits, misled_logits)
    assert not torch.equal(values, misled_values)


@pytest.mark.parametrize("reward", ["hunger_budget", "distance_shaping", "terminal_incomplete_beta"])
def test_the_games_own_rewards_still_count(reward):
    short = {"rollout_max_steps": 6, "lookahead_share": 0}
    usual, other = (
        learner_of("fast", "ppo", snake={reward: amount, "hunger_grace_steps": 0}, **short)
        for amount in (0.0, 5.0)
    )
    assert train(usual)[0].values["reward_mean"] != train(other)[0].values["reward_mean"]
    assert "policy_head.weight" in changed(weights(usual.network), other.network)


@pytest.mark.parametrize(("recipe", "size"), [("standard", 4), ("fast", 5)])
def test_guidance_works_with_the_other_network_and_the_other_teacher(recipe, size):
    learner = learner_of(recipe, "ppo", size=size, guided=True, environments=2)
    before = weights(learner.network)
    train(learner)
    assert "policy_head.weight" in changed(before, learner.network)


def test_two_threads_see_the_games_as_one_does():
    alone, shared = guided_games(301), guided_games(301)
    moves = TREE.best_moves(alone.boards)
    expected = alone.step(moves)
    torch.set_num_threads(2)
    try:
        assert [len(half) for half in on_every_core(lambda half: half, shared.boards)] == [150, 151]
        found = shared.step(moves)
    finally:
        torch.set_num_threads(1)
    np.testing.assert_equal(found[:3], expected[:3])
