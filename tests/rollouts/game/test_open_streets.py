import numpy as np
import pytest

from rollouts.game.boards import Boards
from rollouts.game.bots import greedy_moves
from rollouts.game.positions import boards_from_states
from rollouts.game.terms import ACTIONS, WAIT, WIN, Rules
from training.registry import teacher_for

RULES = Rules(10, 10**6)
STREETS, TREE = teacher_for("streets", 10), teacher_for("tree", 10)


def greedy_positions(length, games):
    boards = Boards.new(RULES, np.arange(games))
    while (growing := ~boards.finished & (boards.games["length"] < length)).any():
        boards.step(np.where(growing, greedy_moves(boards)[0], WAIT))
    return boards.take(np.flatnonzero(~boards.finished))


def follows_the_streets(snake):
    """Rows go right and left in turn, and columns up and down."""
    links = zip(snake[1:], snake, strict=False)
    return all((x2 - x, y2 - y) in ((1 - 2 * (y % 2), 0), (0, 2 * (x % 2) - 1)) for (x, y), (x2, y2) in links)


def test_a_snake_is_astray_while_any_link_goes_against_a_street():
    boards, seen = greedy_positions(8, 40), set()
    for _ in range(10):
        expected = [not follows_the_streets(boards.state(game)["snake"]) for game in range(len(boards))]
        assert STREETS.is_astray(boards).tolist() == expected
        seen.update(expected)
        boards.step(STREETS.best_moves(boards))
    assert seen == {False, True}


def test_on_the_streets_it_allows_all_that_the_tree_does_and_more():
    boards, more = Boards.new(RULES, np.arange(20)), 0
    for step in range(500):
        boards.step(TREE.best_moves(boards))
        wide, narrow = STREETS.safe_moves(boards), TREE.safe_moves(boards)
        assert step < 8 or not (narrow & ~wide).any()
        more += (wide & ~narrow).sum()
    assert more > 100


def test_it_leaves_the_streets_when_they_lead_into_a_trap():
    # The one street from the head leads up into the corner, which the body closes off.
    snake = [[0, 3], [1, 3], [1, 2], [1, 1], *([x, 0] for x in range(1, 10))]
    boards = boards_from_states(RULES, [{"size": 10, "snake": snake, "food": [5, 5], "dir": "L"}])
    assert ACTIONS[TREE.best_moves(boards)[0]] == "R"
    assert STREETS.safe_moves(boards).tolist() == [[True, False, False]]


@pytest.mark.parametrize(("length", "games", "least"), [(10, 200, 0.99), (25, 400, 0.9)])
def test_any_of_its_safe_moves_lead_back_from_a_greedy_players_position(length, games, least):
    random, boards = np.random.default_rng(0), greedy_positions(length, games)
    for _ in range(3 * length):
        boards.step((random.random((len(boards), 3)) + STREETS.safe_moves(boards)).argmax(axis=1))
    assert (~boards.finished & ~STREETS.is_astray(boards)).mean() >= least


def test_it_wins_more_of_a_greedy_players_games_than_the_tree_does():
    wins = []
    for teacher in (STREETS, TREE):
        boards = greedy_positions(32, 600)
        while not boards.finished.all():
            boards.step(teacher.best_moves(boards))
        wins.append((boards.games["ending"] == WIN).mean())
    assert wins[0] > wins[1] + 0.05
