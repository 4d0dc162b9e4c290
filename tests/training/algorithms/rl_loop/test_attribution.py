import numpy as np
import pytest
import torch

from tests.training.algorithms.rl_loop.blunders import (
    blame,
    explainer_of,
    last_deviation,
    planted_games,
)
from tests.training.algorithms.rl_loop.environments import ADVANCE, GAMBLE, QUIT, Corridor, settings_with
from training.algorithms.rl_loop.attribution import attribute, decisive_step
from training.algorithms.rl_loop.counterfactuals import Simulator, Trial, search_games
from training.algorithms.rl_loop.envs.intake import open_environment
from training.algorithms.rl_loop.optimizer import attribution_loss
from training.algorithms.rl_loop.playing import Curiosity, Runner

DISCOUNT, LIMIT = 0.99, 200


class LongCorridor(Corridor):
    """Quitting does not end it: the walk goes on for 150 steps, but can no longer be won."""

    def reset(self, *, seed=None, options=None):
        self.steps, self.doomed = 0, False
        return super().reset(seed=seed)

    def step(self, action):
        self.steps, self.doomed = self.steps + 1, self.doomed or action == QUIT
        return 0, float(self.steps == 150 and not self.doomed), self.steps == 150, False, {}


def simulator_and_game(env, moves, sample_size):
    """The policy always advances."""
    settings = settings_with({"attribution.sample_size": sample_size})
    environment = open_environment(env, settings.environment)
    environment.starts_untrained = False
    runner = Runner(environment, lambda live: np.eye(3)[[ADVANCE] * len(live)], Curiosity(3))
    _, (game,) = runner.record(
        environment.start(np.array([0])), lambda turn: np.array([moves[turn.step]]), ["game"]
    )
    return Simulator(runner, settings, LIMIT, np.random.default_rng(0)), game


def exact_return(steps, won):
    quality = (0.5 * (steps - 1) + (0.75 if won else 0.5)) / steps
    ending = 10 + (1 - steps / LIMIT) if won else -2
    return DISCOUNT**steps * (ending + 2 * quality + 0.5)


@pytest.mark.parametrize("step", [0, 1, 2])
def test_contributions_match_the_exact_values(step):
    simulator, game = simulator_and_game(Corridor(), [*[ADVANCE] * step, QUIT], sample_size=10)
    (trial,) = simulator.trials(game.at([step]))
    quits, advances = exact_return(1, won=False), exact_return(3 - step, won=True)
    lucky = np.mean([np.random.default_rng(seed).random() < 0.3 for seed in trial.seeds])
    gambles = lucky * exact_return(1, won=True) + (1 - lucky) * quits
    assert trial.values == pytest.approx([quits, advances, gambles])

    found = attribute(simulator.runner.environment, game, step, trial)
    assert found.contribution == pytest.approx((quits - advances) / (abs(quits) + abs(advances)))
    assert (found.action_id, found.alternative, found.confidence) == (f"game:{step}", ADVANCE, 1.0)
    assert "0 of 10 continuations succeed, against 10 after action 1" in found.reason


def test_many_samples_find_a_gamble_s_true_worth():
    simulator, game = simulator_and_game(Corridor(), [GAMBLE], sample_size=1000)
    gambles = 0.3 * exact_return(1, won=True) + 0.7 * exact_return(1, won=False)
    advances = exact_return(3, won=True)
    found = attribute(simulator.runner.environment, game, 0, simulator.trials(game.at([0]))[0])
    assert found.contribution == pytest.approx((gambles - advances) / (gambles + advances), abs=0.06)


def test_confidence_is_that_of_a_paired_t_test():
    from scipy.stats import ttest_rel

    returns = np.random.default_rng(0).normal(size=(2, 10))
    trial = Trial(None, None, np.arange(10), returns, returns > 0, None, least_total=1.0)
    assert trial.confidences(0).tolist() == pytest.approx([0, 1 - ttest_rel(*returns).pvalue])


@pytest.mark.parametrize("blunder", [0, 37, 143, 149])
def test_the_search_finds_the_last_step_that_could_be_saved_without_trying_them_all(blunder):
    moves = [QUIT if step == blunder else GAMBLE for step in range(150)]  # none is the policy's own
    simulator, game = simulator_and_game(LongCorridor(), moves, sample_size=1)
    (tried,) = search_games(simulator, [game])
    assert decisive_step(game, tried) == blunder
    assert len(tried) <= 20


@pytest.mark.slow
def test_a_fatal_blunder_is_ranked_first_in_90_of_100_games_that_have_other_stray_moves_after_it():
    games = planted_games(100, seed=0, wandering=0.3)
    assert sum(blame(game).step == game.step for game in games) >= 90
    assert sum(last_deviation(game) == game.step for game in games) < 60


@pytest.mark.slow
def test_a_blunder_that_needed_bad_luck_too_is_found_by_the_game_s_own_foods():
    games = planted_games(20, seed=0, fatal=False)
    blamed = [blame(game) for game in games]
    assert [move.step for move in blamed] == [game.step for game in games]
    assert any(move.features["success_rate"] >= 0.5 for move in blamed)


@pytest.mark.parametrize("seed", range(6))
def test_one_more_continuation_meets_the_game_s_own_chance_and_counts_in_the_drop_alone(seed):
    simulator, _ = simulator_and_game(Corridor(), [QUIT], sample_size=10)
    (trial,) = simulator.trials(simulator.runner.environment.start(np.array([seed])))
    lucky = np.random.default_rng(seed).random() < 0.3
    assert trial.actual.tolist() == [False, True, lucky]
    assert trial.returns.shape == (3, 10)
    assert trial.drop(GAMBLE) == pytest.approx(1 - (trial.successes[GAMBLE].sum() + lucky) / 11)


def test_the_alternative_to_a_blunder_goes_the_same_way_until_then_and_wins():
    (planted,) = planted_games(1, seed=0)
    explainer, step, actions = explainer_of(planted), planted.step, planted.actions
    found = explainer.explain()
    game, same_seed = explainer.alternative(found.decisive, found.trial)
    assert (game.end_reason, same_seed) == ("win", True)
    assert np.flatnonzero(game.actions[: step + 1] != actions[: step + 1]).tolist() == [step]


def test_for_small_credits_the_update_is_the_policy_gradient():
    logits = torch.tensor([[0.3, -1.0, 0.5]], dtype=torch.float64, requires_grad=True)
    credit = torch.tensor([[0.0, -0.8, -0.1]], dtype=torch.float64)
    (ours,) = torch.autograd.grad(attribution_loss(logits, credit, 1e-5) / 1e-5, logits)
    (plain,) = torch.autograd.grad(-(logits.softmax(dim=1) * credit).sum(), logits)
    torch.testing.assert_close(ours, plain, rtol=1e-4, atol=1e-8)
