from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from rollouts.game.boards import Boards
from rollouts.game.terms import (
    BODY,
    END_REASONS,
    LEFT,
    PLAYING,
    RIGHT,
    STARVED,
    STEP_CAP,
    STRAIGHT,
    WALL,
    Rewards,
    Rules,
)
from stages.errors import BadParameter
from tests.rollouts.game.oracle import PlainSnake
from tests.rollouts.game.positions import position
from training.registry import teacher_for

SQUARE = [[1, 1], [1, 2], [2, 2], [2, 1]]  # facing up, with the tail on its right


def play_beside_oracle(rules, seed, blunder_share):
    """Random safe moves, the teacher's, and now and then any move: games of every length and ending."""
    random, teacher, boards = (
        np.random.default_rng(seed),
        teacher_for("tree", rules.size),
        Boards.new(rules, [seed]),
    )

    def engines_food(free_cells):
        food = tuple(boards.state(0)["food"])
        assert food in free_cells
        return food

    oracle = PlainSnake(rules, boards.state(0), engines_food)
    while not oracle.end_reason:
        safe = random.choice(np.flatnonzero(teacher.safe_moves(boards)[0]))
        action = safe if random.random() < 0.3 else teacher.best_moves(boards)[0]
        action = random.integers(3) if random.random() < blunder_share else action
        reward = boards.step([action])[0]
        assert reward == pytest.approx(oracle.step(action))
        assert boards.state(0) == oracle.state()
        assert END_REASONS.get(boards.games["ending"][0]) == oracle.end_reason
    return oracle.end_reason


@pytest.mark.parametrize("size", [4, 5, 6, 7])
def test_engine_matches_the_oracle_through_the_last_food(size):
    rules = Rules(size, 5000, rewards=Rewards(hunger_grace_steps=5))
    endings = {play_beside_oracle(rules, seed, share) for seed in range(8) for share in (0, 0.03, 0.5)}
    assert {"win", "wall", "body"} <= endings


def test_engine_matches_the_oracle_at_the_step_cap():
    assert play_beside_oracle(Rules(10, 150), seed=1, blunder_share=0) == "step_cap"


def test_head_may_enter_the_cell_the_tail_is_leaving():
    boards = position(SQUARE, food=[5, 5])
    boards.step([RIGHT])
    assert boards.games["ending"][0] == PLAYING
    assert boards.state(0)["snake"] == [[2, 1], [1, 1], [1, 2], [2, 2]]


@pytest.mark.parametrize(
    ("snake", "action", "ending"), [([*SQUARE, [3, 1]], RIGHT, BODY), ([[0, 1], [0, 2]], LEFT, WALL)]
)
def test_a_collision_leaves_the_snake_where_it_was(snake, action, ending):
    boards = position(snake, food=[5, 5])
    reward = boards.step([action])[0]
    assert (boards.games["ending"][0], boards.state(0)["snake"]) == (ending, snake)
    assert reward == pytest.approx(-10 - 50 * (1 - len(snake) / 36))


@pytest.mark.parametrize(("starving", "ending", "steps"), [(True, STARVED, 144), (False, STEP_CAP, 200)])
def test_circling_ends_by_starving_only_where_starving_is_on(starving, ending, steps):
    boards = position(SQUARE, food=[5, 5], rules=Rules(6, 200, starving))
    while not boards.finished[0]:
        reward = boards.step([RIGHT])[0]
    assert (boards.games["ending"][0], boards.games["steps"][0]) == (ending, steps)
    assert reward == pytest.approx(-10 * starving - 50 * (1 - 4 / 36) - 2 / 200, abs=0.0201)


def test_shaping_is_measured_to_the_food_that_was_there_before_the_step():
    assert position([[1, 1], [0, 1]], food=[2, 1]).step([STRAIGHT])[0] == pytest.approx(1.02)


def test_a_finished_game_stays_as_it_ended():
    boards = position([[0, 1], [0, 2]], food=[5, 5])
    boards.step([LEFT])
    ended = boards.state(0)
    assert (boards.step([STRAIGHT])[0], boards.state(0)) == (0, ended)


def test_every_start_facing_a_free_cell_is_equally_likely():
    boards = Boards.new(Rules(4, 100), np.arange(8000))
    starts = Counter(zip(boards.games["head"], boards.games["direction"], strict=True))
    assert len(starts) == 4 * 8  # in each direction, the cells with room behind and ahead
    assert chisquare(list(starts.values())).pvalue > 0.01
    boards.step(np.full(len(boards), STRAIGHT))
    assert not boards.finished.any()


def test_food_is_uniform_over_the_free_cells():
    boards = position(SQUARE, food=[1, 0]).take(np.zeros(8000, int))
    boards.reseed(np.arange(8000))
    boards.step(np.full(8000, STRAIGHT))
    foods = Counter(boards.games["food"])
    assert len(foods) == 36 - 5
    assert chisquare(list(foods.values())).pvalue > 0.01


def test_a_seed_names_the_same_game_in_every_release():
    assert Boards.new(Rules(10, 100), [2**52 + 7]).state(0) == {
        "size": 10,
        "snake": [[8, 2], [8, 3]],
        "food": [5, 9],
        "dir": "U",
        "t": 0,
        "steps_since_food": 0,
    }


@pytest.mark.parametrize("size", [3, 65, 10.0, "10", True])
def test_a_bad_size_is_refused_by_name(size):
    with pytest.raises(BadParameter, match=f"size {size!r}"):
        Boards.new(Rules(size, 100), [0])


def test_too_few_actions_are_refused():
    with pytest.raises(BadParameter, match="2 actions"):
        Boards.new(Rules(6, 100), [0, 1]).step([1])
