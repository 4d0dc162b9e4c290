import numpy as np
import pytest
import torch

from rollouts.game.boards import Boards
from rollouts.game.positions import boards_from_states
from tests.support.games import teacher_games
from tests.training.algorithms.small import learner_of, setup_of, train
from training.algorithms.losses.base import Batch
from training.algorithms.losses.hard_positions import HardPositionLoss
from training.algorithms.sampling.hard_positions import hard_positions
from training.registry import teacher_for
from training.settings.recipes import VISION


def positions(size):
    [game] = teacher_games(size, 3000, 1)
    return Boards.during(game, range(game.steps))


def states_of(boards):
    return [boards.state(index) for index in range(len(boards))]


@pytest.mark.parametrize(("name", "size"), [("tree", 8), ("cycle", 7)])
def test_they_are_possible_positions_and_leave_their_games_as_they_were(name, size):
    boards = positions(size)
    before = states_of(boards)
    hard = hard_positions(boards, teacher_for(name, size), 0.2, np.random.default_rng(0))
    assert 0 < len(hard) <= 0.2 * len(boards) + 4
    assert states_of(boards) == before
    rebuilt = boards_from_states(boards.rules, states_of(hard))  # which refuses an impossible one
    np.testing.assert_array_equal(hard.games["tail"], rebuilt.games["tail"])
    for state in states_of(hard):
        assert state["snake"] == before[state["t"]]["snake"][: len(state["snake"])]


def test_they_are_pairs_that_one_cell_of_tail_tells_apart_and_positions_with_a_blocked_way():
    boards, teacher = positions(12), teacher_for("tree", 12)
    hard = hard_positions(boards, teacher, 30 / len(boards) - 1e-9, np.random.default_rng(0))
    states, safe = states_of(hard), teacher.safe_moves(hard)
    assert [state["snake"][:-1] for state in states[:10]] == [state["snake"] for state in states[10:20]]
    assert (safe[:10] != safe[10:20]).any(axis=1).all()
    short = boards_from_states(boards.rules, [state | {"snake": state["snake"][:2]} for state in states[20:]])
    assert (teacher.safe_moves(short) & ~safe[20:]).any(axis=1).tolist() == [True] * 10
    moved = [state for state in states if state["food"] != boards.state(state["t"])["food"]]
    assert 8 <= len(moved) <= 22
    assert max(np.abs(np.subtract(state["food"], state["snake"][0])).max() for state in moved) <= 2


def test_new_snakes_give_none():
    boards = Boards.new(positions(8).rules, range(9))
    assert len(hard_positions(boards, teacher_for("tree", 8), 1.0, np.random.default_rng(0))) == 0


def test_openings_are_of_every_first_step_and_join_ppos_hard_positions():
    setup = setup_of("standard", "ppo", size=8, rollout_steps=400)
    loss = HardPositionLoss(setup)
    loss.begin_cycle(positions(8), None, None)
    [found] = loss._hard
    assert (len(found), set(found.games["steps"]), found.finished.any()) == (100, {0, 1, 2, 3}, False)


@pytest.mark.parametrize("setting", ["hard_position_share", "opening_share"])
def test_bc_learns_from_them_as_well(setting):
    without, with_them = (train(learner_of("vision", "bc", size=8, **{setting: share})) for share in (0, 0.5))
    assert with_them[0].step_count > without[0].step_count


def test_ppo_replays_a_near_miss_and_no_clear_decision():
    loss, asked = HardPositionLoss(setup_of("vision", "ppo", size=8, hard_position_share=0.5)), []
    marked = torch.stack([torch.full((11, 8, 8), 7.0), *[torch.full((11, 8, 8), 9.0)] * 59])
    logits, safe = torch.tensor([[5.0, 0, 0], *[[9.0, 0, 0]] * 59]), torch.tensor([[True, False, False]] * 60)
    loss.targets(positions(8))
    loss(Batch(marked, logits, logits, lambda seen: asked.append(seen) or torch.zeros(len(seen), 3)), safe)
    assert [len(asked[0]), asked[0].amax(dim=(1, 2, 3))[30:].tolist()] == [31, [7.0]]


def test_ppos_loss_holds_its_drills():
    [episode] = train(learner_of("vision", "ppo", size=8, rollout_steps=256))
    part = episode.values
    rest = part["policy_loss"] + 0.5 * part["value_loss"] + VISION.ppo.safety_weight * part["safety_loss"]
    rest += VISION.ppo.imitation_weight * part["imitation_loss"]
    assert part["ppo_loss"] - rest == pytest.approx(part["drill_loss"], rel=1e-3)
    assert part["drill_loss"] > 1


def test_ppo_trains_on_when_its_games_give_none():
    assert train(learner_of("vision", "ppo", environments=1, rollout_steps=2))[0].step_count == 2
