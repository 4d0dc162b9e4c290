import numpy as np
import pytest
from numba import njit

from rollouts.game.boards import Boards
from rollouts.game.engine import step_game
from rollouts.game.state import draw_below, moves_until_free, target_of
from rollouts.game.teachers.cycle import cycle_places
from rollouts.game.teachers.streets import lay_streets, mark_safe
from rollouts.game.terms import PLAYING, WIN, Rules, auto_step_cap
from training.registry import teacher_for


def play(name, size, games, max_steps=10**6):
    teacher, boards = teacher_for(name, size), Boards.new(Rules(size, max_steps), np.arange(games))
    while not boards.finished.all():
        boards.step(teacher.best_moves(boards))
    return boards.games


@pytest.mark.parametrize("name", ["streets", "tree", "cycle"])
@pytest.mark.parametrize(("size", "games"), [(4, 3000), (5, 3000), (6, 500), (9, 50), (12, 10)])
def test_teachers_fill_the_board(name, size, games):
    assert (play(name, size, games)["ending"] == WIN).all()


def test_the_tree_teacher_leaves_no_holes():
    # Its shortest routes alone take about 1,250 steps.
    assert play("tree", 10, 300)["steps"].mean() < 1030


@pytest.mark.parametrize("size", [11, 12, 13, 15])
def test_the_tree_teacher_takes_at_most_85_percent_of_the_cycle_teachers_steps(size):
    assert play("tree", size, 6)["steps"].mean() <= 0.85 * play("cycle", size, 6)["steps"].mean()


@njit
def wander_to_the_end(game, entered_at, rules, streets):
    """Any safe move, which may be slow: so on a large board, each food is put next to the head's way."""
    safe = np.zeros(3, np.bool_)
    while game.ending == PLAYING:
        mark_safe(game, entered_at, rules.size, streets, safe)
        action = draw_below(game, 3)
        while not safe[action]:
            action = draw_below(game, 3)
        target = target_of(game, action, rules.size)
        if (
            game.hunger > 20
            and moves_until_free(game, entered_at, target) <= 0
            and streets.twin[target] == target
        ):
            game.food = target
        step_game(game, entered_at, action, rules)


@pytest.mark.slow
@pytest.mark.parametrize("size", range(4, 65))
def test_any_safe_moves_of_the_tree_teacher_fill_any_board(size):
    boards = Boards.new(Rules(size, 10**8, starving=False), np.arange(size, size + max(1, 400 // size**2)))
    for game, entered_at in zip(boards.games, boards.entered_at, strict=True):
        wander_to_the_end(game, entered_at, boards.rules, lay_streets(size))
    assert (boards.games["ending"] == WIN).all()


def test_the_cycle_teacher_takes_shortcuts():
    # The bare cycle takes about 2,500 steps.
    assert play("cycle", 10, 100)["steps"].mean() < 1550


@pytest.mark.parametrize("size", [5, 11, 21])
def test_on_odd_boards_the_cycle_teacher_passes_the_coverage_gate(size):
    assert (play("cycle", size, 4, auto_step_cap(size))["length"] >= 0.7 * size**2).all()


@pytest.mark.parametrize("size", [4, 5, 7, 10, 63, 64])
def test_the_cycle_is_closed_and_misses_no_cell(size):
    places = cycle_places(size).reshape(size, size)
    lap = size**2 - size % 2
    assert set(places.ravel()) == set(range(lap))
    padded = np.pad(places, 1, constant_values=-1)
    neighbours = np.stack([padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]])
    assert (neighbours == (places + 1) % lap).any(axis=0).all()


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("streets", 4),
        ("streets", 7),
        ("streets", 10),
        ("tree", 6),
        ("tree", 10),
        ("tree", 5),
        ("tree", 7),
        ("tree", 9),
        ("cycle", 8),
        ("cycle", 7),
    ],
)
def test_after_any_safe_moves_the_teacher_can_still_win(name, size):
    random, teacher = np.random.default_rng(0), teacher_for(name, size)
    boards = Boards.new(Rules(size, 10**6, starving=False), np.arange(100))
    while not boards.finished.all():
        safe, best = teacher.safe_moves(boards), teacher.best_moves(boards)
        assert safe[np.arange(100), best].all()
        wandering = (boards.games["steps"] > 4) & (boards.games["steps"] < 10 * size**2)
        boards.step(np.where(wandering, (random.random(safe.shape) + safe).argmax(axis=1), best))
    assert (boards.games["ending"] == WIN).all()
