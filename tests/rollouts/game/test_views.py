import numpy as np
import pytest

from rollouts.game.boards import Boards
from rollouts.game.positions import boards_from_states
from rollouts.game.terms import Rewards, Rules
from rollouts.game.views.ahead import AHEAD
from rollouts.game.views.grid import GRID
from tests.rollouts.game.oracle import PlainSnake, ahead_view, grid_view
from tests.rollouts.game.positions import state_of
from training.registry import teacher_for


def positions_of_a_game(size, every):
    boards = Boards.new(Rules(size, 3000, rewards=Rewards(hunger_grace_steps=3)), [size])
    positions = []
    while not boards.finished[0]:
        positions.append(boards.take(np.array([0])))
        boards.step(teacher_for("tree", size).best_moves(boards))
    return Boards.joined([*positions[::every], boards])


@pytest.mark.parametrize(("view", "plain_view"), [(GRID, grid_view), (AHEAD, ahead_view)])
@pytest.mark.parametrize(("size", "every"), [(4, 1), (7, 7), (10, 13), (30, 101)])
def test_a_view_matches_its_plain_twin(view, plain_view, size, every):
    boards = positions_of_a_game(size, every)
    for index, observation in enumerate(view.observe(boards)):
        expected = plain_view(PlainSnake(boards.rules, boards.state(index), None))
        np.testing.assert_allclose(observation, expected, atol=1e-6)
        assert observation in view.space(size)


def test_turning_an_even_board_does_not_change_what_the_snake_sees():
    whole_game = positions_of_a_game(10, every=17)
    boards = whole_game.take(np.flatnonzero(~whole_game.finished))
    states = [boards.state(index) for index in range(len(boards))]
    turned = [
        state_of(
            [[9 - y, x] for x, y in state["snake"]],
            [9 - state["food"][1], state["food"][0]],
            size=10,
            steps_since_food=state["steps_since_food"],
        )
        for state in states
    ]
    np.testing.assert_array_equal(
        AHEAD.observe(boards_from_states(boards.rules, turned)), AHEAD.observe(boards)
    )
