import numpy as np
import pytest
import torch

from rollouts.game.boards import Boards
from rollouts.game.views.ahead import AHEAD
from tests.support.games import teacher_games
from tests.training.algorithms.small import a_log, learner_of, setup_of, train
from training import load_policy
from training.algorithms.losses.base import Batch
from training.algorithms.losses.lookahead import LookaheadLoss
from training.algorithms.losses.shape_prices import first_prices
from training.kernels.lookahead import look_ahead
from training.kernels.routes import survey
from training.kernels.shape import SHORE
from training.monitoring import Progress, Unwatched
from training.policies.players import perceptron_of
from training.registry import teacher_for

SIZE, OUTLOOK = 8, 1.5
PRICES = first_prices(SIZE, OUTLOOK)
TEACHER = teacher_for("streets", SIZE)


def midgames():
    [game] = teacher_games(SIZE, 3000, 1)
    return Boards.during(game, range(20, game.steps - 100, 12))


def masked_logits(policy, board):
    return np.where(TEACHER.safe_moves(board), policy.logits(board).numpy(), -np.inf)[0]


def cost_of(policy, position, move):
    board = position.take(np.arange(1))
    board.step([move])
    while board.games["length"] == position.games["length"]:
        board.step([masked_logits(policy, board).argmax()])
    return board.games["steps"][0] + OUTLOOK * survey(board, TEACHER).to_any_cell[0]


def test_a_first_sample_has_the_cost_that_playing_both_moves_step_by_step_gives():
    policy, starts = load_policy("pretrained:10"), midgames()
    found, checked = look_ahead(perceptron_of(policy.network), TEACHER.streets, 1, PRICES, midgames()), 0
    for row in range(len(starts)):
        board = starts.take(np.array([row]))
        while board.games["length"] == starts.games["length"][row]:  # later foods depend on the draws
            if np.array_equal(AHEAD.observe(board)[0], found.observations[row, 0]):
                first, second = np.argsort(-masked_logits(policy, board))[:2]
                assert found.moves[row, 0].tolist() == [first, second]
                extra = cost_of(policy, board, second) - cost_of(policy, board, first)
                assert found.extra_costs[row, 0] == pytest.approx(extra, abs=1e-3)
                checked += 1
            board.step([masked_logits(policy, board).argmax()])
    assert checked >= 5


def test_a_route_pays_the_price_of_the_shape_that_it_leaves():
    layers, dearer = perceptron_of(load_policy("pretrained:10").network), PRICES.copy()
    dearer[:, SHORE] = 1000
    plain, priced = (
        look_ahead(layers, TEACHER.streets, 1, it, midgames()).extra_costs for it in (PRICES, dearer)
    )
    shores = (priced - plain) / 1000
    assert shores == pytest.approx(shores.round(), abs=1e-3)
    assert shores.min() <= -1 and shores.max() >= 1


def test_each_round_fits_the_prices_unless_its_share_is_0():
    fitting, plain = (learner_of("fast", "ppo", size=6, lookahead_fit_share=share) for share in (1, 0))
    for learner in (fitting, plain):
        learner.network.load_state_dict(load_policy("pretrained:10").network.state_dict())
        train(learner)
    assert fitting.algorithm.arenas[0].losses[-1].prices[:, SHORE].any()
    assert np.array_equal(plain.algorithm.arenas[0].losses[-1].prices, first_prices(6, 1.8))


def test_the_closest_position_is_kept_with_its_safe_moves_and_its_margin():
    network = load_policy("pretrained:10").network
    found = look_ahead(perceptron_of(network), TEACHER.streets, 2, PRICES, midgames())
    logits = network(torch.from_numpy(found.closest)).detach().numpy()
    safe, unsafe = (np.where(it, logits, -np.inf).max(1) for it in (found.closest_safe, ~found.closest_safe))
    assert found.closest_margin == pytest.approx(safe - unsafe, abs=1e-2)


def test_its_loss_alone_teaches_untrained_weights_to_prefer_the_cheaper_move_and_the_safe_one():
    setup, boards, log = setup_of("fast", "ppo", size=SIZE, rollout_steps=128), midgames(), a_log()
    network, lookahead, steps = (
        setup.network,
        LookaheadLoss(setup, setup.teacher.streets),
        torch.zeros(128, 3),
    )
    lookahead.begin_cycle(boards, Progress(Unwatched(), "collecting", 1), log)
    assert log.tally.steps > 0
    assert not boards.finished.any()
    optimizer = torch.optim.Adam(network.parameters(), 3e-3)
    for _ in range(150):
        optimizer.zero_grad()
        lookahead(Batch(steps, steps, steps, network), steps).backward()
        optimizer.step()
    (seen, moves, costs), (missed, safe) = (
        kept.draw(10**6, np.random.default_rng(0), torch.device("cpu"))
        for kept in (lookahead._choices, lookahead._near_misses)
    )
    first, second = network(seen).gather(1, moves).unbind(1)
    assert costs.abs()[(first > second) == (costs > 0)].sum() > 0.9 * costs.abs().sum()
    assert len(missed) and safe[range(len(safe)), network(missed).argmax(1)].all()


def test_fast_reports_it_among_the_parts_of_its_loss():
    assert train(learner_of("fast", "ppo"))[-1].values["lookahead_loss"] > 0


@pytest.mark.parametrize("changes", [{"guided": False}, {"snake": {"teacher": "cycle"}}])
def test_where_it_cannot_be_had_ppo_says_so_and_trains_without(changes, caplog):
    assert "lookahead_loss" not in train(learner_of("fast", "ppo", **changes))[-1].values
    assert "PPO has no lookahead here" in caplog.text
