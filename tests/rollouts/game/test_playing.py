from itertools import pairwise

import numpy as np
import pytest

from rollouts.game.boards import Boards
from rollouts.game.playing import RolloutBatch
from rollouts.game.seeds import Purpose, draw_seeds, fixed_seeds
from rollouts.game.terms import DIRECTIONS, Rules
from stages.errors import BadParameter
from tests.rollouts.game.oracle import PlainSnake
from training.registry import teacher_for


def teacher(boards):
    return teacher_for("cycle", boards.size).best_moves(boards), None


def wanderer(boards):
    actions = (boards.games["head"] + boards.games["steps"]) % 3
    return actions, np.eye(3, dtype=np.float32)[actions]


def outcomes_of(player, seeds, record):
    match = RolloutBatch(Rules(10, 2048), seeds, record)
    while not match.over:
        match.advance(player)
    assert match.progress() == (100 * len(seeds),) * 2
    return match.outcomes()


@pytest.mark.parametrize("player", [teacher, wanderer])
def test_a_recorded_game_replays_on_the_oracle(player):
    outcomes = outcomes_of(player, list(range(8)), record=5)
    assert [game.steps for game in outcomes.recorded] == outcomes.steps[:5].tolist()
    for game in outcomes.recorded:
        foods = iter(map(tuple, game.foods.tolist()))
        start = {"snake": game.start.tolist(), "food": next(foods), "dir": DIRECTIONS[game.start_direction]}
        oracle = PlainSnake(
            game.rules, start | {"t": 0, "steps_since_food": 0}, lambda _, foods=foods: next(foods)
        )
        total = sum(oracle.step(action) for action in game.actions)
        assert (oracle.end_reason, len(oracle.body), next(foods, None)) == (
            game.end_reason,
            game.length,
            None,
        )
        assert total == pytest.approx(game.reward_total)


def test_probabilities_stay_with_their_game_as_others_end():
    for game in outcomes_of(wanderer, list(range(20)), record=20).recorded:
        assert (game.probabilities.argmax(axis=1) == game.actions).all()


def test_a_game_does_not_depend_on_the_others_in_its_batch():
    assert outcomes_of(teacher, [5, 6, 7], 0).steps[2] == outcomes_of(teacher, [7], 0).steps[0]


def test_positions_are_restored_from_a_recorded_game():
    game = outcomes_of(teacher, [3], record=1).recorded[0]
    stepped = Boards.new(game.rules, [3])
    for action in game.actions[:700]:
        stepped.step([action])
    restored = Boards.during(game, [0, 700, 700, game.steps])
    assert restored.state(0)["snake"] == game.start.tolist()
    assert restored.state(1) == restored.state(2) == stepped.state(0)
    assert restored.games["length"][3] == 100
    with pytest.raises(BadParameter):
        Boards.during(game, [game.steps + 1])


def test_seeds_of_different_purposes_lie_in_ranges_that_never_meet():
    random = np.random.default_rng(0)
    groups = [[*fixed_seeds(purpose, 500, 1), *draw_seeds(random, 500, purpose)] for purpose in Purpose]
    assert all(max(lower) < min(higher) for lower, higher in pairwise(groups))
    assert max(groups[-1]) < 2**53


def test_asking_for_more_seeds_keeps_the_first_ones():
    assert fixed_seeds(Purpose.REPORTING, 100, 4)[:10] == fixed_seeds(Purpose.REPORTING, 10, 4)


def test_a_game_that_circles_still_makes_progress():
    match = RolloutBatch(Rules(10, 40, starving=False), [0])
    for _ in range(20):
        match.advance(lambda boards: (np.zeros(1, np.int64), None))
    assert match.progress() == (50, 100)
